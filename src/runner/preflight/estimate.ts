// Forecasts a run's tokens and cost by rendering each route's first prompt on the tasks' real pages.
import { sum } from '../../base/values.js';
import { observe, takeView } from '../../agent/observe.js';
import { MAX_CONVERSATION_TOKENS } from '../../agent/chat-session.js';
import { renderSetUp, renderStep } from '../../agent/prompt.js';
import type { Size } from '../../base/geometry.js';
import { measuresOf } from '../../models/client/measures.js';
import type { Model } from '../../models/model.js';
import type { Money, Usage } from '../../records/episode.js';
import type { Settings } from '../../records/run.js';
import { optionsOf } from '../../routes/options.js';
import type { RouteDefinition } from '../../routes/route.js';
import { goalOf, type Task } from '../../tasks/task.js';
import { forEachJob } from '../backends.js';
import type { BrowserSupervisor } from '../browser-supervisor.js';
import type { EpisodeJob } from '../episode.js';
import { visit } from '../../runtime/visit.js';

/** Tokens of a two-line reply, and of the history and note that later steps carry. */
const REPLY_TOKENS = 50;
const HISTORY_TOKENS = 80;
/** Most providers cache no prompt that is shorter. */
const LEAST_CACHED_TOKENS = 1024;
/** Pages opened to size the prompts. Jobs come in the shuffled order, so the first ones are a fair sample. */
const MOST_PAGES = 40;
const PAGES_AT_ONCE = 4;

export interface Forecast {
  tokens: number;
  cost: Money | null;
}

export interface Estimate {
  model: string;
  route: string;
  episodes: number;
  /** The mean tokens of a first page as this route shows it, with its image and without the instructions. */
  observationTokens: number;
  /** With every episode taking a third of its step limit, and all of it. */
  likely: Forecast;
  atLimit: Forecast;
}

type FirstPrompt = { text: string; observation: string; image?: Size };

/** Each route's real first prompt on one task. */
async function firstPrompts(
  task: Task,
  routes: RouteDefinition[],
  settings: Settings,
  browser: BrowserSupervisor,
): Promise<FirstPrompt[]> {
  const scene = await task.open(1);
  try {
    return await visit(browser, scene, settings, async (driver) => {
      const goal = await goalOf(scene, driver.page);
      const samples: FirstPrompt[] = [];
      for (const route of routes) {
        const view = await takeView(driver, route, { scope: settings.scope, model: measuresOf('mock') });
        const { text, image } = await observe(route.create(), view);
        const { instructions, tools } = renderSetUp(route);
        samples.push({
          text: `${instructions}${JSON.stringify(tools) ?? ''}\n${renderStep(goal, [], undefined, text)}`,
          observation: text,
          image,
        });
      }
      return samples;
    });
  } finally {
    await scene.close();
  }
}

/** The input of each call of an episode, if every page is like the first. */
function inputsOfCalls(
  route: RouteDefinition,
  sizes: { prompt: number; page: number; hasImage: boolean },
  calls: number,
): Pick<Usage, 'input' | 'cached' | 'cacheWrites'>[] {
  const { memory, maxImages } = optionsOf(route);
  const first = sizes.prompt + HISTORY_TOKENS;
  if (memory === 'note') return [{ input: first, cached: 0 }];
  const growth = sizes.page + REPLY_TOKENS + HISTORY_TOKENS / 2;
  const fitting = Math.max(0, Math.floor((MAX_CONVERSATION_TOKENS - first) / growth) + 1) + 1;
  const turnsToRestart = Math.min(fitting, sizes.hasImage ? maxImages : Infinity);
  const cacheable = (tokens: number): number => (tokens < LEAST_CACHED_TOKENS ? 0 : tokens);
  return Array.from({ length: calls }, (_, call) => {
    const turn = call % turnsToRestart;
    const input = first + turn * growth;
    const cached = turn === 0 ? 0 : cacheable(input - growth);
    return { input, cached, cacheWrites: cacheable(input) - cached };
  });
}

/** For `steps` model calls in all, over `episodes` episodes. */
export function forecast(
  model: Model,
  route: RouteDefinition,
  samples: FirstPrompt[],
  { steps, episodes }: { steps: number; episodes: number },
): Forecast {
  const mean = (part: 'text' | 'observation'): number =>
    Math.round(sum(samples, (sample) => model.estimate(sample[part], sample.image)) / samples.length);
  const hasImage = samples.some(({ image }) => image);
  const sizes = { prompt: mean('text'), page: mean('observation'), hasImage };
  const usages = inputsOfCalls(route, sizes, Math.round(steps / episodes) || 1).map((input): Usage => ({
    ...input,
    output: REPLY_TOKENS,
    reasoning: 0,
    estimated: true,
  }));
  // Each call is priced, not their sum: some prices rise with the length of a request.
  const prices = usages.map((usage) => model.price(usage, { image: hasImage }));
  const times = steps / usages.length;
  const [price = null] = prices;
  return {
    tokens: Math.round(times * sum(usages, ({ input, output }) => input + output)),
    cost: price && { ...price, amount: times * sum(prices, (each) => each?.amount ?? 0) },
  };
}

/** What some episodes would cost, for each model and route. No model is called. */
export async function estimate(
  jobs: EpisodeJob[],
  browser: BrowserSupervisor,
  workers = PAGES_AT_ONCE,
): Promise<Estimate[]> {
  const distinct = <K extends keyof EpisodeJob>(field: K): EpisodeJob[K][] => [
    ...new Set(jobs.map((job) => job[field])),
  ];
  const [tasks, [settings]] = [distinct('task'), distinct('settings')];
  const routes = distinct('player').flatMap(({ route }) => route ?? []);
  if (!settings || routes.length === 0) return [];
  const samples: FirstPrompt[][] = [];
  const errors: unknown[] = [];
  const pages = tasks.slice(0, MOST_PAGES).map((task) => ({ task }));
  // An error waits until the other pages have been closed.
  await forEachJob(pages, Math.min(workers, PAGES_AT_ONCE), async ({ task }) => {
    try {
      if (errors.length === 0) samples.push(await firstPrompts(task, routes, settings, browser));
    } catch (error) {
      errors.push(error);
    }
  });
  if (errors.length > 0) throw errors[0];

  return distinct('model').flatMap((model) =>
    routes.map((route, index) => {
      const own = jobs.filter((job) => job.model === model && job.player.route === route);
      const limit = sum(own, ({ task }) => settings.maxSteps ?? task.maxSteps);
      const prompts = samples.flatMap((ofTask) => ofTask[index] ?? []);
      return {
        model: model.name,
        route: route.name,
        episodes: own.length,
        observationTokens: Math.round(
          sum(prompts, ({ observation, image }) => model.estimate(observation, image)) / prompts.length,
        ),
        likely: forecast(model, route, prompts, {
          steps: Math.max(own.length, limit / 3),
          episodes: own.length,
        }),
        atLimit: forecast(model, route, prompts, { steps: limit, episodes: own.length }),
      };
    }),
  );
}
