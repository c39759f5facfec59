import { expect, test } from 'vitest';
import { selectRoutes } from '../../src/routes/index.js';
import { pixels } from '../../src/routes/pixels.js';
import { scratch } from '../report/scratch.js';
import { playOnMock } from '../runner/play.js';
import { lostOn } from './extended.js';

test('on image routes, the mock scrolls through a long field, and passes over a disabled twin', async () => {
  expect(await lostOn(selectRoutes(['vision', 'pixels']), ['long-field', 'decoy-buttons'])).toEqual({
    vision: [],
    pixels: [],
  });
});

test('the mock names targets as each route asks, and loses only what a route does not show', async () => {
  const yFirst = { ...pixels, name: 'y-first', options: { coordinates: 'thousandths-yx' } };
  const routes = [...selectRoutes(['both', 'assisted', 'anchors', 'selectors']), yFirst];
  expect(await lostOn(routes, ['sign-in', 'drag-card', 'seat-plan'])).toEqual({
    both: [],
    assisted: [],
    anchors: ['seat-plan'],
    selectors: ['seat-plan'],
    'y-first': [],
  });
});

test('the mock fills in a form in one reply, as tool calls and in a conversation, on every form of target', async () => {
  const loops = [{ calls: 'tools' }, { memory: 'conversation' }, { calls: 'tools', memory: 'conversation' }];
  const routes = selectRoutes(['text', 'selectors', 'assisted']).flatMap((route) =>
    loops.map((loop, index) => ({
      ...route,
      name: `${route.name}-${index}`,
      options: { ...route.options, ...loop },
    })),
  );
  const { episodes } = await playOnMock(scratch()(), ['sign-in'], routes);
  expect(episodes.map(({ outcome, steps, actions }) => [outcome, steps, actions])).toEqual(
    Array(9).fill(['pass', 2, 4]),
  );
});
