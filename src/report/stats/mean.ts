import { sum } from '../../base/values.js';

/** What one independent unit contributes to a figure: a task in a report, or a task on one seed and route in the gate. */
export interface Sample {
  value: number;
  weight: number;
}

export function mean<T>(items: readonly T[], of: (item: T) => number): number {
  return sum(items, of) / items.length;
}

/** Null when there are no samples. */
export function weightedMean(samples: readonly Sample[]): number | null {
  if (samples.length === 0) return null;
  return sum(samples, ({ value, weight }) => value * weight) / sum(samples, ({ weight }) => weight);
}

/** Interpolates as NumPy does. jStat's own is wrong between the two highest values. */
export function percentile(values: readonly number[], share: number): number {
  const sorted = Float64Array.from(values).sort();
  const at = share * (sorted.length - 1);
  const [below, above] = [sorted[Math.floor(at)]!, sorted[Math.ceil(at)]!];
  return below + (above - below) * (at % 1);
}

/** Differences smaller than this are rounding. */
export const EPSILON = 1e-9;
