// Compares two columns on the same pages: the same task, seed and repeat.
import type { Episode } from '../../records/episode.js';
import { type Column, passed } from './columns.js';
import { ALPHA, type Interval, estimate } from '../stats/interval.js';
import { EPSILON, type Sample } from '../stats/mean.js';
import { chanceOfGain, holm } from '../stats/paired-test.js';

/** Column `a` against column `b`, named by label. */
export interface Pair {
  a: string;
  b: string;
  /** `a`'s success minus `b`'s, on the episodes that both scored. Its interval is for this pair alone. */
  difference: Interval | null;
  /** Tasks that both scored, and those on which each did better. */
  tasks: number;
  aWins: number;
  bWins: number;
  /** Episodes that only one of the two scored. The test counts every missing score against whichever is ahead. */
  unpaired: number;
  /** Two-sided, before and after Holm's correction over all pairs and, with `--until-decided`, over the looks. */
  p: number;
  adjustedP: number;
  /** The one shown to be better. */
  winner: string | null;
}

type PairMeasure = (ofA: Episode | undefined, ofB: Episode | undefined) => number | null;

/** The tasks that both columns were to play. Those of a dropped column are among those of any that went on. */
const sharedTasks = (a: Column, b: Column): Column['taskSlots'] =>
  (a.taskSlots.length <= b.taskSlots.length ? a : b).taskSlots;

/** Each task's mean of `measure` over the pages that two columns faced, at the task's weight. A page that measures null is left out. */
export function paired(a: Column, b: Column, measure: PairMeasure): Sample[] {
  const samples: Sample[] = [];
  for (const { task, first, end } of sharedTasks(a, b)) {
    let total = 0;
    let pages = 0;
    for (let slot = first; slot < end; slot++) {
      const value = measure(a.slots[slot], b.slots[slot]);
      if (value === null) continue;
      total += value;
      pages++;
    }
    if (pages > 0) samples.push({ value: total / pages, weight: task.weight });
  }
  return samples;
}

/** How many of the pages that both columns were to play pass a test. */
export function countPages(a: Column, b: Column, test: (ofA?: Episode, ofB?: Episode) => boolean): number {
  let pages = 0;
  for (const { first, end } of sharedTasks(a, b))
    for (let slot = first; slot < end; slot++) if (test(a.slots[slot], b.slots[slot])) pages++;
  return pages;
}

/** By task, how far `a` is ahead of `b` on the pages that both scored. */
export function sharedLead(a: Column, b: Column): Sample[] {
  return paired(a, b, (ofA, ofB) => (ofA && ofB ? passed(ofA) - passed(ofB) : null));
}

/**
 * By task, the most that `a` can be ahead of `b`: wherever a score is missing, `a` is taken to have passed and `b`
 * to have failed. Errors may strike hard episodes more often, so no claim may rest on leaving them out.
 */
export function greatestLead(a: Column, b: Column): Sample[] {
  return paired(a, b, (ofA, ofB) => (ofA ? passed(ofA) : 1) - (ofB ? passed(ofB) : 0));
}

function pairOf(a: Column, b: Column, alpha: number): Omit<Pair, 'adjustedP'> {
  const differences = sharedLead(a, b);
  const chanceAhead = (one: Column, other: Column): number =>
    chanceOfGain(greatestLead(other, one).map(({ value, weight }) => ({ value: -value, weight })));
  const [forA, forB] = [chanceAhead(a, b), chanceAhead(b, a)];
  return {
    a: a.label,
    b: b.label,
    difference: estimate(differences, -1, alpha),
    tasks: differences.length,
    aWins: differences.filter(({ value }) => value > EPSILON).length,
    bWins: differences.filter(({ value }) => value < -EPSILON).length,
    unpaired: countPages(a, b, (ofA, ofB) => !ofA !== !ofB),
    p: Math.min(2 * forA, 2 * forB, 1),
    winner: forA < forB ? a.label : b.label,
  };
}

export function everyPair<T>(items: readonly T[]): [T, T][] {
  return items.flatMap((a, index) => items.slice(index + 1).map((b): [T, T] => [a, b]));
}

export function pairsOf(columns: Column[], alpha: number): Pair[] {
  const pairs = everyPair(columns).map(([a, b]) => pairOf(a, b, alpha));
  const adjusted = holm(pairs.map(({ p }) => p));
  return pairs.map((pair, index) => {
    const adjustedP = Math.min(adjusted[index]! * (ALPHA / alpha), 1);
    return { ...pair, adjustedP, winner: adjustedP <= ALPHA ? pair.winner : null };
  });
}

function reversed(pair: Pair): Pair {
  const { a, b, aWins, bWins, difference: gap } = pair;
  const difference = gap && { value: 0 - gap.value, low: 0 - gap.high, high: 0 - gap.low };
  return { ...pair, a: b, b: a, aWins: bWins, bWins: aWins, difference };
}

/** One column against each of the others, with it as `a`. */
export function pairsWith(label: string, pairs: Pair[]): Pair[] {
  return pairs.flatMap((pair) => (pair.a === label ? pair : pair.b === label ? reversed(pair) : []));
}
