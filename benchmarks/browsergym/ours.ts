import type { Model } from '../../src/models/model.js';
import { messageTexts } from '../../src/models/request.js';
import { mockModel } from '../../src/models/mock-model.js';
import type { RouteDefinition } from '../../src/routes/route.js';
import type { BrowserSupervisor } from '../../src/runner/browser-supervisor.js';
import { playEpisode } from '../../src/runner/episode.js';
import { routePlayer } from '../../src/runner/player.js';
import { visit } from '../../src/runtime/visit.js';
import { goalOf, type Task } from '../../src/tasks/task.js';
import { statusOf } from '../miniwob/protocol.js';
import type { Move, Result } from './episodes.js';

/** A task's own window takes the place of this viewport. */
const PAGE = { viewport: { width: 1280, height: 800 }, locale: 'en-US' };

function actionFor({ role, name, index = 0, text }: Move, prompt: string): string {
  // A name is enough, and surer: a button that fills a tab is listed once, as the tab.
  const fits = [...prompt.matchAll(/^\[(\d+)\] (\S+) (.*)/gm)].filter(([, , listed, rest]) =>
    name === undefined ? listed === role : rest?.startsWith(JSON.stringify(name)),
  );
  const id = fits[index]?.[1];
  if (id === undefined) return 'fail("The control is not there.")';
  return text === undefined ? `click(${id})` : `type(${id}, ${JSON.stringify(text)})`;
}

/** Replies at once. It keeps the mock's token counting, which is part of a step, and never calls its server. */
function scriptedModel(moves: Move[]): Model {
  const usage = { input: 0, output: 0, cached: 0, reasoning: 0, estimated: true };
  const rest = { cutOff: false, answeredBy: 'script', usage, cost: null, promptCut: false, ms: 0, waitMs: 0 };
  return {
    ...mockModel('http://127.0.0.1/unused'),
    complete({ step, request }) {
      const move = moves[step - 1];
      return Promise.resolve({
        text: `Action: ${move ? actionFor(move, messageTexts(request).at(-1) ?? '') : 'finish("")'}`,
        ...rest,
      });
    },
  };
}

export async function readGoal(browser: BrowserSupervisor, task: Task, seed: number): Promise<string> {
  const scene = await task.open(seed);
  return visit(browser, scene, PAGE, ({ page }) => goalOf(scene, page)).finally(() => scene.close());
}

/** One episode through the runner and loop that every run uses, from opening the task to closing it. */
export async function playOnOurs(
  browser: BrowserSupervisor,
  route: RouteDefinition,
  { task, seed, moves }: { task: Task; seed: number; moves: Move[] },
): Promise<Result> {
  let reward: number | null = null;
  const open: Task['open'] = async () => {
    const scene = await task.open(seed);
    return {
      ...scene,
      async check(ending, page) {
        const status = await statusOf(page);
        if (status.kind === 'ended') reward = status.reward;
        return scene.check(ending, page);
      },
    };
  };
  const job = {
    key: { task: task.id, seed, repeat: 1, route: route.name, model: 'script' },
    task: { ...task, open },
    player: routePlayer(route),
    model: scriptedModel(moves),
    settings: {
      ...PAGE,
      routes: [route.name],
      models: ['script'],
      seeds: 1,
      repeats: 1,
      scope: 'viewport' as const,
    },
  };
  const { episode } = await playEpisode(job, browser, new AbortController().signal);
  if (episode.outcome === 'error') throw new Error(`${task.id} broke: ${episode.detail}`);
  return { goal: episode.goal, reward, steps: episode.steps };
}
