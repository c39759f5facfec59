import { setMaxListeners } from 'node:events';
import { warmUp } from '../../agent/warm-up.js';
import { ModelError } from '../../models/model.js';
import { type Coordination, Coordinator, withdrawEarlier } from '../../extensions/distributed/coordinator.js';
import { BrowserSupervisor } from '../../runner/browser-supervisor.js';
import type { EpisodeJob } from '../../runner/episode.js';
import { estimate } from '../../runner/estimate.js';
import { Journal } from '../../runner/journal.js';
import { jobsOf, type Plan } from '../../runner/plan.js';
import { playAll } from '../../runner/pool.js';
import { interruption } from '../interrupt.js';
import type { RunFlags } from '../run.js';
import { isOwnSuite } from '../suite-flags.js';
import { describeEstimates, describePlan } from './plan-text.js';
import { say as tell, startProgress } from './progress.js';
import { describeShard } from './shard.js';
import { probe, type Source } from './source.js';

/** What a run on a queue needs besides. `width` is the most episodes that are out at a time. */
export interface Queueing extends Pick<Coordination, 'link' | 'replies'> {
  width: number;
}

/** The part of `run` that needs a browser. Returns why it stopped early, if it did. */
export async function playPlan(
  plan: Plan,
  source: Source,
  folder: string,
  flags: RunFlags,
  queueing?: Queueing,
): Promise<string | undefined> {
  const { info } = plan;
  const browser = new BrowserSupervisor(flags);
  const journal = new Journal(folder);
  try {
    const [launched] = await Promise.all([browser.get(), warmUp(plan.players)]);
    const version = launched.version();
    const signal = interruption();
    setMaxListeners(0, signal);
    signal.addEventListener('abort', () => void browser.close());
    if (!flags.dryRun) journal.begin({ ...info, versions: { ...info.versions, browser: version } });
    // Before any hook runs here, or a worker could act on a back end after its reset.
    if (queueing) await withdrawEarlier(queueing.link, folder);
    const jobs = journal.unscored(jobsOf(plan, source.models));
    // A killed run reset nothing. Backwards, so that each task is left with the seed that it had reached.
    if (flags.resume !== undefined) for (const { task, key } of jobs.toReversed()) task.markDirty?.(key.seed);
    try {
      await preflight(plan, jobs, source, browser, flags, signal);
    } catch (error) {
      if (signal.aborted) return 'Interrupted.';
      if (error instanceof ModelError) return error.message;
      throw error;
    }
    if (flags.dryRun) return undefined;

    const progress = startProgress(jobs.length);
    const live = source.connection !== undefined;
    const pool = { jobs, workers: info.workers, browser, journal, signal, live, onEpisode: progress.add };
    if (!queueing || jobs.length === 0) return await playAll(pool).finally(progress.stop);

    await browser.close();
    const coordinator = new Coordinator({
      ...{ ...queueing, info, folder, signal },
      admission: source.connection?.admission,
      browser: version,
      timeoutMs: flags.workerTimeout * 1000,
      say: tell,
    });
    try {
      await coordinator.start();
      return await playAll({ ...pool, workers: queueing.width, elsewhere: coordinator.play });
    } finally {
      progress.stop();
      await coordinator.close();
    }
  } finally {
    await browser.close();
    journal.close();
  }
}

/** Shows the plan, and finds what would waste money before any is spent: a check that cannot fail, a model that cannot play. */
async function preflight(
  { info, players }: Plan,
  jobs: EpisodeJob[],
  source: Source,
  browser: BrowserSupervisor,
  { dryRun, json, queue }: RunFlags,
  signal: AbortSignal,
): Promise<void> {
  // On a dry run the plan is the result.
  const say = dryRun && !json ? console.log : console.error;
  const { connection } = source;
  say(describePlan({ ...info, shard: undefined }, info.shard ? Infinity : jobs.length));
  if (info.shard) say(describeShard(info, jobs.length));
  if (isOwnSuite(info.source?.suite)) {
    const { refuseIdleChecks } = await import('../../tasks/files/idle.js');
    await refuseIdleChecks([...new Set(jobs.map(({ task }) => task))], browser, info.settings);
  }
  const estimates = dryRun || connection ? await estimate(jobs, browser) : [];
  if (estimates.length > 0) say(describeEstimates(estimates));
  if (dryRun && json) console.log(JSON.stringify({ ...info, estimates }, null, 2));
  // On a queue each worker probes, with its own key.
  if (!connection || dryRun || queue !== undefined || jobs.length === 0) return;
  say('Probing each model...');
  await probe(source, players, signal);
}
