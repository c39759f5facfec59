import { groupBy, sum } from '../../base/values.js';
import type { Episode, Money, Phases } from '../../records/episode.js';
import type { Run, RunInfo } from '../../records/run.js';
import { type AimFigures, aimsOf } from './aims.js';
import { alphaOf, type Column, type ColumnName, isScored, passed, samples, tally } from './columns.js';
import { type Interval, estimate } from '../stats/interval.js';
import { mean, percentile, weightedMean } from '../stats/mean.js';

/** One amount for each currency, never to be added. Null when unknown; empty when there is nothing to price. */
export type Cost = Money[] | null;

/** Milliseconds per episode. */
export interface Timing {
  mean: number;
  p50: number;
  p95: number;
}

/** On a mock run `model` is null, and `total` leaves it out. `total` always leaves out `wait` and `queue`. */
export type Latency = Record<keyof Phases | 'total', Timing | null>;

/** Means are over scored episodes, with each task at its weight. They are null when nothing was scored. */
export interface ColumnFigures extends ColumnName {
  /** `scored` is `passed + failed`, and `planned` is `scored + errors + missing`. */
  counts: Record<'planned' | 'scored' | 'passed' | 'failed' | 'errors' | 'missing', number>;
  /** From 0 to 1. */
  success: Interval | null;
  /** The same by a suite's looser rule. Null when no episode of the run was judged by one. */
  lenient: { passed: number; success: Interval | null } | null;
  /** The chance that `k` plays of one task and seed all pass, for `k` from 1 to the run's repeats. */
  passK: { k: number; value: number | null }[];
  steps: number | null;
  images: number | null;
  tokens: Record<'input' | 'output' | 'observation' | 'perEpisode' | 'perSuccess', number | null> & {
    estimated: boolean;
  };
  /** `forVolume` is a forecast, so it is empty until every planned episode has a score. */
  cost: { perEpisode: Cost; perSuccess: Cost; forVolume: Cost };
  latency: Latency;
  /** Null unless the route clicks by coordinates. */
  aims: AimFigures | null;
  /** How many episodes ended for each reason. */
  failReasons: Record<string, number>;
  errorReasons: Record<string, number>;
  replies: Episode['replies'];
}

export const tokensOf = ({ tokens }: { tokens: { input: number; output: number } }): number =>
  tokens.input + tokens.output;

/** Totals or averages costs with `combine`, one currency at a time. */
export function costOf<T extends Pick<Episode, 'cost'>>(
  episodes: readonly T[],
  combine: (amountOf: (episode: T) => number) => number,
): Cost {
  if (episodes.some(({ cost }) => cost === null)) return null;
  const currencies = [...new Set(episodes.flatMap(({ cost }) => cost?.currency ?? []))].sort();
  return currencies.map((currency) => ({
    amount: combine(({ cost }) => (cost?.currency === currency ? cost.amount : 0)),
    currency,
  }));
}

/** The currency in which some costs can be ranked: null unless all are known in it, and some are above zero. */
export function sharedCurrency(costs: readonly (Money | null)[]): string | null {
  const currency = costs[0]?.currency ?? null;
  const comparable = costs.every((cost) => cost?.currency === currency) && costs.some((cost) => cost?.amount);
  return comparable ? currency : null;
}

/** An episode's time, without waits for the provider or the CPU, and without the time that a mock spent reading. */
export function totalMs({ ms }: Episode, kind: RunInfo['kind']): number {
  return ms.observe + ms.act + ms.settle + (kind === 'mock' ? 0 : ms.model);
}

function latencyOf(episodes: Episode[], kind: RunInfo['kind']): Latency {
  const timing = (of: (episode: Episode) => number): Timing | null => {
    if (episodes.length === 0) return null;
    const times = episodes.map(of);
    return { mean: mean(episodes, of), p50: percentile(times, 0.5), p95: percentile(times, 0.95) };
  };
  return {
    observe: timing(({ ms }) => ms.observe),
    model: kind === 'mock' ? null : timing(({ ms }) => ms.model),
    act: timing(({ ms }) => ms.act),
    settle: timing(({ ms }) => ms.settle),
    wait: timing(({ ms }) => ms.wait),
    queue: episodes.some(({ ms }) => ms.queue !== undefined) ? timing(({ ms }) => ms.queue ?? 0) : null,
    total: timing((episode) => totalMs(episode, kind)),
  };
}

/** The chance that `k` of these plays, drawn without replacement, all passed. */
function allPass(plays: Episode[], k: number): number {
  const passes = sum(plays, passed);
  let chance = 1;
  for (let drawn = 0; drawn < k; drawn++) chance *= Math.max(passes - drawn, 0) / (plays.length - drawn);
  return chance;
}

function passKOf({ tasks }: Column, repeats: number): ColumnFigures['passK'] {
  const bySeed = tasks.map(({ task, items }) => ({
    task,
    seeds: [...groupBy(items, (e) => e.seed).values()],
  }));
  return Array.from({ length: repeats }, (_, index) => {
    const k = index + 1;
    const groups = bySeed
      .map(({ task, seeds }) => ({ task, items: seeds.filter((plays) => plays.length >= k) }))
      .filter(({ items }) => items.length > 0);
    return { k, value: weightedMean(samples(groups, (plays) => allPass(plays, k))) };
  });
}

/** An episode that a limit cut short was never checked, so it has no `lenient` result and fails by either rule. */
export const passedLeniently = ({ lenient, outcome }: Episode): number =>
  Number(lenient ?? outcome === 'pass');

export const hasLenientRule = ({ episodes }: Run): boolean => episodes.some((e) => e.lenient !== undefined);

/** `planned` is how many episodes the column is to play. */
export function figuresOf(column: Column, run: Run, planned: number): ColumnFigures {
  const { kind, settings, volume } = run.info;
  const { label, model, route, episodes, scored } = column;
  const errors = episodes.filter((episode) => !isScored(episode));
  const failures = scored.filter((episode) => !passed(episode));
  const average = (of: (episode: Episode) => number): number | null =>
    weightedMean(samples(column.tasks, of));
  const rateOf = (of: (episode: Episode) => number): Interval | null =>
    estimate(samples(column.tasks, of), 0, alphaOf(run.info));
  const success = rateOf(passed);
  const tokens = average(tokensOf);
  const costFor = (times: number): Cost => costOf(scored, (amountOf) => (average(amountOf) ?? 0) * times);
  const reasons = (ended: Episode[]): Record<string, number> =>
    tally(ended.map((e) => e.reason ?? 'unknown'));
  return {
    label,
    model,
    route,
    counts: {
      planned,
      scored: scored.length,
      passed: scored.length - failures.length,
      failed: failures.length,
      errors: errors.length,
      missing: planned - episodes.length,
    },
    success,
    lenient: hasLenientRule(run)
      ? { passed: sum(scored, passedLeniently), success: rateOf(passedLeniently) }
      : null,
    passK: passKOf(column, settings.repeats),
    steps: average((e) => e.steps),
    images: average((e) => e.images),
    tokens: {
      input: average((e) => e.tokens.input),
      output: average((e) => e.tokens.output),
      observation: average((e) => e.tokens.observation),
      perEpisode: tokens,
      perSuccess: tokens !== null && success?.value ? tokens / success.value : null,
      estimated: scored.some((e) => e.tokens.estimated),
    },
    cost: {
      perEpisode: costFor(1),
      perSuccess: success?.value ? costFor(1 / success.value) : [],
      forVolume: scored.length === planned ? costFor(volume) : [],
    },
    latency: latencyOf(scored, kind),
    aims: aimsOf(scored),
    failReasons: reasons(failures),
    errorReasons: reasons(errors),
    replies: {
      bad: sum(scored, (e) => e.replies.bad),
      repaired: sum(scored, (e) => e.replies.repaired),
      cutOff: sum(scored, (e) => e.replies.cutOff),
    },
  };
}
