import { setMaxListeners } from 'node:events';
import { forEachJob } from './backends.js';
import { isDiskFull, messageOf } from '../base/errors.js';
import { ModelError } from '../models/model.js';
import type { Episode } from '../records/episode.js';
import type { BrowserSupervisor } from './browser-supervisor.js';
import { type EpisodeJob, playEpisode } from './episode.js';
import type { Journal, EpisodeData } from './folder/journal.js';

/** This many provider errors in a row mean that it is down, and that going on would only record more. */
const PROVIDER_ERRORS_ALLOWED = 8;

/** `error` is what broke, if anything did. */
export type EpisodeResult = EpisodeData & { error?: unknown };

/** Has an episode played on another machine. Gives nothing if it had not begun when `stopping` aborted. */
export type PlayElsewhere = (job: EpisodeJob, stopping: AbortSignal) => Promise<EpisodeResult | undefined>;

export interface Pool {
  jobs: EpisodeJob[];
  workers: number;
  browser: BrowserSupervisor;
  elsewhere?: PlayElsewhere;
  journal: Journal;
  /** Stops play at once. Episodes under way are not recorded. */
  signal: AbortSignal;
  /** Whether the model is a real one, so that many provider errors in a row should stop the run. */
  live: boolean;
  onEpisode?: (episode: Episode) => void;
}

/** Plays the jobs in order, some at a time. Returns why it stopped early, if it did. */
export async function playAll(pool: Pool): Promise<string | undefined> {
  const { browser, journal, signal, elsewhere } = pool;
  // Once this aborts, no more episodes begin, and those under way end. Only its first reason counts.
  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  let providerErrors = 0;

  async function playAndRecord(job: EpisodeJob): Promise<void> {
    if (stopping.signal.aborted || signal.aborted) return;
    const played = await (elsewhere ? elsewhere(job, stopping.signal) : playEpisode(job, browser, signal));
    if (!played) return;
    const { error, episode } = played;
    if (signal.aborted && episode.outcome === 'error') return;
    // The model's replies and bills are written as they come, so a full disk may first show inside an episode.
    if (isDiskFull(error)) throw error;
    const recorded = await journal.add(
      played,
      job.player.instructions(job.model),
      job.player.tools?.(job.model),
    );
    pool.onEpisode?.(recorded);
    providerErrors = episode.reason === 'provider' ? providerErrors + 1 : 0;
    if (error instanceof ModelError && (error.kind === 'fatal' || error.kind === 'budget'))
      stopping.abort(error.message);
    if (pool.live && providerErrors >= PROVIDER_ERRORS_ALLOWED)
      stopping.abort(
        `${providerErrors} episodes in a row ended in a provider error. The last: ${episode.detail}`,
      );
  }

  // An error is thrown only once every episode has ended, so that nothing writes to the folder after it is unlocked.
  const errors: unknown[] = [];
  await forEachJob(pool.jobs, pool.workers, (job) =>
    playAndRecord(job).catch((error: unknown) => {
      errors.push(error);
      stopping.abort(messageOf(error));
    }),
  );
  if (errors.length > 0) throw errors[0];
  return signal.aborted ? 'Interrupted.' : (stopping.signal.reason as string | undefined);
}
