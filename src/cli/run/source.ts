import { join } from 'node:path';
import type { Connection } from '../../models/connect.js';
import type { Model } from '../../models/model.js';
import { FILES } from '../../records/files.js';
import { keepingReplies } from '../../runner/kept-replies.js';
import type { Plan } from '../../runner/plan.js';

/** Where a run's replies come from. Only a real model has a connection, and costs money. */
export interface Source {
  models: Model[];
  connection?: Connection;
  close?(): Promise<void>;
}

export async function openSource({ info, tasks }: Plan, folder: string, dryRun?: boolean): Promise<Source> {
  const { replay, baseUrl, budget, prices, timeout } = info.source ?? {};
  if (replay !== undefined) {
    const { replayModels } = await import('../../models/replay.js');
    return { models: replayModels(replay) };
  }
  if (info.kind === 'mock') {
    const { startMock } = await import('../../mock/start.js');
    const [mock, { mockModel }] = await Promise.all([startMock(tasks), import('../../models/mock-model.js')]);
    return { models: [mockModel(mock.baseUrl)], close: () => mock.stop() };
  }
  const { connectModels } = await import('../../models/connect.js');
  const connection = connectModels({
    baseUrl,
    budget,
    prices,
    models: info.settings.models,
    textModel: info.settings.textModel,
    maxOutput: info.settings.maxOutput,
    timeoutMs: timeout && timeout * 1000,
    concurrency: info.workers,
    ledger: join(folder, FILES.spending),
    dryRun,
  });
  return { models: keepingReplies(connection.models, join(folder, FILES.replies)), connection };
}
