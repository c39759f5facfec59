import { findConfig } from '../../config/find.js';
import { hasCode, UsageError } from '../../base/errors.js';
import { DEFAULT_MODEL } from '../../models/providers/providers.js';
import { packageVersion } from '../../base/paths.js';
import type { Offer } from '../../extensions/distributed/board.js';
import { parseRecord } from '../../records/folder.js';
import { type RunInfo, runInfoSchema } from '../../records/run.js';
import type { Plan } from '../../runner/plan.js';
import { AGENT } from '../../runner/player.js';
import { changesBetween } from '../../runner/resume.js';
import { loadAgent } from '../run.js';
import { choosePlan } from '../../runner/choose-plan.js';
import type { WorkerFlags } from '../worker.js';

/** The offered run, with every file and address in it replaced by this worker's own. */
export function readOffered(offer: Offer, flags: WorkerFlags): RunInfo {
  const version = packageVersion('routebench');
  if (offer.version !== version)
    throw new UsageError(
      `The run uses routebench ${offer.version}, and this worker ${version}; use the same.`,
    );
  const info = parseRecord(runInfoSchema, JSON.stringify(offer.info ?? null), 'The offered run');
  const { kind, settings, source: { timeout, agentTimeout, budget } = {} } = info;
  if (kind === 'replay') throw new UsageError('A replay cannot be queued; use --shard.');

  const allowed = [...(flags.model ?? []), ...(flags.real ? [DEFAULT_MODEL] : [])];
  const models = kind === 'real' ? [...settings.models, settings.textModel ?? []].flat() : [];
  const barred = models.filter((model) => !allowed.includes(model));
  if (barred.length > 0)
    throw new UsageError(
      `The run calls ${barred.join(' and ')}; to let it use your keys, start the worker with --model ${barred.join(',')}.`,
    );
  if (settings.auth !== undefined && flags.auth === undefined)
    throw new UsageError('The run starts signed in; give the worker a login with --auth FILE.');

  const { suite, miniwobDir, config, baseUrl, prices, auth, workers } = flags;
  return {
    ...info,
    workers,
    settings: { ...settings, auth: settings.auth === undefined ? undefined : auth },
    source: { timeout, agentTimeout, budget, suite, miniwobDir, config, baseUrl, prices },
  };
}

export function refuseOtherRun(offered: RunInfo, own: RunInfo): void {
  const changes = changesBetween(offered, own);
  if (changes.length > 0)
    throw new UsageError(
      `From the run to this worker, ${changes.join('; ')}. Give both the same files and flags.`,
    );
}

/** Makes the plan afresh from this machine's files, and refuses it unless it is the run's. */
export async function rebuildPlan(offered: RunInfo, { agent, suite, config }: WorkerFlags): Promise<Plan> {
  if (offered.ownRoutes && findConfig(config) === undefined)
    throw new UsageError('The run has routes from a config file; give the worker a copy with --config FILE.');
  const given = offered.settings.routes.includes(AGENT) ? { agent: await loadAgent(agent) } : {};
  const plan = await choosePlan(given, offered).catch((error: unknown) => {
    if (suite !== undefined || !hasCode(error, 'unknown-name') || error.option !== '--task') throw error;
    throw new UsageError(`The run has tasks that are not built in; give the worker the same --suite.`);
  });
  refuseOtherRun(offered, plan.info);
  return plan;
}
