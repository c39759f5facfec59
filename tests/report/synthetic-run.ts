import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Episode, EpisodeKey } from '../../src/records/episode.js';
import { FILES, TRACE_FILE } from '../../src/records/files.js';
import { FORMAT, plannedEpisodes, type Run, type RunInfo, type TaskInfo } from '../../src/records/run.js';
import type { Trace } from '../../src/records/trace.js';

/** Numbers from 0 to 1, the same for the same seed. */
export function seededRandom(seed: number): () => number {
  let state = seed;
  return () => {
    let mixed = (state = (state + 0x9e3779b9) | 0);
    mixed = Math.imul(mixed ^ (mixed >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  };
}

export interface Recipe {
  /** Sets the luck of the episodes. Runs that differ only in it are reruns of one suite. */
  seed?: number;
  kind?: RunInfo['kind'];
  tasks?: number;
  seeds?: number;
  repeats?: number;
  routes?: string[];
  models?: string[];
  /** Further facts for `run.json`, such as a shard or a user's routes. A variant plays like its base. */
  info?: Partial<RunInfo>;
  /** The shares of episodes that end in an error, and that never end. */
  errors?: number;
  missing?: number;
  /** An episode's chance of passing; `index` is its task's. */
  chance?: (key: EpisodeKey, index: number, task: TaskInfo) => number;
  /** Changes an episode after it is made. */
  edit?: (episode: Episode, index: number) => Partial<Episode> | undefined;
}

const CATEGORIES = ['dom', 'canvas', 'icons', 'frames', 'dynamic', 'traps', 'pixels-lose'];
export const EIGHT = ['text', 'vision', 'hybrid', 'both', 'pixels', 'assisted', 'anchors', 'selectors'];

const VARIANTS = {
  'hybrid-without-the-repeat-trigger-640px': 'hybrid',
  'hybrid-without-the-repeat-trigger-960px': 'hybrid',
  'vision-jpeg-quality-40': 'vision',
  'vision-640': 'vision',
  'text-whole-page-with-a-history-of-twelve-steps': 'text',
  'pixels-half-size': 'pixels',
  outline: undefined,
};

/** The eight built-in routes and seven of a user's own. */
export const FIFTEEN: Recipe = {
  routes: [...EIGHT, ...Object.keys(VARIANTS)],
  info: {
    ownRoutes: Object.fromEntries(
      Object.entries(VARIANTS).map(([name, base]) => [name, { base, fingerprint: 'a' }]),
    ),
  },
};

const TEXT_ROUTES = ['text', 'anchors', 'selectors'];

/** Text cannot see drawn things, screenshots lose cut-off text, and a real model slips and has hard tasks. */
function usualChance({ kind, ownRoutes }: RunInfo): NonNullable<Recipe['chance']> {
  return (key, index, { visual, category }) => {
    const route = ownRoutes?.[key.route]?.base ?? key.route;
    const blind = TEXT_ROUTES.includes(route)
      ? visual
      : !['hybrid', 'both'].includes(route) && category === 'pixels-lose';
    if (kind === 'mock') return Number(!blind);
    return blind ? 0.04 : index % 11 === 10 ? 0.4 : 0.95;
  };
}

function makeEpisode(key: EpisodeKey, index: number, info: RunInfo, recipe: Recipe, random: () => number) {
  const task = info.tasks[index]!;
  const mock = info.kind === 'mock';
  const broke = random() < (recipe.errors ?? 0);
  const pass = random() < (recipe.chance ?? usualChance(info))(key, index, task);
  const steps = 2 + (index % 5) + (mock ? 0 : Math.floor(random() * (pass ? 2 : 5)));
  const route = info.ownRoutes?.[key.route]?.base ?? key.route;
  const looks = route === 'hybrid' && (task.visual || (!mock && random() < 0.1));
  const seesAlways = !TEXT_ROUTES.includes(route) && route !== 'hybrid';
  const images = seesAlways ? steps : Number(looks);
  const text = seesAlways && route !== 'both' ? 20 : 180 + 40 * (index % 9);
  const observation = steps * text + images * 1334;
  const [input, output] = [observation + steps * 520, steps * 24];
  const time = (typical: number) => Math.round(steps * typical * (0.6 + random() ** 3 * 1.6));
  const failure = task.visual ? 'gave-up' : index % 2 ? 'wrong-answer' : 'step-limit';
  const episode: Episode = {
    ...key,
    outcome: broke ? 'error' : pass ? 'pass' : 'fail',
    reason: broke ? 'provider' : pass ? undefined : failure,
    detail: broke ? 'The provider answered 429.' : pass ? 'The answer is right.' : 'Expected "maple-4821".',
    goal: `Open order ${1000 + index * 7 + key.seed} and report its access code.`,
    answer: pass && !broke ? 'maple-4821' : undefined,
    steps,
    images,
    tokens: { input, output, cached: 0, reasoning: 0, estimated: mock, observation },
    cost: mock ? null : { amount: (input * 2.5 + output * 10) / 1e6, currency: 'USD' },
    ms: {
      observe: time(images > 0 ? 45 : 6),
      model: time(mock ? 30 : seesAlways ? 2100 : 900),
      act: time(12),
      settle: time(25),
      wait: mock || random() > 0.08 ? 0 : 2000,
    },
    escalations: looks ? [{ step: 2, cause: task.visual ? 'look' : 'no-change' }] : [],
    ...(['pixels', 'assisted'].includes(route) && {
      aims: Array.from({ length: steps - 1 }, (_, before) => {
        const miss = (index + before) % 4 === 0 ? 3 + (index % 40) : 0;
        return { step: before + 1, miss, corrected: miss > 0 && route === 'assisted' };
      }),
    }),
    replies: { bad: 0, repaired: 0, cutOff: 0 },
    promptCut: false,
    answeredBy: [key.model.replace(/^[^:]*:/, '')],
    trace: `traces/${key.task}/${info.settings.models.indexOf(key.model)}-${key.route}-${key.seed}-${key.repeat}`,
  };
  return { ...episode, ...recipe.edit?.(episode, index) };
}

/** A made-up run; by default a real one of 32 tasks on the three headline routes. */
export function syntheticRun(recipe: Recipe = {}): Run {
  const { kind = 'real', seeds = 1, repeats = 1, routes = ['text', 'vision', 'hybrid'] } = recipe;
  const models = recipe.models ?? [kind === 'mock' ? 'mock' : 'openai:sample-model'];
  const tasks = Array.from({ length: recipe.tasks ?? 32 }, (_, index) => {
    const category = CATEGORIES[index % CATEGORIES.length]!;
    const visual = category === 'canvas' || category === 'icons';
    return { id: `${category}-${index + 1}`, category, visual, weight: 1, fingerprint: `f${index}` };
  });
  const viewport = { width: 1280, height: 800 };
  const info: RunInfo = {
    format: FORMAT,
    kind,
    startedAt: '2026-01-01T00:00:00.000Z',
    settings: { routes, models, seeds, repeats, scope: 'viewport', viewport, locale: 'en-US' },
    tasks,
    prompts: Object.fromEntries(routes.map((route) => [route, `p-${route}`])),
    volume: 1000,
    margin: 0.05,
    workers: 2,
    versions: { routebench: '0.1.0' },
    ...recipe.info,
  };
  const random = seededRandom(recipe.seed ?? 1);
  const indexOf = new Map(tasks.map(({ id }, index) => [id, index]));
  const episodes = plannedEpisodes(info)
    .map((key) => makeEpisode(key, indexOf.get(key.task)!, info, recipe, random))
    .filter(() => random() >= (recipe.missing ?? 0));
  return { info, episodes };
}

const IMAGE = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR4nGOYuef/fwAHmgNU/3d6gQAAAABJRU5ErkJggg==',
  'base64',
);

function traceOf(episode: Episode): Trace {
  const { steps, tokens, cost, ms } = episode;
  const part = (total: number) => Math.round(total / steps);
  return {
    instructions: 'You control a web browser. Reply with one action.',
    steps: Array.from({ length: steps }, (_, index) => {
      const escalation = episode.escalations.find(({ step }) => step === index + 1)?.cause;
      const action = index < steps - 1 ? `click(${index + 1})` : `finish("${episode.answer ?? 'unknown'}")`;
      const usage = { ...tokens, input: part(tokens.input), output: part(tokens.output) };
      return {
        prompt: `Goal: ${episode.goal}\n\nPage: /orders\n[1] link "Orders"\n[2] textbox "Search"\n[3] button "Next"`,
        image:
          escalation || episode.images === steps ? { file: 'page.png', width: 1280, height: 800 } : undefined,
        escalation,
        reply: {
          text: `Note: step ${index + 1}\n${action}`,
          cutOff: false,
          answeredBy: episode.answeredBy[0] ?? '',
          usage,
          cost: cost && { ...cost, amount: cost.amount / steps },
          promptCut: episode.promptCut,
        },
        action,
        aim: episode.aims?.find(({ step }) => step === index + 1),
        result: 'Done.',
        ms: {
          observe: part(ms.observe),
          model: part(ms.model),
          act: part(ms.act),
          settle: part(ms.settle),
          wait: part(ms.wait),
        },
      };
    }),
  };
}

/** Writes a run as the runner would, and returns the folder. */
export function writeRun(folder: string, run: Run, { traces = true } = {}): string {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, FILES.info), JSON.stringify(run.info));
  const lines = run.episodes.map((episode) => `${JSON.stringify(episode)}\n`);
  writeFileSync(join(folder, FILES.journal), lines.join(''));
  for (const episode of traces ? run.episodes : []) {
    mkdirSync(join(folder, episode.trace), { recursive: true });
    writeFileSync(join(folder, episode.trace, TRACE_FILE), JSON.stringify(traceOf(episode)));
    if (episode.images > 0) writeFileSync(join(folder, episode.trace, 'page.png'), IMAGE);
  }
  return folder;
}
