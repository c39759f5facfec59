import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { detectableDifference } from '../../../src/report/stats/detectable.js';
import { nominalLevel } from '../../../src/report/stats/group-sequential.js';
import { estimate, upperBound } from '../../../src/report/stats/interval.js';
import { chanceOfGain, holm } from '../../../src/report/stats/paired-test.js';

/** Tasks of equal weight, from pairs of a value and how many tasks have it. */
const tasks = (...runs: [number, number][]) =>
  runs.flatMap(([value, count]) => Array.from({ length: count }, () => ({ value, weight: 1 })));

const differences = fc.array(
  fc.record({
    value: fc.integer({ min: -3, max: 3 }).map((n) => n / 3),
    weight: fc.integer({ min: 1, max: 3 }),
  }),
  { minLength: 1, maxLength: 10 },
);

describe('intervals', () => {
  // scipy.stats.binomtest(passes, n).proportion_ci(), SciPy 1.17.1
  test.each([
    [0, 32, 0, 0.10888116],
    [1, 32, 0.00079087, 0.16217099],
    [22, 32, 0.49992242, 0.83881528],
    [31, 32, 0.83782901, 0.99920913],
    [32, 32, 0.89111884, 1],
    [1, 1, 0.025, 1],
    [900, 1000, 0.87971206, 0.91789467],
  ])('%i passes of %i tasks give the exact binomial interval', (passes, n, low, high) => {
    const interval = estimate(tasks([1, passes], [0, n - passes]))!;
    expect(interval.low).toBeCloseTo(low, 6);
    expect(interval.high).toBeCloseTo(high, 6);
  });

  // The 97.5% quantile of a million Dirichlet reweightings, in NumPy.
  test('fractional scores and differences agree with the bound that they approximate', () => {
    expect(upperBound(tasks([1, 20], [0.8, 4], [0.4, 3], [0, 5]), 1, 0.025)).toBeCloseTo(0.879, 2);
    expect(upperBound(tasks([0, 25], [1, 2], [-1, 5]), 1, 0.025)).toBeCloseTo(0.1042, 2);
  });

  test('two routes that agree on 32 tasks may still be 11 points apart', () => {
    const { low, high } = estimate(tasks([0, 32]), -1)!;
    expect([low, high]).toEqual([expect.closeTo(-0.10888, 4), expect.closeTo(0.10888, 4)]);
  });

  test('an interval holds its value, stays in range, and ignores the scale of the weights', () => {
    fc.assert(
      fc.property(differences, (samples) => {
        const { value, low, high } = estimate(samples, -1)!;
        expect([-1, low, value, high, 1]).toSatisfy((all) =>
          all.every((x, i) => !i || x >= all[i - 1] - 1e-9),
        );
        const scaled = samples.map((sample) => ({ ...sample, weight: sample.weight / 1000 }));
        expect(estimate(scaled, -1)!.high).toBeCloseTo(high, 6);
      }),
      { seed: 1 },
    );
  });
});

describe('the paired test', () => {
  // scipy.stats.binomtest(wins, wins + losses, alternative='greater')
  test.each([
    [6, 0, 0.015625],
    [9, 3, 0.072998046875],
    [2, 5, 0.9375],
    [170, 130, 0.01209099123663137],
    [0, 0, 1],
  ])('%i wins and %i losses give the exact sign test', (wins, losses, p) => {
    expect(chanceOfGain(tasks([1, wins], [-1, losses], [0, 20]))).toBeCloseTo(p, 12);
  });

  // scipy.stats.permutation_test((d,), sum, permutation_type='samples', alternative='greater', n_resamples=inf)
  test('thirds and weights give the exact permutation test', () => {
    const values = [3, 2, -1, 1, 3, -2, 1, 1, 0, 2, -1, 3].map((thirds) => thirds / 3);
    const weights = [1, 2, 1, 3, 1, 1, 2, 1, 1, 1, 3, 2];
    expect(chanceOfGain(values.map((value) => ({ value, weight: 1 })))).toBeCloseTo(0.048828125, 12);
    expect(chanceOfGain(values.map((value, i) => ({ value, weight: weights[i] })))).toBeCloseTo(
      0.04638671875,
      12,
    );
  });

  test('it equals a count over every way to flip the signs', () => {
    fc.assert(
      fc.property(differences, (samples) => {
        const total = (flips) =>
          samples.reduce((t, s, i) => t + s.value * s.weight * ((flips >> i) & 1 ? -1 : 1), 0);
        const ways = Array.from({ length: 2 ** samples.length }, (_, flips) => total(flips));
        expect(chanceOfGain(samples)).toBeCloseTo(
          ways.filter((t) => t >= ways[0] - 1e-9).length / ways.length,
          12,
        );
      }),
      { seed: 1 },
    );
  });

  test("Holm's correction steps down, keeps order, and stops at 1", () => {
    expect(holm([0.04, 0.01, 0.03, 0.005])).toEqual([0.06, 0.03, 0.06, 0.02]);
    expect(holm([0.6, 0.7])).toEqual([1, 1]);
  });
});

test('more tasks, more seeds and fewer columns each detect a smaller difference', () => {
  const usual = detectableDifference(32, 1, 3)!;
  expect(detectableDifference(320, 1, 3)).toBeLessThan(usual / 2);
  expect(detectableDifference(32, 5, 3)).toBeLessThan(usual);
  expect(detectableDifference(32, 1, 2)).toBeLessThan(usual);
  expect(detectableDifference(6, 100, 3)).toBeNull();
});

test('past the size at which the exact test is quick, the approximation agrees with it', () => {
  const p = (gains: number, losses: number) =>
    chanceOfGain(
      Array.from({ length: gains + losses }, (_, i) => ({ value: i < gains ? 1 : -1, weight: 1 })),
    );
  expect(p(2571, 2431)).toBeCloseTo(p(2570, 2430), 2);
  expect(p(2571, 2431)).toBeCloseTo(0.0239, 3);
});

test.each([
  [1, 0.05],
  [2, 0.0294],
  [5, 0.0158],
  [10, 0.0106],
])("%i equally spaced looks get the level in Pocock's table, %f", (count, twoSided) => {
  const looks = Array.from({ length: count }, (_, index) => 50 * (index + 1));
  expect(2 * nominalLevel(looks, 0.025)).toBeCloseTo(twoSided, 4);
});
