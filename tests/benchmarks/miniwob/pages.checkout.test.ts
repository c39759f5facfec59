import { expect, test } from 'vitest';
import { renderPageText } from '../../../src/routes/text/page-text.js';
import { chooseTasks } from '../../../src/runner/suites.js';
import { opened, played } from './play.js';

const tasks = await chooseTasks({ suite: 'miniwob' });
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

const taskNamed = (name) => tasks.find(({ id }) => id === name);

test.each([1, 2, 3])(
  "stock-market's price moves with actions alone, and reaches the goal's on seed %s",
  (seed) =>
    opened(taskNamed('stock-market'), seed, async ({ scene, page, goal }) => {
      const price = async () => Number((await page.textContent('#stock-price')).slice(1));
      const first = await price();
      await page.waitForTimeout(600);
      expect([await price(), await page.evaluate('priceIndex')]).toEqual([first, 1]);
      const limit = Number(/\$(\d+\.\d+)/.exec(goal)[1]);
      for (let step = 1; step < 40 && (await price()) > limit; step++) await scene.isOver(page);
      await page.click('#buy');
      expect(await scene.check({ kind: 'over' }, page)).toMatchObject({ pass: true });
    }),
);

test("drag-cube's cube has stopped before the next look", () =>
  opened(taskNamed('drag-cube'), 1, async ({ scene, page }) => {
    const position = () => page.getAttribute('.cube', 'style');
    const first = await position();
    await page.mouse.move(40, 110);
    await page.waitForTimeout(100);
    await page.mouse.down();
    await page.mouse.move(140, 110, { steps: 5 });
    await page.waitForTimeout(40);
    await page.mouse.up();
    await scene.isOver(page);
    const seen = await position();
    await page.waitForTimeout(600);
    expect([seen === first, await position()]).toEqual([false, seen]);
  }));
