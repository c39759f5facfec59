import jStat from 'jstat';
import { sum } from '../../base/values.js';
import { EPSILON, type Sample } from './mean.js';

/**
 * The exact test needs whole numbers, so differences are scaled to the largest of these that stays within MAX_WORK.
 * Each has many divisors, so that halves, thirds and quarters need no rounding.
 */
const GRIDS = [2520, 420, 60, 12];
const MAX_WORK = 1e7;
/** The exact test takes quadratic time. Past this many terms, the normal approximation is as good. */
const MOST_EXACT_TERMS = 5000;

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

/**
 * The exact sign-flip test on paired differences: the chance of a weighted sum this high if each pair's two
 * sides were swapped on the toss of a coin. Rounding ignores signs, so the test stays exact.
 */
export function chanceOfGain(differences: readonly Sample[]): number {
  const terms = differences.filter(({ value }) => Math.abs(value) > EPSILON).map((d) => d.value * d.weight);
  if (terms.length > MOST_EXACT_TERMS)
    return jStat.normal.cdf(-sum(terms, Number), 0, Math.sqrt(sum(terms, (term) => term ** 2)));
  const largest = terms.reduce((most, term) => Math.max(most, Math.abs(term)), 0);
  const grid = GRIDS.find((steps) => terms.length ** 2 * steps <= MAX_WORK) ?? 6;
  const rounded = terms.map((term) => Math.sign(term) * Math.ceil((Math.abs(term) / largest) * grid - 1e-6));
  const unit = rounded.map(Math.abs).reduce(gcd, 0);

  // With random signs, the sum is at least the one observed exactly when the negative terms total at most
  // `against`. `chances[n]` is the chance that, of the terms so far, the negative ones total n.
  const against = sum(rounded, (term) => Math.max(-term, 0) / unit);
  const chances = new Float64Array(against + 1);
  chances[0] = 1;
  for (const term of rounded) {
    const size = Math.abs(term) / unit;
    for (let total = against; total >= 0; total--)
      chances[total] = (chances[total]! + (total >= size ? chances[total - size]! : 0)) / 2;
  }
  return Math.min(
    chances.reduce((a, b) => a + b),
    1,
  );
}

/** Holm's correction: p-values, in the order given, that may each be held against one shared level. */
export function holm(pValues: readonly number[]): number[] {
  const adjusted = [...pValues];
  let highest = 0;
  for (const [rank, [index, p]] of [...pValues.entries()].sort((a, b) => a[1] - b[1]).entries()) {
    highest = Math.max(highest, Math.min(p * (pValues.length - rank), 1));
    adjusted[index] = highest;
  }
  return adjusted;
}
