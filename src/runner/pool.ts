import { setMaxListeners } from 'node:events';
import { isDiskFull, messageOf } from '../base/errors.js';
import { ModelError } from '../models/model.js';
import type { Episode } from '../records/episode.js';
import type { BrowserSupervisor } from './browser-supervisor.js';
import { type EpisodeJob, playEpisode } from './episode.js';
import { JobQueue } from './job-queue.js';
import type { Journal, Recordable } from './journal.js';

/** This many provider errors in a row mean that it is down, and that going on would only record more. */
const PROVIDER_ERRORS_ALLOWED = 8;

/** `error` is what broke, if anything did. */
export type Result = Recordable & { error?: unknown };

/** Has an episode played on another machine. Gives nothing if it had not begun when `stopping` aborted. */
export type PlayElsewhere = (job: EpisodeJob, stopping: AbortSignal) => Promise<Result | undefined>;

export interface Pool {
  jobs: EpisodeJob[];
  workers: number;
  browser: BrowserSupervisor;
  elsewhere?: PlayElsewhere;
  journal: Journal;
  /** Stops play at once. Episodes under way are not recorded. */
  signal: AbortSignal;
  /** Whether a run of provider errors should stop it. */
  live: boolean;
  onEpisode?: (episode: Episode) => void;
}

/** Plays the jobs in order, some at a time. Returns why it stopped early, if it did. */
export async function playAll(pool: Pool): Promise<string | undefined> {
  const { browser, journal, signal, elsewhere } = pool;
  const queue = new JobQueue(pool.jobs);
  // Its reason says why. Only the first counts.
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  let providerErrors = 0;

  async function work(): Promise<void> {
    while (!stopping.signal.aborted && !signal.aborted) {
      const job = queue.take();
      if (!job) return;
      const played = await (elsewhere ? elsewhere(job, stopping.signal) : playEpisode(job, browser, signal));
      if (!played) return;
      queue.done(job);
      const { error, episode } = played;
      if (signal.aborted && episode.outcome === 'error') return;
      // The model's replies and bills are written as they come, so a full disk may first show inside an episode.
      if (isDiskFull(error)) throw error;
      const recorded = await journal.add(played, job.player.instructions(job.model));
      pool.onEpisode?.(recorded);
      providerErrors = episode.reason === 'provider' ? providerErrors + 1 : 0;
      if (error instanceof ModelError && (error.kind === 'fatal' || error.kind === 'budget'))
        stopping.abort(error.message);
      if (pool.live && providerErrors >= PROVIDER_ERRORS_ALLOWED)
        stopping.abort(
          `${providerErrors} episodes in a row ended in a provider error. The last: ${episode.detail}`,
        );
    }
  }

  // When one worker cannot record, no more is begun, and the others end their episodes before the error is thrown.
  const failures: unknown[] = [];
  const fail = (error: unknown): void => {
    failures.push(error);
    stopping.abort(messageOf(error));
  };
  await Promise.all(Array.from({ length: pool.workers }, () => work().catch(fail)));
  if (failures.length > 0) throw failures[0];
  return signal.aborted ? 'Interrupted.' : (stopping.signal.reason as string | undefined);
}
