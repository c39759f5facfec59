// Seeded simulations of the whole gate, with tokens and latency gated too. They print the figures in docs/internals/gate-statistics.md.
import { describe, expect, test } from 'vitest';
import { successLevels } from '../../../src/report/gate/checks.js';
import { detectableAt } from '../../../src/report/stats/detectable.js';
import { FIFTEEN } from '../synthetic-run.js';
import * as simulate from './simulations.js';

const { shown } = simulate;
const routes = (count: number) => ({ ...FIFTEEN, routes: FIFTEEN.routes!.slice(0, count) });

describe('identical reruns exit non-zero at most 5% of the time', () => {
  const MODELS: Record<string, simulate.PassChance> = {
    'a strong model': (index) => (index % 4 > 0 ? 0.95 : 0.05),
    'a model that solves 5 tasks': (index) => (index < 5 ? 0.9 : 0),
    'a model that solves 3 tasks': (index) => (index < 3 ? 0.9 : 0),
    'tasks that always pass, never pass or flip': (index) => [1, 0, 0.5][index % 3],
  };
  const SIZES = [
    { count: 1, trials: 1000 },
    { count: 3, trials: 1000 },
    { count: 8, trials: 300 },
    { count: 15, trials: 300 },
  ];

  describe.each(Object.entries(MODELS))('with %s', (name, chance) => {
    test.each(SIZES)(
      'on $count routes, with one play or with repeats that flip together',
      ({ count, trials }) => {
        const rates = [1, 3].map((repeats) =>
          simulate.gateExits(
            trials,
            { ...routes(count), tasks: 37, repeats },
            { chance, together: 'repeats' },
          ),
        );
        expect(shown(`False alarms, ${name}, ${count} routes`, Math.max(...rates))).toBeLessThanOrEqual(0.05);
      },
      300_000,
    );
  });

  test.each([{}, { seeds: 3 }, { seeds: 5 }, { routes: ['text'], tasks: 200 }])(
    'on %j',
    (recipe) => {
      const rates = [0.05, 0.14].map((flips) => simulate.falseAlarms(1000, flips, recipe));
      expect(shown(`False alarms, ${JSON.stringify(recipe)}`, Math.max(...rates))).toBeLessThanOrEqual(0.05);
    },
    300_000,
  );

  test('when some episodes run away', () => {
    const rates = [0.05, 0.14].map((flips) =>
      simulate.falseAlarms(1000, flips, { edit: simulate.runaways() }),
    );
    expect(shown('False alarms, runaways', Math.max(...rates))).toBeLessThanOrEqual(0.05);
  });

  const solving = (solved: number) => (_, index) => index < solved;
  const weakCoordinates = (route, index) => (/^(pixels|assisted)/.test(route) ? index < 2 : index % 4 > 0);

  test.each([
    ['10 solved', 1000, {}, solving(10)],
    ['5 solved', 1000, {}, solving(5)],
    ['5 solved, 3 seeds', 1000, { seeds: 3 }, solving(5)],
    ['5 solved, 15 routes', 400, routes(15), solving(5)],
    ['5 solved, 15 routes, 2 models', 200, { ...routes(15), models: ['a', 'b'] }, solving(5)],
    ['weak coordinates, 8 routes', 400, routes(8), weakCoordinates],
    ['weak coordinates, 15 routes', 400, routes(15), weakCoordinates],
  ])(
    'with lucky passes on unsolved tasks: %s',
    (name, trials, recipe, solvable) => {
      const rates = [0.05, 0.14].map((flips) => simulate.falseAlarms(trials, flips, recipe, solvable));
      expect(shown(`False alarms, ${name}`, Math.max(...rates))).toBeLessThanOrEqual(0.05);
    },
    300_000,
  );
});

describe('a real drop is caught', () => {
  const slip = simulate.slipFor(0.1);
  const usual = (index: number) => (index % 4 > 0 ? 1 - slip : slip);
  const solvable = Array.from({ length: 37 }, (_, index) => index).filter((index) => index % 4 > 0);
  const success = (solvable.length * (1 - slip) + (37 - solvable.length) * slip) / 37;
  // Four tasks that fall from 95% to 2% are 10 points of 37 tasks.
  const broken = 1 - slip - 3.7 / 4;
  const DROPS: Record<string, simulate.PassChance> = {
    'the same four tasks on each route': (index) =>
      solvable.slice(0, 4).includes(index) ? broken : usual(index),
    'four other tasks on each route': (index, route) =>
      solvable.slice(4 * route, 4 * route + 4).includes(index) ? broken : usual(index),
    'a little on every task': (index) => usual(index) * (1 - 0.1 / success),
  };

  test.each(Object.entries(DROPS))(
    'four times in five: 10 points on 37 × 3 × 3, through %s',
    (name, after) => {
      const caught = (together?: 'repeats') =>
        simulate.gateExits(500, { tasks: 37, repeats: 3 }, { chance: usual, after, together }, [1]);
      expect(shown(`Caught, ${name}`, caught())).toBeGreaterThanOrEqual(0.8);
      // Repeats that all flip together add nothing, so this is the power of a single play.
      expect(shown(`Caught, ${name}, repeats together`, caught('repeats'))).toBeGreaterThan(0.5);
    },
  );

  test('when five of 12 tasks break on all three routes, though the others flip', () => {
    const model = {
      chance: () => 1 - slip,
      after: (index) => (index < 5 ? 0 : 1 - slip),
      together: 'repeats',
    } as const;
    const caught = simulate.gateExits(500, { tasks: 12, repeats: 3 }, model, [1]);
    expect(shown('Caught, five of 12', caught)).toBeGreaterThan(0.95);
  });

  test.each([
    { tasks: 32, seeds: 1 },
    { tasks: 32, seeds: 3 },
    { tasks: 32, seeds: 5 },
    { tasks: 100, seeds: 1 },
    { tasks: 300, seeds: 1 },
  ])(
    'about four times in five, at the size that the gate states for one route, on %j',
    (size) => {
      const drop = detectableAt(successLevels(3).alone, size.tasks * size.seeds, 1, size.seeds)!;
      const caught = simulate.gatePower(500, drop, size);
      expect(shown(`Drop of ${drop}, ${JSON.stringify(size)}`, caught)).toBeGreaterThan(0.75);
    },
    300_000,
  );
});

// This breaks the test's assumption that routes flip independently. The docs state the rates as a limit.
test.each([
  { count: 3, most: 0.15 },
  { count: 15, most: 0.35 },
])('tasks that flip on all $count routes together raise false alarms', ({ count, most }) => {
  const rates = [
    (index) => (index === 0 ? 0.5 : Number(index % 4 > 0)),
    (index) => (index % 4 > 0 ? 0.95 : 0.05),
  ].map((chance) => simulate.gateExits(400, { ...routes(count), tasks: 37 }, { chance, together: 'routes' }));
  shown(`False alarms, one flaky task, ${count} routes`, rates[0]);
  shown(`False alarms, every flip on all of ${count} routes`, rates[1]);
  expect(Math.max(...rates)).toBeLessThanOrEqual(most);
});
