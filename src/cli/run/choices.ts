import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { builtInTasks } from '../../../benchmarks/tasks/index.js';
import { unknownName, UsageError } from '../../errors.js';
import { FILES, readJournal, readRunInfo } from '../../records/folder.js';
import type { RunInfo } from '../../records/run.js';
import { selectRoutes } from '../../routes/index.js';
import { makePlan, type Plan } from '../../runner/plan.js';
import { routePlayer } from '../../runner/player.js';
import { refuseChanges } from '../../runner/resume.js';
import { selectTasks } from '../../tasks/select.js';
import type { RunFlags } from '../run.js';

const DEFAULT_MODEL = 'zhipu:glm-4v-plus';
const MOST_EPISODES = 1_000_000;
const ONLY_FOR_REAL = {
  textModel: '--text-model',
  baseUrl: '--base-url',
  budget: '--budget',
  prices: '--prices',
};

/** The flags that would start this run again. */
function flagsOf({ kind, settings, tasks, volume, margin, workers, source }: RunInfo): Partial<RunFlags> {
  const { routes, models, ...rest } = settings;
  const model = kind === 'mock' ? undefined : models;
  return {
    ...rest,
    ...source,
    route: routes,
    task: tasks.map(({ id }) => id),
    model,
    volume,
    margin,
    workers,
  };
}

function readRecording(folder: string, models: string[] = []): Partial<RunFlags> {
  const info = readRunInfo(folder);
  if (info.kind === 'mock')
    throw new UsageError(`${folder} is a mock run, and only a real model's can be replayed.`);
  const absent = models.find((model) => !info.settings.models.includes(model));
  if (absent) throw unknownName('recorded model', absent, info.settings.models);
  return flagsOf({ ...info, source: undefined });
}

/** The run that the flags ask for. What was typed outranks a resumed or replayed run, which outranks the defaults. */
export function choosePlan(defaults: RunFlags, typed: Partial<RunFlags>): Plan {
  const resumed = typed.resume === undefined ? undefined : readRunInfo(typed.resume);
  const recording = typed.replay === undefined ? undefined : readRecording(typed.replay, typed.model);
  const flags = { ...defaults, ...recording, ...(resumed && flagsOf(resumed)), ...typed };
  const models = flags.model ?? (flags.real ? [DEFAULT_MODEL] : undefined);
  for (const [name, flag] of Object.entries(ONLY_FOR_REAL))
    if (!models && name in typed) throw new UsageError(`${flag} is for a real model; add --real or --model.`);

  const routes = selectRoutes(flags.route ?? ['all']);
  const tasks = flags.task ? selectTasks(builtInTasks, flags.task) : builtInTasks;
  const { textModel, seeds, repeats, maxSteps, scope, viewport, locale, volume, margin, workers } = flags;
  const episodes = tasks.length * routes.length * seeds * repeats * (models?.length ?? 1);
  if (episodes > MOST_EPISODES)
    throw new UsageError(
      `That is ${episodes} episodes, and a run holds ${MOST_EPISODES}; lower --seeds or --repeats.`,
    );
  const [prices, replay] = [flags.prices, flags.replay].map((path) => path && resolve(path));
  const plan = makePlan(tasks, routes.map(routePlayer), {
    kind: replay ? 'replay' : models ? 'real' : 'mock',
    settings: {
      routes: routes.map(({ name }) => name),
      models: [...new Set(models ?? ['mock'])],
      ...{ textModel, seeds, repeats, maxSteps, scope, viewport, locale },
    },
    ...{ volume, margin, workers },
    source: models && { baseUrl: flags.baseUrl, budget: flags.budget, prices, replay },
  });
  if (!resumed) return plan;
  refuseChanges(resumed, plan.info);
  return { ...plan, info: { ...plan.info, startedAt: resumed.startedAt, settings: resumed.settings } };
}

/** Where the run goes. It never overwrites another run, or a file of the user's that has one of our names. */
export function chooseFolder({ out, resume }: RunFlags, { startedAt }: RunInfo): string {
  if (resume !== undefined) {
    if (out === undefined || resolve(out) === resolve(resume)) return resume;
    throw new UsageError('A resumed run stays in its own folder; leave out --out.');
  }
  const folder = out ?? join('results', 'runs', startedAt.replace(/[:.]/g, '-').replace('Z', ''));
  if (readJournal(folder).length > 0)
    throw new UsageError(`${folder} already holds a run; choose another --out, or finish it with --resume.`);
  const theirs = [FILES.info, 'summary.csv', 'summary.md', 'episodes.csv', 'report.html', 'traces'].find(
    (name) => existsSync(join(folder, name)),
  );
  if (theirs && !existsSync(join(folder, FILES.journal)))
    throw new UsageError(`${join(folder, theirs)} would be overwritten; choose another --out.`);
  return folder;
}
