import fc from 'fast-check';
import { expect, test } from 'vitest';
import { keyOf } from '../../src/records/episode.js';
import { playOrder, sampleOf, shuffledTasks } from '../../src/records/order.js';
import { plannedEpisodes } from '../../src/records/run.js';
import { syntheticRun } from './synthetic-run.js';

const suiteOf = (sizes: number[], prefix = '') =>
  sizes.flatMap((size, category) =>
    Array.from({ length: size }, (_, index) => ({
      id: `${prefix}${category}-${index}`,
      category: `c${category}`,
    })),
  );

test('the order depends on ids and categories alone, and every prefix keeps categories in proportion', () => {
  const sizesOfCategories = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1, maxLength: 6 });
  fc.assert(
    fc.property(sizesOfCategories, fc.string(), (sizes, prefix) => {
      const tasks = suiteOf(sizes, prefix);
      const order = shuffledTasks(tasks);
      expect(new Set(order)).toEqual(new Set(tasks));
      expect(shuffledTasks(tasks.toReversed())).toEqual(order);
      // No category has finished a larger share than another would with one more task, give or take one of its own.
      const taken = sizes.map(() => 0);
      for (const { category } of order) {
        taken[Number(category.slice(1))]++;
        const furthest = Math.max(...sizes.map((size, at) => (taken[at] - 1) / size));
        expect(furthest).toBeLessThanOrEqual(Math.min(...sizes.map((size, at) => (taken[at] + 1) / size)));
      }
    }),
    { seed: 1, numRuns: 50 },
  );
});

test('every task is as likely to come early, even one alone in its category', () => {
  const early = new Array(20).fill(0);
  for (let trial = 0; trial < 1000; trial++) {
    const tasks = suiteOf([1, 4, 15], `${trial}/`);
    for (const task of shuffledTasks(tasks).slice(0, 10)) early[tasks.indexOf(task)]++;
  }
  expect(Math.min(...early)).toBeGreaterThan(440);
  expect(Math.max(...early)).toBeLessThan(560);
});

test('the order is the same in every version, since samples are taken from it', () => {
  expect(shuffledTasks(suiteOf([4, 2])).map(({ id }) => id)).toMatchInlineSnapshot(`
    [
      "0-3",
      "1-0",
      "0-2",
      "0-0",
      "1-1",
      "0-1",
    ]
  `);
});

test("a task's routes are played together, and every task before any second seed", () => {
  const { info } = syntheticRun({ tasks: 14, seeds: 2 });
  const round = (seed) =>
    shuffledTasks(info.tasks).flatMap(({ id }) => info.settings.routes.map((route) => [id, seed, route]));
  expect(playOrder(info).map(({ task, seed, route }) => [task, seed, route])).toEqual([1, 2].flatMap(round));
});

test('a shard plays the episodes that the first release gave it', () => {
  const { info } = syntheticRun({ tasks: 7, routes: ['text'], info: { shard: { index: 2, count: 3 } } });
  expect(
    playOrder(info)
      .map(({ task }) => task)
      .sort(),
  ).toEqual(['canvas-2', 'dynamic-5']);
  expect(playOrder(info).map(keyOf).sort()).toEqual(plannedEpisodes(info).map(keyOf).sort());
});

test('a sample keeps the order given, spreads over the categories, and lies inside any larger one', () => {
  const tasks = suiteOf([600, 300, 100]);
  const [small, large] = [sampleOf(tasks, 50), sampleOf(tasks.toReversed(), 200)];
  expect(tasks.filter((task) => small.includes(task))).toEqual(small);
  expect(large).toEqual(expect.arrayContaining(small));
  for (const [category, share] of Object.entries({ c0: 30, c1: 15, c2: 5 }))
    expect(Math.abs(small.filter((task) => task.category === category).length - share)).toBeLessThan(2);
  expect(sampleOf(tasks, 5000)).toEqual(tasks);
});
