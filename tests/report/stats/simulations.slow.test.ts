import { expect, test } from 'vitest';
import { detectableDifference } from '../../../src/report/stats/detectable.js';
import { EIGHT, FIFTEEN } from '../synthetic-run.js';
import * as simulate from './simulations.js';

const { shown } = simulate;

test.each(Object.entries(simulate.WEIGHTINGS))('intervals cover with %s weights', (name, weightOf) => {
  const rates = simulate.SUITES.flatMap((suite) =>
    [1, 3, 5].map((seeds) => simulate.coverage(4000, suite, seeds, weightOf)),
  );
  expect(shown(`Lowest coverage, ${name} weights`, Math.min(...rates))).toBeGreaterThanOrEqual(0.95);
});

test.each(Object.entries({ eight: { routes: EIGHT }, fifteen: FIFTEEN }))(
  '%s equal routes seldom have a winner',
  (name, recipe) => {
    expect(shown(`False winners, ${name}`, simulate.falseWinners(400, recipe))).toBeLessThanOrEqual(0.05);
  },
);

test('hybrid, just outside the margin, is seldom said to match both', () => {
  expect(shown('False matches', simulate.falseMatches(1000, { tasks: 150 }))).toBeLessThanOrEqual(0.05);
});

const SIZES = [
  { tasks: 32, seeds: 1 },
  { tasks: 32, seeds: 3 },
  { tasks: 32, seeds: 5 },
  { tasks: 100, seeds: 1 },
  { tasks: 300, seeds: 1 },
];

test.each(SIZES)('the stated gap is shown about four times in five on %j', (size) => {
  const gap = detectableDifference(size.tasks, size.seeds, 3)!;
  const name = JSON.stringify(size);
  expect(shown(`Gap of ${gap}, ${name}`, simulate.pairPower(500, gap, size))).toBeGreaterThan(0.75);
});

test.each([{}, { seeds: 3 }, { tasks: 150 }])('verdicts are wrong under 5% of the time on %j', (recipe) => {
  const name = JSON.stringify(recipe);
  expect(shown(`False winners, ${name}`, simulate.falseWinners(1000, recipe))).toBeLessThanOrEqual(0.05);
  expect(shown(`Wrong choices, ${name}`, simulate.wrongChoices(1000, recipe))).toBeLessThanOrEqual(0.05);
});

const JUST_OUTSIDE = [3, 10].flatMap((repeats) =>
  [1, 0.9, 0.6].flatMap((best) => ['even', 'few'].map((spread) => ({ repeats, best, spread, gap: 0.101 }))),
);

test.each(JUST_OUTSIDE)(
  'on these tasks, a route just outside the margin is seldom chosen: %j',
  (scenario) => {
    const { notVision } = simulate.verdictsOnTheseTasks(1000, scenario);
    expect(shown(`Wrong on these tasks, ${JSON.stringify(scenario)}`, notVision)).toBeLessThanOrEqual(0.05);
  },
);

test('on these tasks, more repeats decide more often, and repeats that are not independent mislead', () => {
  const decided = [3, 5, 10].map((repeats) =>
    shown(
      `Decided with ${repeats} repeats`,
      simulate.verdictsOnTheseTasks(500, { repeats, best: 0.95, gap: 0, spread: 'even' }).decided,
    ),
  );
  expect(decided).toEqual(decided.toSorted());
  expect(decided.at(-1)).toBeGreaterThan(0.9);
  const stuck = { repeats: 10, best: 0.9, gap: 0.101, spread: 'even', stuck: true };
  expect(shown('Wrong when stuck', simulate.verdictsOnTheseTasks(500, stuck).notVision)).toBeGreaterThan(
    0.05,
  );
});
