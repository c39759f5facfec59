// A worker takes only names and settings from an offer. It builds the plan from its own files and flags, and refuses
// the run, with a UsageError, if that plan differs from the offered one.
import { findConfig } from '../../config/find.js';
import { hasCode, UsageError } from '../../base/errors.js';
import { DEFAULT_MODEL } from '../../models/providers/providers.js';
import { packageVersion } from '../../base/paths.js';
import { parseRecord } from '../../records/folder.js';
import { recordedExtras } from '../../records/request-settings.js';
import { type RunInfo, runInfoSchema } from '../../records/run.js';
import type { Plan } from '../../runner/plan.js';
import { AGENT } from '../../runner/player.js';
import { changesBetween } from '../../runner/folder/resume.js';
import { choosePlan } from '../../runner/choose-plan.js';
import type { RunOptions } from '../../runner/options.js';
import { type SuiteLocation, suiteLocation } from '../../runner/suites.js';
import type { Offer } from './run-registry.js';

type OwnFiles = keyof SuiteLocation | 'config' | 'agent' | 'auth' | 'prices' | 'browser' | 'headed';

export interface WorkerOptions extends Pick<
  RunOptions,
  OwnFiles | 'real' | 'model' | 'baseUrl' | 'params' | 'headers'
> {
  queue: string;
  workers: number;
  once?: boolean;
}

/** The offered run, with every file and address in it replaced by this worker's own. */
export function readOfferedRun(offer: Offer, options: WorkerOptions): RunInfo {
  const version = packageVersion('routebench');
  if (offer.version !== version)
    throw new UsageError(
      `The run uses routebench ${offer.version}, and this worker ${version}; use the same.`,
    );
  const info = parseRecord(runInfoSchema, JSON.stringify(offer.info ?? null), 'The offered run');
  const { kind, settings, source: { timeout, agentTimeout, budget } = {} } = info;
  if (kind === 'replay') throw new UsageError('A replay cannot be queued; use --shard.');

  const allowed = [...(options.model ?? []), ...(options.real ? [DEFAULT_MODEL] : [])];
  const models = kind === 'real' ? [...settings.models, settings.textModel ?? []].flat() : [];
  const notAllowed = models.filter((model) => !allowed.includes(model));
  if (notAllowed.length > 0)
    throw new UsageError(
      `The run calls ${notAllowed.join(' and ')}; to let it use your keys, start the worker with --model ${notAllowed.join(',')}.`,
    );
  if (settings.auth !== undefined && options.auth === undefined)
    throw new UsageError('The run starts signed in; give the worker a login with --auth FILE.');

  const { config, baseUrl, prices, auth, workers } = options;
  return {
    ...info,
    workers,
    // A `--param` could name another model to call with this worker's key, so only the worker's own are used.
    settings: {
      ...settings,
      ...(kind === 'real' && recordedExtras(options)),
      auth: settings.auth === undefined ? undefined : auth,
    },
    source: { timeout, agentTimeout, budget, ...suiteLocation(options), config, baseUrl, prices },
  };
}

export function refuseDifferences(offered: RunInfo, own: RunInfo): void {
  const changes = changesBetween(offered, own);
  if (changes.length > 0)
    throw new UsageError(
      `From the run to this worker, ${changes.join('; ')}. Give both the same files and flags.`,
    );
}

export async function rebuildPlan(offered: RunInfo, { agent, suite, config }: WorkerOptions): Promise<Plan> {
  if (offered.ownRoutes && findConfig(config) === undefined)
    throw new UsageError('The run has routes from a config file; give the worker a copy with --config FILE.');
  const given = offered.settings.routes.includes(AGENT) ? { agent } : {};
  const plan = await choosePlan(given, offered).catch((error: unknown) => {
    if (suite !== undefined || !hasCode(error, 'unknown-name') || error.option !== '--task') throw error;
    throw new UsageError(`The run has tasks that are not built in; give the worker the same --suite.`);
  });
  refuseDifferences(offered, plan.info);
  return plan;
}
