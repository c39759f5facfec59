// A baseline is the part of a run that the gate needs, in a file that is meant to be committed and diffed.
import { statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { readText } from '../../base/files.js';
import { UsageError } from '../../base/errors.js';
import { episodeSchema, keyOf } from '../../records/episode.js';
import { FILES } from '../../records/files.js';
import { parseRecord, readRun } from '../../records/folder.js';
import { servedSchema } from '../../records/request-settings.js';
import { shardLabel, plannedEpisodes, type Run, type RunInfo, runInfoSchema } from '../../records/run.js';
import { isScored } from '../analysis/columns.js';
import { tokensOf, totalMs } from '../analysis/figures.js';

const baselineEpisodeSchema = episodeSchema
  .pick({ task: true, route: true, model: true, seed: true, repeat: true })
  .extend({
    outcome: episodeSchema.shape.outcome,
    steps: episodeSchema.shape.steps,
    tokens: z.number().nonnegative(),
    cost: episodeSchema.shape.cost,
    ms: z.number().nonnegative().optional(),
  });
export type BaselineEpisode = z.infer<typeof baselineEpisodeSchema>;

const baselineSchema = runInfoSchema
  .pick({
    format: true,
    kind: true,
    settings: true,
    prompts: true,
    tasks: true,
    ownRoutes: true,
    routesNeedModel: true,
  })
  .extend({
    answeredBy: z.array(z.string()),
    hosts: z.array(z.string()).optional(),
    served: z.record(z.string(), servedSchema.pick({ api: true, coordinates: true })).optional(),
    tokensEstimated: z.boolean(),
    /** What a replay matched, if not whole requests. */
    match: z.string().optional(),
    episodes: z.array(baselineEpisodeSchema),
  });

/** What the gate needs of a run, on either side of a comparison. */
export type Baseline = z.infer<typeof baselineSchema>;

/** Unlike `localeCompare`, the same on every machine. */
function sortedBy<T>(items: readonly T[], key: (item: T) => string): T[] {
  return items.toSorted((a, b) => Number(key(a) > key(b)) - Number(key(a) < key(b)));
}

const inKeyOrder = <T>(record: Record<string, T>): Record<string, T> =>
  Object.fromEntries(sortedBy(Object.entries(record), ([key]) => key));

/** Where such a run stops depends on its results, so its figures are no fair side of a comparison. */
export function refuseSequential({ sequential }: RunInfo): void {
  if (sequential)
    throw new UsageError(
      'A run with --until-decided is no baseline, and is not compared with one; use --sample N.',
    );
}

export function baselineOf({ info, episodes }: Run): Baseline {
  // One shard could pass while the losses lie in another.
  const part = shardLabel(info);
  if (part)
    throw new UsageError(
      `The gate needs a whole run, not ${part}; join the shards with "routebench merge", and give it that folder.`,
    );
  refuseSequential(info);
  const { format, kind, settings, prompts, tasks, ownRoutes = {}, routesNeedModel = [] } = info;
  const hosts = [...new Set(episodes.flatMap(({ hosts = [] }) => hosts))].sort();
  const served = Object.entries(info.served ?? {}).map(
    ([model, { api, coordinates }]) => [model, { api, coordinates }] as const,
  );
  return {
    format,
    kind,
    match: info.source?.match,
    settings,
    prompts: inKeyOrder(prompts),
    ...(Object.keys(ownRoutes).length > 0 && { ownRoutes: inKeyOrder(ownRoutes) }),
    ...(routesNeedModel.length > 0 && { routesNeedModel }),
    answeredBy: kind === 'mock' ? [] : [...new Set(episodes.flatMap(({ answeredBy }) => answeredBy))].sort(),
    ...(hosts.length > 0 && { hosts }),
    ...(served.length > 0 && { served: inKeyOrder(Object.fromEntries(served)) }),
    tokensEstimated: episodes.some(({ tokens }) => tokens.estimated),
    tasks: sortedBy(tasks, ({ id }) => id),
    episodes: sortedBy(episodes, ({ task }) => task).map((episode) => {
      const { task, route, model, seed, repeat, outcome, steps, cost } = episode;
      return {
        task,
        route,
        model,
        seed,
        repeat,
        outcome,
        steps,
        tokens: tokensOf(episode),
        cost: cost && { amount: Number(cost.amount.toPrecision(6)), currency: cost.currency },
        ms: Math.round(totalMs(episode, kind)),
      };
    }),
  };
}

function plannedCount({ tasks, settings }: Baseline): number {
  return tasks.length * settings.seeds * settings.repeats * settings.routes.length * settings.models.length;
}

/** How many planned episodes have no score. */
export function unscored(baseline: Baseline): number {
  return plannedCount(baseline) - baseline.episodes.filter(isScored).length;
}

/** JSON with a line for each task and each episode. A mock's times would change every line, so they are kept only on request. */
export function baselineText(baseline: Baseline, keepTimes: boolean): string {
  const { tasks, episodes, ...head } = baseline;
  const kept = keepTimes || head.kind !== 'mock' ? episodes : episodes.map((e) => ({ ...e, ms: undefined }));
  const lines = (items: object[]): string =>
    `[\n${items.map((i) => `    ${JSON.stringify(i)}`).join(',\n')}\n  ]`;
  const fields = [
    ...Object.entries(head)
      .filter(([, value]) => value !== undefined)
      .map(([name, value]) => `"${name}": ${JSON.stringify(value)}`),
    `"tasks": ${lines(tasks)}`,
    `"episodes": ${lines(kept)}`,
  ];
  return `{\n  ${fields.join(',\n  ')}\n}\n`;
}

/** The kind of run in a baseline file, even if an episode's line is missing. Undefined for any other file. */
export function savedKind(path: string): Baseline['kind'] | undefined {
  const text = readText(path);
  try {
    return parseRecord(baselineSchema, text, path).kind;
  } catch {
    return undefined;
  }
}

/** Reads a baseline file or a run folder. */
export function readBaseline(path: string): Baseline {
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return baselineOf(readRun(path));
  if ([FILES.info, FILES.journal].some((name) => name === basename(path)))
    throw new UsageError(`${path} is only part of a run; name its folder, ${dirname(path)}.`);
  const baseline = parseRecord(baselineSchema, readText(path), path);
  const { episodes } = baseline;
  const remedy = 'undo the edit or save the baseline again';
  const planned = plannedCount(baseline);
  if (planned !== episodes.length)
    throw new UsageError(`${path} plans ${planned} episodes but holds ${episodes.length}; ${remedy}.`);
  const unseen = new Set(plannedEpisodes(baseline).map(keyOf));
  for (const key of episodes.map(keyOf))
    if (!unseen.delete(key))
      throw new UsageError(`${path} holds ${key} twice or does not plan it; ${remedy}.`);
  return baseline;
}
