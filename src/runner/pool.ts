import { ModelError } from '../models/model.js';
import type { Episode } from '../records/episode.js';
import type { BrowserKeeper } from './browser-keeper.js';
import { type EpisodeJob, playEpisode } from './episode.js';
import { JobQueue } from './job-queue.js';
import type { Journal } from './journal.js';

/** This many provider errors in a row mean that it is down, and that going on would only record more. */
const PROVIDER_ERRORS_ALLOWED = 8;

export interface Pool {
  jobs: EpisodeJob[];
  workers: number;
  browser: BrowserKeeper;
  journal: Journal;
  /** Stops play at once. Episodes under way are not recorded. */
  signal: AbortSignal;
  /** Whether a run of provider errors should stop it. */
  live: boolean;
  onEpisode(episode: Episode): void;
}

/** Plays the jobs in order, some at a time. Returns why it stopped early, if it did. */
export async function playAll(pool: Pool): Promise<string | undefined> {
  const { browser, journal, signal } = pool;
  const queue = new JobQueue(pool.jobs);
  let stopped: string | undefined;
  let providerErrors = 0;

  async function work(): Promise<void> {
    while (stopped === undefined && !signal.aborted) {
      const job = queue.take();
      if (!job) return;
      const played = await playEpisode(job, browser, signal);
      queue.done(job);
      const { error, episode } = played;
      if (signal.aborted && episode.outcome === 'error') return;
      pool.onEpisode(await journal.add(played, job.player.instructions));
      providerErrors = episode.reason === 'provider' ? providerErrors + 1 : 0;
      if (error instanceof ModelError && (error.kind === 'fatal' || error.kind === 'budget'))
        stopped ??= error.message;
      if (pool.live && providerErrors >= PROVIDER_ERRORS_ALLOWED)
        stopped ??= `${providerErrors} episodes in a row ended in a provider error. The last: ${episode.detail}`;
    }
  }

  await Promise.all(Array.from({ length: pool.workers }, work));
  return signal.aborted ? 'Interrupted.' : stopped;
}
