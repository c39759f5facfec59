import { expect, test } from 'vitest';
import { callsBetween } from '../../benchmarks/scale/steady.js';

test('workers that are never idle serve the ideal number of calls, wherever the window falls', () => {
  const starts = [0, 2000, 4000, 6000].flatMap((start) => [start, start + 10]);
  for (const from of [10, 11, 1999, 2005]) expect(callsBetween(from, from + 5000, starts, 2000)).toBe(5);
});

test('time between calls is lost', () => {
  expect(callsBetween(0, 10_000, [0, 2500, 5000, 7500, 10_000], 2000)).toBe(4);
});
