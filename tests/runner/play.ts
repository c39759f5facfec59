import { builtInTasks } from '../../benchmarks/tasks/index.js';
import { startMock } from '../../src/mock/start.js';
import { mockModel } from '../../src/models/mock-model.js';
import { readRun } from '../../src/records/folder.js';
import { BrowserSupervisor } from '../../src/runner/browser-supervisor.js';
import { Journal } from '../../src/runner/folder/journal.js';
import { jobsOf, makePlan } from '../../src/runner/plan.js';
import { routePlayer } from '../../src/runner/player.js';
import { playAll } from '../../src/runner/pool.js';
import { selectTasks } from '../../src/tasks/select.js';

/** A mock run of some built-in tasks, on routes that a test may have tampered with. */
export async function playOnMock(folder, globs, routes, { workers = 3, onStart, onEpisode } = {}) {
  const tasks = selectTasks(builtInTasks, globs);
  const settings = {
    ...{ routes: routes.map(({ name }) => name), models: ['mock'], seeds: 1, repeats: 1 },
    ...{ scope: 'viewport' as const, viewport: { width: 1280, height: 800 }, locale: 'en-US' },
  };
  const plan = makePlan(tasks, routes.map(routePlayer), {
    kind: 'mock',
    settings,
    volume: 1,
    margin: 0.1,
    workers,
  });
  const [mock, browser, journal] = [await startMock(tasks), new BrowserSupervisor({}), new Journal(folder)];
  try {
    onStart?.(browser);
    journal.begin(plan.info);
    const jobs = jobsOf(plan, [mockModel(mock.baseUrl)]);
    const { signal } = new AbortController();
    await playAll({
      jobs,
      workers,
      browser,
      journal,
      signal,
      live: false,
      onEpisode: () => onEpisode?.(browser),
    });
  } finally {
    await Promise.all([mock.stop(), browser.close()]);
  }
  return readRun(folder);
}
