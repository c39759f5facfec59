import type { CallLimiter } from '../models/spending/call-limiter.js';
import type { Connection } from '../models/connect.js';
import type { Needs } from '../models/client/probe.js';
import type { Model } from '../models/model.js';
import { reusingReplies, type ReplyStore } from '../models/replies/reply-store.js';
import { UsageError } from '../base/errors.js';
import { groupBy } from '../base/values.js';
import { isPointing } from '../actions/target-syntax.js';
import { readRunInfo } from '../records/folder.js';
import type { RunInfo } from '../records/run.js';
import { optionsOf } from '../routes/options.js';
import type { Plan } from './plan.js';
import type { Player } from './player.js';
import { portionOf } from './shards/shard.js';

/** Where a run's replies come from. Only a real model has a connection, and costs money. */
export interface ModelSource {
  models: Model[];
  connection?: Connection;
  /** What `run.json` is to record of the models. */
  served?: RunInfo['served'];
  close?(): Promise<void>;
}

/** Where a real run saves its replies and bills: in files here, or with a queue's coordinator. */
export interface Bookkeeping {
  replies: ReplyStore;
  ledger?: string;
  limiter?: CallLimiter;
}

export interface SourceOptions {
  /** For a process that will make no call itself. */
  keyless?: boolean;
  headers?: Record<string, string>;
  /** The record of the run that this process continues or joins. */
  earlier?: RunInfo;
}

export async function openModelSource(
  { info, tasks }: Plan,
  bookkeeping: Bookkeeping,
  { keyless, headers, earlier }: SourceOptions = {},
): Promise<ModelSource> {
  const { replay, match, baseUrl, budget, prices, timeout, rateLimit } = info.source ?? {};
  if (replay !== undefined) {
    const { replayModels } = await import('../models/replies/replay.js');
    return { models: replayModels(replay, match), served: readRunInfo(replay).served };
  }
  if (info.kind === 'mock') {
    const { startMock } = await import('../mock/start.js');
    const [mock, { mockModel }] = await Promise.all([
      startMock(tasks),
      import('../models/mock-model.js'),
      // Playwright is needed next, and can load while the mock's thread starts.
      import('./browser-supervisor.js'),
    ]);
    return { models: [mockModel(mock.baseUrl)], close: () => mock.stop() };
  }
  const { models, textModel, maxOutput, api, effort, params, headerNames } = info.settings;
  if (headerNames && !headers)
    throw new UsageError(
      `The run sends ${headerNames.join(' and ')}, and a header's value is never stored; give --header again.`,
    );
  const { connectModels } = await import('../models/connect.js');
  const connection = connectModels({
    baseUrl,
    budget,
    prices,
    models,
    textModel,
    maxOutput,
    api,
    effort,
    params,
    headers,
    earlier: earlier?.served,
    timeoutMs: timeout && timeout * 1000,
    concurrency: info.workers,
    rateLimit,
    portion: portionOf(info),
    ledger: bookkeeping.ledger,
    limiter: bookkeeping.limiter,
    dryRun: keyless,
  });
  return {
    models: connection.models.map((model) => reusingReplies(model, bookkeeping.replies)),
    connection,
    served: connection.served,
  };
}

const kindsSent = (players: Player[]): Needs => ({
  text: players.some(({ sends }) => sends.textOnly),
  image: players.some(({ sends }) => sends.images),
});

/** A model may refuse tools or a variant's effort. Without this, the other routes would be paid for before that showed. */
async function probeExtras(connection: Connection, players: Player[], signal: AbortSignal): Promise<void> {
  const extrasOf = (player: Player): NonNullable<Needs['extras']> => ({
    effort: player.route && optionsOf(player.route).effort,
    tools: player.tools?.(connection.models[0]!),
  });
  const groups = groupBy(players, (player) => {
    const { effort, tools } = extrasOf(player);
    return `${effort} ${tools !== undefined}`;
  });
  for (const group of groups.values()) {
    const extras = extrasOf(group[0]!);
    if (extras.effort ?? extras.tools) await connection.probe({ ...kindsSent(group), extras }, signal);
  }
}

/**
 * Tries a real model with each kind of call that these players make. If a route depends on it, it also asks how the
 * model writes a point. All episodes of a run must read points in one way, so `coordinates` says what to do with that:
 * a new run may `adopt` the answer, a shard or worker can only `check` it, and a run under way must `keep` its own.
 */
export async function probe(
  { connection }: ModelSource,
  players: Player[],
  signal: AbortSignal,
  coordinates: 'adopt' | 'check' | 'keep',
): Promise<void> {
  if (!connection) return;
  const usesPoints = players.some(
    ({ route }) => route && isPointing(route.syntax) && !optionsOf(route).coordinates,
  );
  const before = connection.served;
  await connection.probe({ ...kindsSent(players), points: coordinates !== 'keep' && usesPoints }, signal);
  await probeExtras(connection, players, signal);
  for (const [model, found] of Object.entries(connection.served))
    if (coordinates === 'check' && found.coordinates !== before[model]!.coordinates)
      throw new UsageError(
        `${model} located two dots in ${found.coordinates}, but this run reads its points as ${before[model]!.coordinates}; play a variant with coordinates: '${found.coordinates}' in place of each route that takes points.`,
      );
}
