import jStat from 'jstat';
import { sum } from '../../base/values.js';
import { EPSILON, type Sample, weightedMean } from './mean.js';

export const ALPHA = 0.05;

export interface Interval {
  value: number;
  low: number;
  high: number;
}

/**
 * A value that the true weighted mean exceeds with chance `alpha` at most, when no task can score over `ceiling`.
 *
 * This is Gaffke's bound: add one unseen task at the ceiling, reweight the tasks at random, and take a quantile
 * of the mean, here from the beta distribution with the same moments. The unseen task keeps the bound honest
 * when all tasks agree. On pass-or-fail tasks of equal weight it is Clopper and Pearson's bound.
 * `copies` asks what the bound would be with that many times the tasks.
 */
export function upperBound(samples: readonly Sample[], ceiling: number, alpha: number, copies = 1): number {
  const floor = samples.reduce((least, { value }) => Math.min(least, value), ceiling);
  if (ceiling - floor < EPSILON) return ceiling;
  const unseen = samples.reduce((most, { weight }) => Math.max(most, weight), 0);
  const total = (term: (share: number, weight: number) => number): number =>
    term(1, unseen) + copies * sum(samples, (s) => term((s.value - floor) / (ceiling - floor), s.weight));

  const weights = total((_, weight) => weight);
  const centre = total((share, weight) => share * weight) / weights;
  const variance =
    total((share, weight) => (weight * (share - centre)) ** 2) /
    (weights ** 2 + total((_, weight) => weight ** 2));
  const size = Math.max((centre * (1 - centre)) / variance - 1, 1);
  return floor + (ceiling - floor) * jStat.beta.inv(1 - alpha, centre * size, (1 - centre) * size);
}

/** The weighted mean of scores from `floor` to 1, with its interval, by default a 95% one. Null when there are none. */
export function estimate(samples: readonly Sample[], floor: 0 | -1 = 0, alpha = ALPHA): Interval | null {
  const value = weightedMean(samples);
  if (value === null) return null;
  const mirrored = samples.map((sample) => ({ ...sample, value: -sample.value }));
  return {
    value,
    low: 0 - upperBound(mirrored, -floor, alpha / 2),
    high: upperBound(samples, 1, alpha / 2),
  };
}
