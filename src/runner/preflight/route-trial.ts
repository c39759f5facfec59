// A user's own route may show pages in a form that the mock cannot read, and a score on it would then measure the
// mock. So before a mock run each such route is tried on a few small pages, and left out if the mock fails them.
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

/**
 * Whether the mock failed although it was sent an image. If the route sent none where one was needed, the
 * failure is the route's own, and the mock can measure that.
 */
function misread({ episode, steps }: Played): boolean {
  const suspects = episode.reason === 'gave-up' ? steps.slice(-1) : steps;
  return episode.outcome !== 'pass' && suspects.some(({ image }) => image);
}

/** The names of the routes that the mock cannot read, in a window of the run's size. */
export async function routesMockCannotRead(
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
    // A provider error here is the mock refusing a request that it cannot read, which is an answer to the trial.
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
