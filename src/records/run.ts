import { z } from 'zod';
import type { Episode, EpisodeKey } from './episode.js';
import { CALLS, MAX_ACTIONS, MEMORIES } from './loop-settings.js';
import { requestSettingsSchema, servedSchema } from './request-settings.js';

export const FORMAT = 1;

const positive = z.number().int().positive();

export const loopSettingsSchema = z
  .object({ actions: positive.max(MAX_ACTIONS), calls: z.enum(CALLS), memory: z.enum(MEMORIES) })
  .partial();

/** Whatever can change a score. A run is resumed only with the same settings. */
const settingsSchema = z.object({
  routes: z.array(z.string()).min(1),
  models: z.array(z.string()).min(1),
  /** The model for steps with no image, when it is another one. */
  textModel: z.string().optional(),
  seeds: positive,
  repeats: positive,
  /** Overrides each task's own limit. */
  maxSteps: positive.optional(),
  /** Overrides each model's own limit on a reply's tokens. */
  maxOutput: positive.optional(),
  ...requestSettingsSchema.shape,
  ...loopSettingsSchema.shape,
  scope: z.enum(['viewport', 'page']),
  viewport: z.object({ width: positive, height: positive }),
  /** One of Playwright's devices, which sets touch, pixel ratio and user agent. */
  device: z.string().optional(),
  locale: z.string(),
  /** The file of a saved login. */
  auth: z.string().optional(),
});
export type Settings = z.infer<typeof settingsSchema>;

export const taskInfoSchema = z.object({
  id: z.string(),
  category: z.string(),
  /** Whether it needs something that is drawn, not written. */
  visual: z.boolean(),
  /** Its share of the mix, against the other tasks' weights. */
  weight: z.number().positive(),
  /** Changes when its pages, data, goal or check do. */
  fingerprint: z.string(),
});
export type TaskInfo = z.infer<typeof taskInfoSchema>;

const stopSchema = z.object({
  /** Why episodes were left unplayed. Absent if all were played, and some ended in an error. */
  reason: z.string().optional(),
  /** Flags that `--resume` must be given again. Their values are not stored, since they may hold secrets. */
  flagsToRepeat: z.array(z.string()),
  /** If the budget refused a call: the least budget that would have let it through. */
  budgetNeeded: z.object({ amount: z.number(), unit: z.string() }).optional(),
});
export type Stop = z.infer<typeof stopSchema>;

/** The plan and the progress of `--until-decided`. Its numbers count tasks from the start of `order`. */
const sequentialSchema = z.object({
  /** The ids of all the tasks, in the order of play. */
  order: z.array(z.string()),
  /** After how many tasks the results are judged. */
  looks: z.array(positive).min(1),
  /** The last look that was taken, or 0. */
  looked: z.number().int().nonnegative(),
  /** `behind` is the label of the column that it was shown to trail by more than the margin. */
  dropped: z.array(z.object({ route: z.string(), model: z.string(), after: positive, behind: z.string() })),
  /** The label of the cheapest column that the last look showed to be within the margin. */
  withinMargin: z.string().optional(),
  /** Whether the last look ended the run. */
  decided: z.boolean(),
});
export type Sequential = z.infer<typeof sequentialSchema>;

/** `run.json`, written before the first episode. */
export const runInfoSchema = z.object({
  format: z.literal(FORMAT),
  kind: z.enum(['mock', 'real', 'replay']),
  startedAt: z.string(),
  settings: settingsSchema,
  tasks: z.array(taskInfoSchema),
  /** Present when the tasks are a sample: how many it was drawn from, and the `--task` globs that chose those. */
  sample: z.object({ of: positive, globs: z.array(z.string()).optional() }).optional(),
  /** On a mock run, the chosen tasks that have no solution for it, and so need a real model. */
  needModel: z.array(z.string()).optional(),
  /** On a mock run, the chosen routes that it cannot read. They are not in `settings.routes`, and have no episodes. */
  routesNeedModel: z.array(z.string()).optional(),
  /** For each route from a config file: the route that it varies, if any, and a hash of all that defines it. */
  ownRoutes: z
    .record(z.string(), z.object({ base: z.string().optional(), fingerprint: z.string() }))
    .optional(),
  /** Present when the folder holds one part of a run. `index` counts from 1. */
  shard: z
    .object({
      index: positive,
      count: positive,
      /** Groups of tasks that share a back end. A group goes whole to one shard, where its episodes take turns. */
      together: z.array(z.array(z.string())).optional(),
    })
    .optional(),
  sequential: sequentialSchema.optional(),
  /** For each route, a hash of its instructions. */
  prompts: z.record(z.string(), z.string()),
  /** How many episodes to quote a price for. */
  volume: positive,
  /** How far below the best route's success a cheaper one may be, from 0 to 1. */
  margin: z.number().min(0).max(1),
  workers: positive,
  /** Where tasks and replies came from, with the budget, prices and limits, so that `--resume` needs no other flag. */
  source: z
    .object({
      suite: z.string(),
      config: z.string(),
      miniwobDir: z.string(),
      componentbenchDir: z.string(),
      webarenaInfinityDir: z.string(),
      replay: z.string(),
      match: z.enum(['requests', 'targets']),
      baseUrl: z.string(),
      budget: z.string(),
      prices: z.string(),
      timeout: positive,
      /** Calls a minute to each model. */
      rateLimit: z.number().positive(),
      agentTimeout: positive,
    })
    .partial()
    .optional(),
  /** For each real model. A replay has its recording's. */
  served: z.record(z.string(), servedSchema).optional(),
  /** routebench, node, playwright, browser, platform. */
  versions: z.record(z.string(), z.string()),
  /** Added when a run ends unfinished, and dropped when it is resumed. */
  stopped: stopSchema.optional(),
});
export type RunInfo = z.infer<typeof runInfoSchema>;

/** A run as read from its folder. */
export interface Run {
  info: RunInfo;
  /** The latest record of each episode, in planned order. Planned episodes that never ended are absent. */
  episodes: Episode[];
}

/** The parts of a run's record that say which episodes it has. */
export type EpisodePlan = Pick<RunInfo, 'settings' | 'tasks' | 'shard' | 'sequential'>;
type ModelAndRoute = Pick<EpisodeKey, 'model' | 'route'>;

/** When and why `--until-decided` dropped a model on a route, if it did. */
export function droppedAs(
  { sequential }: Pick<RunInfo, 'sequential'>,
  { model, route }: ModelAndRoute,
): Sequential['dropped'][number] | undefined {
  return sequential?.dropped.find((drop) => drop.model === model && drop.route === route);
}

/** A test for the tasks that a model is to play on a route: all of them, unless `--until-decided` has stopped it. */
export function tasksDueTo(info: EpisodePlan, column: ModelAndRoute): (task: string) => boolean {
  const { order = [], decided, looked } = info.sequential ?? {};
  const end = droppedAs(info, column)?.after ?? (decided ? looked : undefined);
  if (end === undefined) return () => true;
  const due = new Set(order.slice(0, end));
  return (task) => due.has(task);
}

/** The record of an `--until-decided` run as if it had stopped after `size` tasks. */
export function upToLook(info: RunInfo, size: number): RunInfo {
  return { ...info, sequential: { ...info.sequential!, looked: size, decided: true } };
}

/**
 * Every episode that a folder is to hold, in the suite's own order. `playOrder` gives the order of play.
 *
 * Shards take turns to get a task's episodes on one seed and repeat, with all routes and models together. Stored
 * shards depend on this assignment, so it must not change.
 */
export function plannedEpisodes(info: EpisodePlan): EpisodeKey[] {
  const { settings, tasks, shard } = info;
  const { index = 1, count = 1, together = [] } = shard ?? {};
  // Groups are assigned from the last shard backwards, since the first shards get the remainder of the other tasks.
  const shardOfGroup = new Map(
    together.flatMap((ids, group) => ids.map((id) => [id, count - (group % count)])),
  );
  const columns = settings.models.flatMap((model) =>
    settings.routes.map((route) => ({ model, route, isDue: tasksDueTo(info, { model, route }) })),
  );
  const keys: EpisodeKey[] = [];
  let turn = 0;
  for (let repeat = 1; repeat <= settings.repeats; repeat++)
    for (let seed = 1; seed <= settings.seeds; seed++)
      for (const { id: task } of tasks)
        if ((shardOfGroup.get(task) ?? (turn++ % count) + 1) === index)
          for (const { model, route, isDue } of columns)
            if (isDue(task)) keys.push({ task, seed, repeat, route, model });
  return keys;
}

/** "shard 2 of 4" for a folder that holds only part of a run, and null for a whole one. */
export function shardLabel({ shard }: Pick<RunInfo, 'shard'>): string | null {
  return shard && shard.count > 1 ? `shard ${shard.index} of ${shard.count}` : null;
}
