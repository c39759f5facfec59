import { passed, samples } from '../columns.js';
import { count, list, percent, pValue, signed } from '../format.js';
import { tooFewTasks } from '../stats/detectable.js';
import { EPSILON, mean } from '../stats/mean.js';
import { chanceOfGain, holm } from '../stats/paired-test.js';
import { gainOf, type MatchedColumn, meanOnEachSide } from './change.js';

/** One measure of one column. `p` is one-sided and Holm-corrected, or null where no test is needed. */
export interface Check {
  column: string;
  measure: 'success' | 'tokens' | 'latency';
  result: 'pass' | 'regression' | 'unjudged';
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

/** A change that looks bad, on too few tasks for any test to confirm, is not a pass. */
function judge(
  measure: Check['measure'],
  p: number,
  worse: boolean,
  tasks: number,
  columns: number,
): Check['result'] {
  if (!worse) return 'pass';
  if (p <= LEVELS[measure]) return 'regression';
  return tooFewTasks(tasks, LEVELS[measure] / columns) ? 'unjudged' : 'pass';
}

const evidence = (result: Check['result'], p: number, tasks: number): string =>
  result === 'unjudged' ? `, and a test cannot judge that on ${count(tasks, 'task')}.` : ` (p ${pValue(p)}).`;

export function successChecks(columns: MatchedColumn[]): Check[] {
  const pValues = holm(columns.map(({ tasks }) => chanceOfGain(samples(tasks, (match) => -gainOf(match)))));
  return columns.map(({ label, tasks }, index) => {
    const p = pValues[index] ?? 1;
    const { base, next } = meanOnEachSide(tasks, passed);
    const result = judge('success', p, next < base - EPSILON, tasks.length, columns.length);
    const text = `Success on ${label} went from ${percent(base)} to ${percent(next)}`;
    return { column: label, measure: 'success', result, p, text: text + evidence(result, p, tasks.length) };
  });
}

/**
 * Growth past `tolerance`, on the episodes whose outcome is unchanged: a newly solved task may fairly take
 * longer, and a newly lost one must not hide growth by ending early. When `noisy`, a paired test must agree.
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
    const { base, next } = meanOnEachSide(tasks, of);
    const growth = base > 0 ? next / base - 1 : 0;
    return { label, tasks: tasks.length, growth, past: growth > tolerance + EPSILON, excesses };
  });
  const pValues = holm(growths.map(({ past, excesses }) => (noisy && past ? chanceOfGain(excesses) : 1)));
  return growths.map(({ label, tasks, growth, past }, index) => {
    const p = noisy && past ? (pValues[index] ?? 1) : null;
    const result = judge(measure, p ?? 0, past, tasks, columns.length);
    const text =
      `${measure === 'tokens' ? 'Tokens' : 'Latency'} on ${label} changed by ${signed(growth * 100)}% ` +
      `where the outcome is the same, against a tolerance of ${Number((tolerance * 100).toFixed(3))}%`;
    return {
      column: label,
      measure,
      result,
      p,
      text: text + (p === null ? '.' : evidence(result, p, tasks)),
    };
  });
}
