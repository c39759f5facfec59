import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { EXIT, UsageError } from '../../errors.js';
import { ModelError } from '../../models/model.js';
import { plannedEpisodes } from '../../records/run.js';
import { plain } from '../../report/plain.js';
import { BrowserKeeper } from '../../runner/browser-keeper.js';
import { estimate } from '../../runner/estimate.js';
import { Journal } from '../../runner/journal.js';
import { jobsOf, type Plan } from '../../runner/plan.js';
import { playAll } from '../../runner/pool.js';
import { prepareGate } from '../gate-flags.js';
import { interruption } from '../interrupt.js';
import type { RunFlags } from '../run.js';
import { chooseFolder, choosePlan } from './choices.js';
import { describeEstimates, describePlan, describeSpending } from './plan-text.js';
import { startProgress } from './progress.js';
import { openSource, type Source } from './source.js';

/** The `run` command. `typed` holds only the flags that the user gave. Returns the exit code. */
export async function run(flags: RunFlags, typed: Partial<RunFlags>): Promise<number> {
  const plan = choosePlan(flags, typed);
  const folder = chooseFolder(flags, plan.info);
  const gate = await prepareGate(flags, plan.info.kind);
  const source = await openSource(plan, folder, flags);
  const browser = new BrowserKeeper(flags);
  const journal = new Journal(folder);
  let stopped: string | undefined;
  try {
    if (flags.dryRun) return await dryRun(plan, source, browser, journal, flags);
    stopped = await playPlan(plan, source, browser, journal);
  } finally {
    await Promise.all([browser.close(), source.close?.()]);
    journal.close();
  }

  const [{ writeReports }, { renderTerminal }] = await Promise.all([
    import('../../report/write.js'),
    import('../../report/terminal.js'),
  ]);
  const { run, analysis } = await writeReports(folder);
  const verdict = await gate(run);
  const spent = source.connection?.spent();
  if (flags.json) console.log(JSON.stringify({ folder, ...analysis, spent, gate: verdict.data }, null, 2));
  else console.log([renderTerminal(analysis), verdict.text].filter(Boolean).join('\n\n'));
  if (spent) console.error(describeSpending(spent));
  console.error(`Report: ${plain(join(folder, 'report.html'))}`);

  const errors = run.episodes.filter(({ outcome }) => outcome === 'error');
  const left = plannedEpisodes(run.info).length - run.episodes.length + errors.length;
  if (left === 0) return verdict.exitCode;
  console.error(plain(stopped ?? `The first error: ${errors[0]?.detail}`));
  console.error(`${left} of the episodes have no score; play them with --resume ${plain(folder)}`);
  return verdict.exitCode === EXIT.regression ? EXIT.regression : EXIT.incomplete;
}

async function dryRun(
  plan: Plan,
  { models }: Source,
  browser: BrowserKeeper,
  journal: Journal,
  { json }: RunFlags,
): Promise<number> {
  const jobs = journal.unscored(jobsOf(plan, models));
  const estimates = await estimate(jobs, browser);
  if (json) console.log(JSON.stringify({ ...plan.info, estimates }, null, 2));
  else console.log(`${describePlan(plan.info, jobs.length)}\n${describeEstimates(estimates)}`);
  return EXIT.done;
}

/** Returns why it stopped early, if it did. */
async function playPlan(
  plan: Plan,
  { models, connection }: Source,
  browser: BrowserKeeper,
  journal: Journal,
): Promise<string | undefined> {
  const { info, players } = plan;
  const version = (await browser.get()).version();
  const signal = interruption();
  setMaxListeners(0, signal);
  signal.addEventListener('abort', () => void browser.close());
  journal.begin({ ...info, versions: { ...info.versions, browser: version } });
  const jobs = journal.unscored(jobsOf(plan, models));
  console.error(describePlan(info, jobs.length));

  if (connection && jobs.length > 0)
    try {
      console.error(describeEstimates(await estimate(jobs, browser)));
      const text = players.some(({ sends }) => sends.textOnly);
      await connection.probe({ text, image: players.some(({ sends }) => sends.images) }, signal);
    } catch (error) {
      if (signal.aborted) return 'Interrupted.';
      if (error instanceof ModelError) throw new UsageError(error.message);
      throw error;
    }

  const progress = startProgress(jobs.length);
  try {
    const live = connection !== undefined;
    return await playAll({
      jobs,
      workers: info.workers,
      browser,
      journal,
      signal,
      live,
      onEpisode: (episode) => progress.add(episode),
    });
  } finally {
    progress.stop();
  }
}
