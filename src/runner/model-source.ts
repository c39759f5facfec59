import type { CallLimiter } from '../models/spending/call-limiter.js';
import type { Connection } from '../models/connect.js';
import type { Model } from '../models/model.js';
import { reusingReplies, type ReplyStore } from '../models/replies/reply-store.js';
import type { Plan } from './plan.js';
import type { Player } from './player.js';
import { portionOf } from './shards/shard.js';

/** Where a run's replies come from. Only a real model has a connection, and costs money. */
export interface ModelSource {
  models: Model[];
  connection?: Connection;
  close?(): Promise<void>;
}

/** Where a real run saves its replies and bills: in files here, or with a queue's coordinator. */
export interface Bookkeeping {
  replies: ReplyStore;
  ledger?: string;
  limiter?: CallLimiter;
}

/** `keyless` is for a process that will make no call itself. */
export async function openModelSource(
  { info, tasks }: Plan,
  bookkeeping: Bookkeeping,
  keyless?: boolean,
): Promise<ModelSource> {
  const { replay, match, baseUrl, budget, prices, timeout, rateLimit } = info.source ?? {};
  if (replay !== undefined) {
    const { replayModels } = await import('../models/replies/replay.js');
    return { models: replayModels(replay, match) };
  }
  if (info.kind === 'mock') {
    const { startMock } = await import('../mock/start.js');
    const [mock, { mockModel }] = await Promise.all([startMock(tasks), import('../models/mock-model.js')]);
    return { models: [mockModel(mock.baseUrl)], close: () => mock.stop() };
  }
  const { connectModels } = await import('../models/connect.js');
  const connection = connectModels({
    baseUrl,
    budget,
    prices,
    models: info.settings.models,
    textModel: info.settings.textModel,
    maxOutput: info.settings.maxOutput,
    timeoutMs: timeout && timeout * 1000,
    concurrency: info.workers,
    rateLimit,
    portion: portionOf(info),
    ledger: bookkeeping.ledger,
    limiter: bookkeeping.limiter,
    dryRun: keyless,
  });
  return { models: connection.models.map((model) => reusingReplies(model, bookkeeping.replies)), connection };
}

/** Tries a real model with each kind of call that these players make. */
export async function probe(
  { connection }: ModelSource,
  players: Player[],
  signal: AbortSignal,
): Promise<void> {
  const text = players.some(({ sends }) => sends.textOnly);
  await connection?.probe({ text, image: players.some(({ sends }) => sends.images) }, signal);
}
