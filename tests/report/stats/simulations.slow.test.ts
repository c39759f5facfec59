import { describe, expect, test } from 'vitest';
import { LEVELS } from '../../../src/report/gate/checks.js';
import { detectableAt, detectableDifference } from '../../../src/report/stats/detectable.js';
import { EIGHT, FIFTEEN } from '../synthetic-run.js';
import * as simulate from './simulations.js';

/** Prints a figure for the docs, and passes it on. */
function shown(what: string, share: number): number {
  console.log(`${what}: ${(share * 100).toFixed(1)}%`);
  return share;
}

test.each(Object.entries(simulate.WEIGHTINGS))('intervals cover with %s weights', (name, weightOf) => {
  const rates = simulate.SUITES.flatMap((suite) =>
    [1, 3, 5].map((seeds) => simulate.coverage(4000, suite, seeds, weightOf)),
  );
  expect(shown(`Lowest coverage, ${name} weights`, Math.min(...rates))).toBeGreaterThanOrEqual(0.95);
});

test.each([{}, { seeds: 3 }, { seeds: 5 }, { routes: ['text'], tasks: 200 }])(
  'false alarms stay under 5% on %j',
  (recipe) => {
    const rates = [0.05, 0.14].map((flips) => simulate.falseAlarms(1000, flips, recipe));
    expect(shown(`False alarms, ${JSON.stringify(recipe)}`, Math.max(...rates))).toBeLessThanOrEqual(0.05);
  },
);

test('false alarms stay under 5% when some episodes run away', () => {
  const rates = [0.05, 0.14].map((flips) => simulate.falseAlarms(1000, flips, { edit: simulate.runaways() }));
  expect(shown('False alarms, runaways', Math.max(...rates))).toBeLessThanOrEqual(0.05);
});

// With five tasks and one seed the test often cannot fail, and then any drop exits 3.
test.each([
  { solved: 10, seeds: 1, most: 0.05 },
  { solved: 5, seeds: 1, most: 0.1 },
  { solved: 5, seeds: 3, most: 0.05 },
])('false alarms with a weak model, on %j', ({ solved, seeds, most }) => {
  const rates = [0.05, 0.14].map((flips) =>
    simulate.falseAlarms(1000, flips, { seeds }, (_, index) => index < solved),
  );
  expect(shown(`False alarms, ${solved} solved, ${seeds} seeds`, Math.max(...rates))).toBeLessThanOrEqual(
    most,
  );
});

const MANY = { eight: { routes: EIGHT }, fifteen: FIFTEEN };
const SKILLS = {
  usual: undefined,
  'a weak model': (_, index) => index < 5,
  'weak coordinate routes': (route, index) => (/^(pixels|assisted)/.test(route) ? index < 2 : index % 4 > 0),
};

describe.each(Object.entries(MANY))('with %s routes', (name, recipe) => {
  test.each(Object.entries(SKILLS))('false alarms stay under 5% with %s', (skill, solvable) => {
    const rates = [0.05, 0.14].map((flips) => simulate.falseAlarms(400, flips, recipe, solvable));
    expect(shown(`False alarms, ${name}, ${skill}`, Math.max(...rates))).toBeLessThanOrEqual(0.05);
  });

  test('equal routes seldom have a winner', () => {
    expect(shown(`False winners, ${name}`, simulate.falseWinners(400, recipe))).toBeLessThanOrEqual(0.05);
  });
});

test('false alarms with two weak models on fifteen routes', () => {
  const rate = simulate.falseAlarms(100, 0.14, { ...FIFTEEN, models: ['a', 'b'] }, SKILLS['a weak model']);
  expect(shown('False alarms, thirty, a weak model', rate)).toBeLessThanOrEqual(0.15);
});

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

test.each(SIZES)('the stated drop and gap are caught about four times in five on %j', (size) => {
  const drop = detectableAt(LEVELS.success / 3, size.tasks, size.seeds)!;
  const gap = detectableDifference(size.tasks, size.seeds, 3)!;
  const name = JSON.stringify(size);
  expect.soft(shown(`Drop of ${drop}, ${name}`, simulate.gatePower(500, drop, size))).toBeGreaterThan(0.75);
  expect.soft(shown(`Gap of ${gap}, ${name}`, simulate.pairPower(500, gap, size))).toBeGreaterThan(0.75);
});

test.each([{}, { seeds: 3 }, { tasks: 150 }])('verdicts are wrong under 5% of the time on %j', (recipe) => {
  const name = JSON.stringify(recipe);
  expect(shown(`False winners, ${name}`, simulate.falseWinners(1000, recipe))).toBeLessThanOrEqual(0.05);
  expect(shown(`Wrong choices, ${name}`, simulate.wrongChoices(1000, recipe))).toBeLessThanOrEqual(0.05);
});
