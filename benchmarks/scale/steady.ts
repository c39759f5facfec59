import { sum } from '../../src/base/values.js';

/**
 * The calls that were served between two moments. One that lies partly outside counts by its part within, since
 * workers that set out together would otherwise be counted or missed together.
 */
export function callsBetween(from: number, to: number, starts: number[], delayMs: number): number {
  return sum(starts, (start) => Math.max(0, Math.min(to, start + delayMs) - Math.max(from, start))) / delayMs;
}
