// The gate's checks of success, tokens and latency.
//
// A mock or replay is exact, so any loss fails. A real model is noisy, so a change fails only if a sign-flip test
// confirms it, over all routes together or on one alone. For example, five tasks lost on each of three routes are
// too few for any one route (p = 1/32 before correction), but together they are 15 losses and no gain (p = 1/32768).
import { passed, samples } from '../analysis/columns.js';
import { count, list, percent, pValue, signed } from '../format.js';
import { EPSILON, mean } from '../stats/mean.js';
import { chanceOfGain, holm } from '../stats/paired-test.js';
import type { BaselineEpisode } from './baseline.js';
import { gainOf, type MatchedColumn, type PairGroup, meanOnEachSide } from './change.js';

/** One measure of one column, or of all together. `p` is one-sided and corrected, or null where no test is needed. */
export interface GateCheck {
  column: string;
  measure: 'success' | 'tokens' | 'latency';
  result: 'pass' | 'note' | 'regression';
  p: number | null;
  text: string;
}

/** Stands in `GateCheck.column` for all routes and models together. */
export const ALL_ROUTES = 'all routes';

/** The 5% of false alarms, shared out. Growth in tokens or time shows on most tasks at once, so it needs little. */
const LEVELS = { success: 0.048, tokens: 0.001, latency: 0.001 } as const;

/** What one test looks at: a column, or all of them. */
type TestScope = Pick<MatchedColumn, 'label' | 'tasks' | 'units'>;

/** Each column, after all of them together if there are several. */
function scopesOf(columns: MatchedColumn[]): TestScope[] {
  if (columns.length < 2) return columns;
  const tasks = columns.flatMap((column) => column.tasks);
  return [{ label: ALL_ROUTES, tasks, units: columns.flatMap((column) => column.units) }, ...columns];
}

/** Takes a p-value for each scope. The test over all routes gets half of the level, and the routes share the rest. */
function corrected(pValues: number[]): number[] {
  if (pValues.length < 2) return pValues;
  return [pValues[0]!, ...holm(pValues.slice(1))].map((p) => Math.min(2 * p, 1));
}

/** The levels that an uncorrected p-value of success must reach, by the same split. */
export function successLevels(columns: number): { together: number; alone: number } {
  const together = columns > 1 ? LEVELS.success / 2 : LEVELS.success;
  return { together, alone: together / columns };
}

const notConfirmed = (measure: GateCheck['measure'], p: number): string =>
  `. The test does not confirm it (p ${pValue(p)}, against a level of ${LEVELS[measure]}).`;

export function exactSuccessChecks(columns: MatchedColumn[]): GateCheck[] {
  return columns.map(({ label, tasks }) => {
    const lost = tasks
      .filter(({ items }) => items.some((pair) => gainOf(pair) < 0))
      .map(({ task }) => task.id);
    return {
      column: label,
      measure: 'success',
      result: lost.length > 0 ? 'regression' : 'pass',
      p: null,
      text: `${label} lost ${lost.length > 0 ? `${count(lost.length, 'task')}: ${list(lost, 20)}` : 'no task'}.`,
    };
  });
}

export function testedSuccessChecks(columns: MatchedColumn[]): GateCheck[] {
  const scopes = scopesOf(columns);
  const pValues = corrected(scopes.map(({ units }) => chanceOfGain(samples(units, (pair) => -gainOf(pair)))));
  return scopes.map(({ label, tasks }, index) => {
    const p = pValues[index]!;
    const { base, next } = meanOnEachSide(tasks, passed);
    const check = (result: GateCheck['result'], ending = ` (p ${pValue(p)}).`): GateCheck => {
      const text = `Success on ${label} went from ${percent(base)} to ${percent(next)}${ending}`;
      return { column: label, measure: 'success', result, p, text };
    };
    if (next >= base - EPSILON) return check('pass');
    if (p <= LEVELS.success) return check('regression');
    // Some route falls by chance on nearly every rerun, so only a fall over all routes is worth a note.
    return index === 0 ? check('note', notConfirmed('success', p)) : check('pass');
  });
}

/** A newly solved task may fairly take longer, and a newly lost one must not hide growth by ending early. */
function withSameOutcome(groups: PairGroup[]): PairGroup[] {
  return groups
    .map(({ task, items }) => ({ task, items: items.filter((pair) => gainOf(pair) === 0) }))
    .filter(({ items }) => items.length > 0);
}

/** Growth past `tolerance`, on the episodes whose outcome is unchanged. When `noisy`, the test must confirm it. */
export function growthChecks(
  columns: MatchedColumn[],
  measure: 'tokens' | 'latency',
  tolerance: number,
  noisy: boolean,
): GateCheck[] {
  const amountOf = (result: BaselineEpisode): number =>
    measure === 'tokens' ? result.tokens : (result.ms ?? 0);
  // Ratios are compared, so that a few long tasks do not outweigh the rest.
  const excessOf = ({ items }: PairGroup): number => {
    const allowed = mean(items, ({ base }) => amountOf(base)) * (1 + tolerance);
    return Math.log((mean(items, ({ next }) => amountOf(next)) + 1) / (allowed + 1));
  };
  const growths = (noisy ? scopesOf(columns) : columns).map(({ label, tasks, units }) => {
    const { base, next } = meanOnEachSide(withSameOutcome(tasks), amountOf);
    // Amounts under one are taken as one, so that growth from nothing is growth too.
    const growth = Math.max(next, 1) / Math.max(base, 1) - 1;
    const excesses = withSameOutcome(units).map((unit) => ({
      value: excessOf(unit),
      weight: unit.task.weight,
    }));
    return { label, growth, excesses, tooMuch: growth > tolerance + EPSILON };
  });
  const pValues = corrected(
    growths.map(({ tooMuch, excesses }) => (noisy && tooMuch ? chanceOfGain(excesses) : 1)),
  );
  return growths.map(({ label, growth, tooMuch }, index) => {
    const p = pValues[index]!;
    const check = (result: GateCheck['result'], ending = '.'): GateCheck => {
      const text =
        `${measure === 'tokens' ? 'Tokens' : 'Latency'} on ${label} changed by ${signed(growth * 100)}% ` +
        `where the outcome is the same, against a tolerance of ${Number((tolerance * 100).toFixed(3))}%${ending}`;
      return { column: label, measure, result, p: noisy && tooMuch ? p : null, text };
    };
    if (!tooMuch) return check('pass');
    if (!noisy) return check('regression');
    return p <= LEVELS[measure]
      ? check('regression', ` (p ${pValue(p)}).`)
      : check('note', notConfirmed(measure, p));
  });
}
