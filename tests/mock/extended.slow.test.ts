import { expect, test } from 'vitest';
import { builtInTasks } from '../../benchmarks/tasks/index.js';
import { selectRoutes } from '../../src/routes/index.js';
import { lostOn } from './extended.js';

test('on the whole suite, text routes lose what is drawn, and image routes what is not', async () => {
  const drawn = builtInTasks.filter(({ visual }) => visual).map(({ id }) => id);
  const hidden = ['truncated-cell', 'labelled-icons'];
  expect(await lostOn(selectRoutes(['extended']), ['*'])).toEqual({
    ...{ text: drawn, anchors: drawn, selectors: drawn },
    ...{ vision: hidden, pixels: hidden, assisted: hidden },
    ...{ hybrid: [], both: [] },
  });
});
