// A whole run, from options to reports. It prints nothing: a caller that wants to show progress passes a listener.
//
//   const { reports } = await runBenchmark({ route: ['text', 'hybrid'], task: ['forms'], out: 'runs/first' });
import { setMaxListeners } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { CodedError, isDiskFull, messageOf, UsageError } from '../base/errors.js';
import type { Connection } from '../models/connect.js';
import { ModelError } from '../models/model.js';
import { type FileReplyStore, fileReplyStore, type ReplyStore } from '../models/replies/reply-store.js';
import type { Spent } from '../models/spending/ledger.js';
import type { Episode } from '../records/episode.js';
import { FILES } from '../records/files.js';
import { readJournal, readRunInfo } from '../records/folder.js';
import type { Run, RunInfo } from '../records/run.js';
import type { Analysis } from '../report/analysis/analysis.js';
import { startApps, stopApps } from '../tasks/task.js';
import { choosePlan } from './choose-plan.js';
import type { EpisodeJob } from './episode.js';
import { Journal } from './folder/journal.js';
import { openModelSource, probe, type ModelSource } from './model-source.js';
import type { RunOptions } from './options.js';
import { jobsOf, type Plan } from './plan.js';
import type { PlayElsewhere, Pool } from './pool.js';
import type { Estimate } from './preflight/estimate.js';
import { refuseChanges } from './folder/resume.js';
import { claimFolder } from './folder/lock.js';
import { chooseShard } from './shards/shard.js';
import { isOwnSuite } from './suites.js';

/** What happens in a run, in this order. */
export interface RunListener {
  /** Advice about the options, as a sentence. */
  onNotice?: (sentence: string) => void;
  /** Nothing has been written or spent yet, so throwing here calls the run off. */
  onPlan?: (info: RunInfo) => void | Promise<void>;
  /** The browser is up. `toPlay` is fewer than were planned when the run is resumed. */
  onStart?: (info: RunInfo, toPlay: number) => void;
  onEstimates?: (estimates: Estimate[]) => void;
  onProbe?: () => void;
  onPlayStart?: (toPlay: number) => void;
  onEpisode?: (episode: Episode) => void;
  /** With `untilDecided`: the results so far have been judged, and `info.sequential` has the outcome. */
  onLook?: (info: RunInfo) => void;
  onPlayEnd?: () => void;
}

/** What other machines need in order to play a run's episodes. */
export interface RemoteRun {
  info: RunInfo;
  replies: ReplyStore;
  /** Of a real model. It holds the budget and the rate limit, which all machines share. */
  connection?: Connection;
  browserVersion: string;
  signal: AbortSignal;
}

/** Other machines that play the episodes, such as the workers of a queue. */
export interface Remote {
  /** The most episodes that are out at a time. */
  concurrency: number;
  start(run: RemoteRun): Promise<PlayElsewhere>;
  close(): Promise<void>;
}

export interface BenchmarkOptions extends RunOptions, RunListener {
  /** Stops the run. Finished episodes are kept and reported. */
  signal?: AbortSignal;
  /** Called once the folder is locked, and before any task's hook runs here. It must end whatever a killed run left playing. */
  openRemote?: (folder: string) => Promise<Remote>;
  /** Asked after the estimates, before a real model is called. A no calls the run off, and a new one leaves no folder. */
  confirm?: () => Promise<boolean>;
  /** Flags that the folder does not remember, for the reports of an unfinished run to name. */
  flagsToRepeat?: string[];
}

export interface BenchmarkResult {
  folder: string;
  info: RunInfo;
  /** Why episodes were left unplayed, if any were. */
  stopped?: string;
  /** Of a real model, with probes, retries and earlier attempts at the run. */
  bill?: Spent;
  /** Absent on a dry run. */
  reports?: { run: Run; analysis: Analysis };
}

export async function runBenchmark(options: BenchmarkOptions = {}): Promise<BenchmarkResult> {
  const resumed = options.resume === undefined ? undefined : readRunInfo(options.resume);
  const plan = await planRun(options, resumed);
  await options.onPlan?.(plan.info);

  const claimed = claimFolder(options, plan.info.startedAt);
  const folder = claimed.path;
  let source: ModelSource | undefined;
  let remote: Remote | undefined;
  try {
    const replies = fileReplyStore(join(folder, FILES.replies));
    const keyless = options.dryRun || options.openRemote !== undefined;
    source = await openModelSource(
      plan,
      { replies, ledger: join(folder, FILES.spending) },
      { keyless, headers: options.headers, earlier: resumed },
    );
    // Servers and prices are known only now.
    plan.info.served = source.served;
    if (resumed) refuseChanges(resumed, plan.info);
    if (!options.dryRun) remote = await options.openRemote?.(folder);

    const stopped = await playPlan({ plan, folder, source, replies, remote, options });
    const result = { folder, info: plan.info, stopped, bill: source.connection?.spent() };
    if (options.dryRun) return result;
    const { writeReports } = await import('../report/write.js');
    const stop = {
      reason: stopped,
      flagsToRepeat: options.flagsToRepeat ?? [],
      budgetNeeded: source.connection?.budgetNeeded(),
    };
    const reports = await writeReports(folder, { stop });
    // The traces of a complete run hold every reply.
    if (reports.analysis.complete)
      for (const name of [FILES.replies, FILES.replyImages])
        rmSync(join(folder, name), { force: true, recursive: true });
    return { ...result, info: reports.run.info, reports };
  } catch (error) {
    if (!isDiskFull(error)) throw error;
    throw new CodedError(
      `Cannot write ${folder} (${messageOf(error)}); what was recorded is kept, so make room and finish with --resume ${folder}.`,
      { code: 'write-failed' },
    );
  } finally {
    await Promise.all([remote?.close(), source?.close?.()]).finally(() => claimed.release());
  }
}

/** The plan, with the part of it to play here and how fast. A resumed run keeps its start and its order. */
async function planRun(options: BenchmarkOptions, resumed?: RunInfo): Promise<Plan> {
  const plan = await choosePlan(options, resumed, options.onNotice);
  const { info } = plan;
  if (resumed) refuseChanges(resumed, info);
  const { rateLimit = resumed?.source?.rateLimit } = options;
  if (rateLimit && info.kind !== 'real')
    throw new UsageError('--rate-limit is for a real model; add --real or --model.');
  if (options.openRemote && info.kind === 'replay')
    throw new UsageError('A replay cannot be queued; use --shard.');
  const { startedAt } = resumed ?? info;
  const settings = { ...(resumed ?? info).settings, repeats: info.settings.repeats };
  const shard = chooseShard(plan.tasks, options, resumed);
  const planned = { ...info, startedAt, settings, shard, source: { ...info.source, rateLimit } };
  const earlier = resumed ?? (options.replay === undefined ? undefined : readRunInfo(options.replay));
  if (options.untilDecided || earlier?.sequential)
    planned.sequential = (await import('./until-decided.js')).planLooks(planned, earlier, options.resume);
  return { ...plan, info: planned };
}

interface OpenRun {
  plan: Plan;
  folder: string;
  source: ModelSource;
  replies: FileReplyStore;
  remote?: Remote;
  options: BenchmarkOptions;
}

/** The part of a run that needs a browser. Returns why it stopped early, if it did. */
async function playPlan(run: OpenRun): Promise<string | undefined> {
  const { plan, folder, source, replies, remote, options } = run;
  const { info } = plan;
  // Playwright takes long to load, so it waits until mistakes in the options have been found.
  const [{ BrowserSupervisor }, { playAll }, { warmUp }] = await Promise.all([
    import('./browser-supervisor.js'),
    import('./pool.js'),
    import('../agent/observe.js'),
  ]);
  const browser = new BrowserSupervisor({ browser: options.browser, headed: options.headed });
  // Every episode listens to the signal, so the limit on listeners is lifted, on a copy that is not the caller's.
  const signal = AbortSignal.any(options.signal ? [options.signal] : []);
  setMaxListeners(0, signal);
  try {
    const [launched] = await Promise.all([browser.get(), warmUp(plan.players)]);
    const browserVersion = launched.version();
    signal.addEventListener('abort', () => void browser.close());

    const journal = new Journal(folder);
    if (!options.dryRun) journal.begin({ ...info, versions: { ...info.versions, browser: browserVersion } });
    const jobs = journal.unscored(jobsOf(plan, source.models));
    // A killed run reset nothing. Backwards, so that each task is left with the seed that it had reached.
    if (options.resume !== undefined)
      for (const { task, key } of jobs.toReversed()) task.markDirty?.(key.seed);
    options.onStart?.(info, jobs.length);
    const stopped = await preflight(run, { jobs, journal, browser, signal });
    if (stopped !== undefined || options.dryRun) return stopped;

    options.onPlayStart?.(jobs.length);
    const { connection } = source;
    const pool: Pool = {
      jobs,
      workers: info.workers,
      browser,
      journal,
      signal,
      live: connection !== undefined,
      onEpisode(episode: Episode) {
        if (connection && episode.outcome !== 'error') replies.forget(episode);
        options.onEpisode?.(episode);
      },
    };
    try {
      if (remote && jobs.length > 0) {
        await Promise.all([browser.close(), stopApps(plan.tasks)]);
        pool.elsewhere = await remote.start({ info, replies, connection, browserVersion, signal });
        pool.workers = remote.concurrency;
      }
      if (!info.sequential) return await playAll(pool);
      const { playUntilDecided } = await import('./until-decided.js');
      const play = (batch: EpisodeJob[]): Promise<string | undefined> => playAll({ ...pool, jobs: batch });
      return await playUntilDecided({ folder, jobs, play, onLook: options.onLook });
    } finally {
      options.onPlayEnd?.();
    }
  } finally {
    await Promise.all([browser.close(), stopApps(plan.tasks)]);
  }
}

/**
 * Finds what would waste money before any is spent: a check that cannot fail, a model that cannot play.
 * Returns why the run stops here, if it does.
 */
async function preflight(
  { plan: { info, players }, folder, source, remote, options }: OpenRun,
  { jobs, journal, browser, signal }: Pick<Pool, 'jobs' | 'journal' | 'browser' | 'signal'>,
): Promise<string | undefined> {
  try {
    if (isOwnSuite(info.source?.suite)) {
      const { refuseIdleChecks } = await import('./preflight/check-tasks.js');
      const tasks = [...new Set(jobs.map(({ task }) => task))];
      await startApps(tasks, signal);
      await refuseIdleChecks(tasks, browser, info.settings, info.workers);
    }
    if (options.dryRun || source.connection) {
      const { estimate } = await import('./preflight/estimate.js');
      const estimates = await estimate(jobs, browser, info.workers);
      options.onEstimates?.(estimates);
    }
    if (!source.connection || options.dryRun) return undefined;
    if ((await options.confirm?.()) === false) {
      signal.throwIfAborted();
      if (options.resume === undefined) journal.discard();
      throw new UsageError('Not confirmed, so nothing was spent.');
    }
    // Each remote worker probes for itself, with its own key.
    if (!remote && jobs.length > 0) {
      options.onProbe?.();
      const hasBegun = readJournal(folder).length > 0;
      await probe(source, players, signal, hasBegun ? 'keep' : info.shard ? 'check' : 'adopt');
      const { served } = source.connection;
      for (const [model, { coordinates }] of Object.entries(served))
        if (coordinates !== info.served?.[model]?.coordinates)
          options.onNotice?.(
            `${model} located two dots in ${coordinates}, so its points will be read that way.`,
          );
      info.served = served;
      journal.begin({ ...readRunInfo(folder), served });
    }
    return undefined;
  } catch (error) {
    if (signal.aborted) return 'Interrupted.';
    if (error instanceof ModelError) return error.message;
    throw error;
  }
}
