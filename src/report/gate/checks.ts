import { passed, samples, type TaskGroup } from '../analysis/columns.js';
import { count, list, percent, pValue, signed } from '../format.js';
import { detectableAt, tooFewTasks } from '../stats/detectable.js';
import { EPSILON, mean } from '../stats/mean.js';
import { chanceOfGain, holm } from '../stats/paired-test.js';
import { gainOf, type Match, type MatchedColumn, meanOnEachSide, type Sides } from './change.js';

/** One measure of one column. `p` is one-sided and Holm-corrected, or null where no test is needed. */
export interface Check {
  column: string;
  measure: 'success' | 'tokens' | 'latency';
  result: 'pass' | 'note' | 'regression' | 'unjudged';
  p: number | null;
  text: string;
}

/** The 5% of false alarms, shared out. Growth in tokens or time shows on most tasks at once, so it needs little. */
export const LEVELS = { success: 0.048, tokens: 0.001, latency: 0.001 } as const;

export function lostTaskChecks(columns: MatchedColumn[]): Check[] {
  return columns.map(({ label, tasks }) => {
    const lost = tasks
      .filter(({ items }) => items.some((match) => gainOf(match) < 0))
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

/** Half the success, or twice the tokens or time, is too much to put down to chance without another look. */
const GROSS = 2;

/** Only a task that the baseline passed at least once can be lost. */
const isLosable = ({ items }: TaskGroup<Match>): boolean => items.some(({ base }) => passed(base) > 0);
const losable = ({ tasks }: MatchedColumn): number => tasks.filter(isLosable).length;

const cannotFail = (column: MatchedColumn, columns: number): boolean =>
  tooFewTasks(losable(column), LEVELS.success / columns);

/** The drop that the test of success can be counted on to show. Null if the baseline has less than that to lose. */
export function reachOf(column: MatchedColumn, columns: number): number | null {
  const { tasks } = column;
  const plays = mean(tasks, ({ items }) => items.length);
  const drop = detectableAt(LEVELS.success / columns, tasks.length, plays);
  if (drop === null || cannotFail(column, columns)) return null;
  return drop <= meanOnEachSide(tasks, passed).base + EPSILON ? drop : null;
}

const unconfirmed = (measure: Check['measure'], p: number, gross: boolean): string =>
  `. The test does not confirm it (p ${pValue(p)}, against a level of ${LEVELS[measure]})` +
  (gross ? ', but it is too large to pass; look into it, or play more tasks.' : '.');

/** With more columns than this, some weak one drops by chance on nearly every rerun. */
const FEW_COLUMNS = 3;
const LEVEL_AMONG_FEW = LEVELS.success / FEW_COLUMNS;

const isHalved = ({ base, next }: Sides<number>): boolean => next * GROSS <= base + EPSILON;

/** Whether every drop that the test cannot settle should hold the gate, and not only those that would fail among few. */
function doubtsAll(columns: MatchedColumn[]): boolean {
  if (columns.length <= FEW_COLUMNS) return true;
  const all = columns.flatMap(({ tasks }) => tasks);
  const everPassed = new Set(all.filter(isLosable).map(({ task }) => task.id));
  return tooFewTasks(everPassed.size, LEVEL_AMONG_FEW) || isHalved(meanOnEachSide(all, passed));
}

export function successChecks(columns: MatchedColumn[]): Check[] {
  const alone = columns.map(({ tasks }) => chanceOfGain(samples(tasks, (match) => -gainOf(match))));
  const pValues = holm(alone);
  const wary = doubtsAll(columns);
  return columns.map((column, index) => {
    const p = pValues[index] ?? 1;
    const success = meanOnEachSide(column.tasks, passed);
    const check = (result: Check['result'], ending = ` (p ${pValue(p)}).`): Check => {
      const text = `Success on ${column.label} went from ${percent(success.base)} to ${percent(success.next)}${ending}`;
      return { column: column.label, measure: 'success', result, p, text };
    };
    if (success.next >= success.base - EPSILON) return check('pass');
    if (p <= LEVELS.success) return check('regression');
    const holds = wary || alone[index]! <= LEVEL_AMONG_FEW;
    const doubt = holds ? 'unjudged' : 'note';
    if (cannotFail(column, columns.length))
      return check(
        doubt,
        `, and a test cannot judge that, as the baseline passed only ${count(losable(column), 'task')}.`,
      );
    return isHalved(success) ? check(doubt, unconfirmed('success', p, holds)) : check('pass');
  });
}

/** Counts under one are taken as one, so that growth from nothing is growth too. */
const growthOf = ({ base, next }: Sides<number>): number => Math.max(next, 1) / Math.max(base, 1) - 1;

/**
 * Growth past `tolerance`, on the episodes whose outcome is unchanged: a newly solved task may fairly take
 * longer, and a newly lost one must not hide growth by ending early. When `noisy`, a paired test must agree,
 * and growth that it does not confirm is a note, or unjudged if gross.
 */
export function growthChecks(
  columns: MatchedColumn[],
  measure: 'tokens' | 'latency',
  tolerance: number,
  noisy: boolean,
): Check[] {
  const of = (result: { tokens: number; ms?: number }): number =>
    measure === 'tokens' ? result.tokens : (result.ms ?? 0);
  const growths = columns.map(({ label, tasks: all }) => {
    const tasks = all
      .map(({ task, items }) => ({ task, items: items.filter((match) => gainOf(match) === 0) }))
      .filter(({ items }) => items.length > 0);
    // As ratios, so that a few long tasks do not drown the rest.
    const excesses = tasks.map(({ task, items }) => ({
      value: Math.log(
        (mean(items, (m) => of(m.next)) + 1) / (mean(items, (m) => of(m.base)) * (1 + tolerance) + 1),
      ),
      weight: task.weight,
    }));
    const growth = growthOf(meanOnEachSide(tasks, of));
    // A noisy gate lets a few losses by, and they must not carry growth past it unseen.
    const success = meanOnEachSide(all, passed);
    const overall =
      noisy && success.next <= success.base + EPSILON ? growthOf(meanOnEachSide(all, of)) : growth;
    return { label, tasks: tasks.length, growth, overall, excesses };
  });
  const past = (growth: number): boolean => growth > tolerance + EPSILON;
  const pValues = holm(
    growths.map(({ growth, excesses }) => (noisy && past(growth) ? chanceOfGain(excesses) : 1)),
  );
  return growths.map(({ label, tasks, growth, overall }, index) => {
    const p = pValues[index] ?? 1;
    const largest = Math.max(growth, overall);
    const check = (result: Check['result'], ending: string): Check => {
      const text =
        `${measure === 'tokens' ? 'Tokens' : 'Latency'} on ${label} changed by ${signed(growth * 100)}% ` +
        `where the outcome is the same${past(overall) && overall > growth ? ` and ${signed(overall * 100)}% in all` : ''}, ` +
        `against a tolerance of ${Number((tolerance * 100).toFixed(3))}%${ending}`;
      return { column: label, measure, result, p: noisy && past(largest) ? p : null, text };
    };
    if (!past(largest)) return check('pass', '.');
    if (!noisy) return check('regression', '.');
    if (p <= LEVELS[measure]) return check('regression', ` (p ${pValue(p)}).`);
    if (past(growth) && tooFewTasks(tasks, LEVELS[measure] / columns.length))
      return check('unjudged', `, and a test cannot judge that on ${count(tasks, 'task')}.`);
    const gross = largest + 1 >= GROSS - EPSILON;
    return check(gross ? 'unjudged' : 'note', unconfirmed(measure, p, gross));
  });
}
