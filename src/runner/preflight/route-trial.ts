import type { LaunchOptions } from '../../browser/launch/launch.js';
import { UsageError } from '../../base/errors.js';
import { startMock } from '../../mock/start.js';
import { mockModel } from '../../models/mock-model.js';
import type { Settings } from '../../records/run.js';
import type { RouteDefinition } from '../../routes/route.js';
import type { Task } from '../../tasks/task.js';
import { BrowserSupervisor } from '../browser-supervisor.js';
import { type Played, playEpisode } from '../episode.js';
import { routePlayer } from '../player.js';
import { pictured, written } from './trial-tasks.js';

/** To hold back an image where one is needed is the route's own loss, which the mock can measure. */
function misread({ episode, steps }: Played): boolean {
  const suspects = episode.reason === 'gave-up' ? steps.slice(-1) : steps;
  return episode.outcome !== 'pass' && suspects.some(({ image }) => image);
}

/**
 * The names of the routes that the mock cannot read, found by playing each on small pages in the run's window.
 * A score on such a route would measure the mock.
 */
export async function unreadable(
  routes: RouteDefinition[],
  given: Settings,
  launch: LaunchOptions,
): Promise<string[]> {
  const settings = { ...given, maxSteps: undefined, auth: undefined };
  const browser = new BrowserSupervisor({ ...launch, headed: false });
  const mock = await startMock([written, ...pictured]);
  const model = mockModel(mock.baseUrl);

  async function play(route: RouteDefinition, task: Task): Promise<Played> {
    const key = { task: task.id, seed: 1, repeat: 1, route: route.name, model: model.name };
    const job = { key, task, player: routePlayer(route), model, settings };
    const played = await playEpisode(job, browser, new AbortController().signal);
    const { outcome, reason, detail } = played.episode;
    // The provider's error is the mock's, at a request that it can make nothing of.
    if (outcome === 'error' && reason !== 'provider')
      throw new UsageError(`Cannot try ${route.name} on a small page. ${detail}`);
    return played;
  }

  async function reads(route: RouteDefinition): Promise<boolean> {
    if ((await play(route, written)).episode.outcome !== 'pass') return false;
    for (const task of route.sends.images ? pictured : []) if (misread(await play(route, task))) return false;
    return true;
  }

  try {
    await browser.get();
    const names: string[] = [];
    for (const route of routes) if (!(await reads(route))) names.push(route.name);
    return names;
  } finally {
    await Promise.all([browser.close(), mock.stop()]);
  }
}
