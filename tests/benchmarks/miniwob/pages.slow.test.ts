import { expect, test } from 'vitest';
import { HOW_TO_GET, loadMiniwob } from '../../../benchmarks/miniwob/index.js';
import { renderPageText } from '../../../src/routes/text/page-text.js';
import { opened, played } from './play.js';

const folder = process.env.MINIWOB_DIR;
if (!folder)
  throw new Error(`These tests need the MiniWoB++ pages, and MINIWOB_DIR is not set; ${HOW_TO_GET}.`);
const tasks = loadMiniwob(folder);
const IMAGE_ROUTES = ['vision', 'pixels', 'assisted'];
const solved = tasks.filter(({ script }) => script);

test.each(tasks.map((task) => [task.id, task] as const))(
  '%s loads, seeds, shows its goal and scores',
  async (_, task) => {
    const first = await opened(task, 1, async ({ scene, driver, page, goal }) => {
      expect(goal).toMatch(/\w \w/);
      expect(goal).not.toMatch(/undefined|\[object|TODO/);
      expect(renderPageText(await driver.snapshot('page'))).not.toMatch(/Last reward|START/);
      expect(await scene.isOver(page)).toBe(false);
      expect(await scene.check({ kind: 'finish', answer: '' }, page)).toMatchObject({ pass: false });
      const next = await page.evaluate('core.endEpisode(1), Math.random()');
      expect(await scene.check({ kind: 'over' }, page)).toMatchObject({ pass: true, lenient: true });
      return { goal, next };
    });
    const again = await opened(task, 1, async ({ page, goal }) => ({
      goal,
      next: await page.evaluate('Math.random()'),
    }));
    expect(again).toEqual(first);
  },
);

test('the mock solves 40 tasks or more: always from text, and nearly always from pixels', async () => {
  expect(solved.length).toBeGreaterThanOrEqual(40);
  const episodes = await played(solved, ['text', 'hybrid', ...IMAGE_ROUTES], [1, 2]);
  const lost = episodes.filter(({ outcome }) => outcome !== 'pass');
  expect(lost.filter(({ route, outcome }) => !IMAGE_ROUTES.includes(route) || outcome === 'error')).toEqual(
    [],
  );
  // What the pixels show depends on the machine's fonts.
  for (const name of IMAGE_ROUTES)
    expect(lost.filter(({ route }) => route === name).length).toBeLessThanOrEqual(0.1 * 2 * solved.length);
});
