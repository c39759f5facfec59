import { setMaxListeners } from 'node:events';
import { ModelError } from '../../models/model.js';
import { BrowserKeeper } from '../../runner/browser-keeper.js';
import type { EpisodeJob } from '../../runner/episode.js';
import { estimate } from '../../runner/estimate.js';
import { Journal } from '../../runner/journal.js';
import { jobsOf, type Plan } from '../../runner/plan.js';
import { playAll } from '../../runner/pool.js';
import { interruption } from '../interrupt.js';
import type { RunFlags } from '../run.js';
import { isOwnSuite } from '../suite-flags.js';
import { describeEstimates, describePlan } from './plan-text.js';
import { startProgress } from './progress.js';
import type { Source } from './source.js';

/** The part of `run` that needs a browser. Returns why it stopped early, if it did. */
export async function playPlan(
  plan: Plan,
  source: Source,
  folder: string,
  flags: RunFlags,
): Promise<string | undefined> {
  const { info } = plan;
  const browser = new BrowserKeeper(flags);
  const journal = new Journal(folder);
  try {
    const version = (await browser.get()).version();
    const signal = interruption();
    setMaxListeners(0, signal);
    signal.addEventListener('abort', () => void browser.close());
    if (!flags.dryRun) journal.begin({ ...info, versions: { ...info.versions, browser: version } });
    const jobs = journal.unscored(jobsOf(plan, source.models));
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
    return await playAll(pool).finally(progress.stop);
  } finally {
    await browser.close();
    journal.close();
  }
}

/** Shows the plan, and finds what would waste money before any is spent: a check that cannot fail, a model that cannot play. */
async function preflight(
  { info, players }: Plan,
  jobs: EpisodeJob[],
  { connection }: Source,
  browser: BrowserKeeper,
  { dryRun, json }: RunFlags,
  signal: AbortSignal,
): Promise<void> {
  // On a dry run the plan is the result.
  const say = dryRun && !json ? console.log : console.error;
  say(describePlan(info, jobs.length));
  if (isOwnSuite(info.source?.suite)) {
    const { refuseIdleChecks } = await import('../../tasks/files/idle.js');
    await refuseIdleChecks([...new Set(jobs.map(({ task }) => task))], browser, info.settings);
  }
  const estimates = dryRun || connection ? await estimate(jobs, browser) : [];
  if (estimates.length > 0) say(describeEstimates(estimates));
  if (dryRun && json) console.log(JSON.stringify({ ...info, estimates }, null, 2));
  if (!connection || dryRun || jobs.length === 0) return;
  say('Probing each model...');
  const text = players.some(({ sends }) => sends.textOnly);
  await connection.probe({ text, image: players.some(({ sends }) => sends.images) }, signal);
}
