import type { TaskInfo } from '../records/run.js';
import { byTask, type Column, passed, samples } from './columns.js';
import { ALPHA, type Estimate, estimate } from './stats/interval.js';
import { EPSILON, type Sample } from './stats/mean.js';
import { chanceOfGain, holm } from './stats/paired-test.js';

/** Column `a` against column `b`, named by label. */
export interface Pair {
  a: string;
  b: string;
  /** `a`'s success less `b`'s, on the episodes that both scored. Its interval is for this pair alone. */
  difference: Estimate | null;
  /** Tasks that both scored, and those on which each did better. */
  tasks: number;
  aWins: number;
  bWins: number;
  /** Episodes that only one of the two scored. The test counts them against whichever is ahead. */
  unpaired: number;
  /** Two-sided, before and after Holm's correction over all pairs. */
  p: number;
  adjustedP: number;
  /** The one shown to be better. */
  winner: string | null;
}

/**
 * By task, the most that `a` can be ahead of `b`: where just one of them has no score, `a` is taken to have
 * passed and `b` to have failed. Errors may favour hard episodes, so no claim may rest on leaving them out.
 */
export function greatestLead(a: Column, b: Column, tasks: TaskInfo[]): Sample[] {
  const slots = [...new Map([...a.scored, ...b.scored])].map(([slot, { task }]) => {
    const [ofA, ofB] = [a.scored.get(slot), b.scored.get(slot)];
    return { task, lead: (ofA ? passed(ofA) : 1) - (ofB ? passed(ofB) : 0) };
  });
  return samples(byTask(tasks, slots), ({ lead }) => lead);
}

function pairOf(a: Column, b: Column, tasks: TaskInfo[]): Omit<Pair, 'adjustedP'> {
  const shared = [...a.scored].flatMap(([slot, episode]) => {
    const other = b.scored.get(slot);
    return other ? { task: episode.task, lead: passed(episode) - passed(other) } : [];
  });
  const differences = samples(byTask(tasks, shared), ({ lead }) => lead);
  const chanceAhead = (one: Column, other: Column): number =>
    chanceOfGain(greatestLead(other, one, tasks).map((lead) => ({ ...lead, value: -lead.value })));
  const [forA, forB] = [chanceAhead(a, b), chanceAhead(b, a)];
  return {
    a: a.label,
    b: b.label,
    difference: estimate(differences, -1),
    tasks: differences.length,
    aWins: differences.filter(({ value }) => value > EPSILON).length,
    bWins: differences.filter(({ value }) => value < -EPSILON).length,
    unpaired: a.scored.size + b.scored.size - 2 * shared.length,
    p: Math.min(2 * forA, 2 * forB, 1),
    winner: forA < forB ? a.label : b.label,
  };
}

export function everyPair<T>(items: readonly T[]): [T, T][] {
  return items.flatMap((a, index) => items.slice(index + 1).map((b): [T, T] => [a, b]));
}

export function pairsOf(columns: Column[], tasks: TaskInfo[]): Pair[] {
  const pairs = everyPair(columns).map(([a, b]) => pairOf(a, b, tasks));
  const adjusted = holm(pairs.map(({ p }) => p));
  return pairs.map((pair, index) => {
    const adjustedP = adjusted[index] ?? 1;
    return { ...pair, adjustedP, winner: adjustedP <= ALPHA ? pair.winner : null };
  });
}
