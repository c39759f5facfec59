import { expect, test } from 'vitest';
import { selectRoutes } from '../../src/routes/index.js';
import { pixels } from '../../src/routes/pixels.js';
import { lostOn } from './extended.js';

test('on image routes, the mock moves the caret through a long field, and passes over a disabled twin', async () => {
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
