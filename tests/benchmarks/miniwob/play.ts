import { afterAll } from 'vitest';
import { startMock } from '../../../src/mock/start.js';
import { mockModel } from '../../../src/models/mock-model.js';
import { selectRoutes } from '../../../src/routes/index.js';
import { BrowserSupervisor } from '../../../src/runner/browser-supervisor.js';
import { playEpisode } from '../../../src/runner/episode.js';
import { routePlayer } from '../../../src/runner/player.js';
import { visit } from '../../../src/runtime/visit.js';
import { goalOf, type Task } from '../../../src/tasks/task.js';

const PAGE = { viewport: { width: 1280, height: 800 }, locale: 'en-US' };
const browser = new BrowserSupervisor({});
afterAll(() => browser.close());

/** Opens a task as a run does. */
export async function opened(task: Task, seed: number, use) {
  const scene = await task.open(seed);
  return visit(browser, scene, PAGE, async (driver) =>
    use({ scene, driver, page: driver.page, goal: await goalOf(scene, driver.page) }),
  ).finally(() => scene.close());
}

/** The mock's episodes on some tasks, routes and seeds. */
export async function played(tasks: Task[], routes: string[], seeds: number[]) {
  const mock = await startMock(tasks);
  const settings = { ...PAGE, routes, models: ['mock'], seeds: 1, repeats: 1, scope: 'viewport' as const };
  const model = mockModel(mock.baseUrl);
  const episodes = [];
  try {
    for (const task of tasks)
      for (const seed of seeds)
        for (const route of selectRoutes(routes)) {
          const key = { task: task.id, seed, repeat: 1, route: route.name, model: 'mock' };
          const job = { key, task, player: routePlayer(route), model, settings };
          episodes.push((await playEpisode(job, browser, new AbortController().signal)).episode);
        }
    return episodes;
  } finally {
    await mock.stop();
  }
}
