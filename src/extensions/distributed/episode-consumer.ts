// The worker's side of the BullMQ queue of episodes.
import { once } from 'node:events';
import type { Job } from 'bullmq';
import { type EpisodeKey, episodeKeySchema } from '../../records/episode.js';
import type { Played } from '../../runner/episode.js';
import { type CoordinatorClient, STOPPED } from './coordinator-client.js';
import { MAX_ATTEMPTS } from './episode-queue.js';
import { encodeResult } from './messages.js';
import { intervalOf, prefixOf } from './run-registry.js';

/** Plays jobs until the client is stopped, and then puts back in the queue those that it had not finished. */
export async function consumeEpisodes(
  client: CoordinatorClient,
  concurrency: number,
  play: (key: EpisodeKey, wasCutShort: boolean) => Promise<Played>,
): Promise<void> {
  const { redis, offer, signal } = client;
  const prefix = prefixOf(offer.run);
  /** The jobs whose locks this worker holds, each with its play. */
  const held = new Map<Job, Promise<unknown>>();
  const loseLocks = (): void => client.stop(STOPPED.lockLost);

  async function playJob(job: Job): Promise<object | undefined> {
    const key = episodeKeySchema.safeParse(job.data).data;
    const answer = await client.ask({ kind: 'start-episode', jobId: job.id ?? '' });
    if (!key || answer.play === 'cancelled') return undefined;
    const played = await play(key, answer.play === 'again');
    // The run may end as soon as it has this result, so the bills go first.
    await client.flush();
    signal.throwIfAborted();
    return encodeResult(played);
  }

  async function process(job: Job): Promise<unknown> {
    // A job that comes a second time was lost by Redis, and so was the lock on its first copy.
    if ([...held.keys()].some(({ id }) => id === job.id)) loseLocks();
    held.set(job, playJob(job));
    return held.get(job)?.catch((error: Error) => {
      client.stop(error);
      // This tells BullMQ to leave the job as it is.
      throw new redis.bullmq.WaitingError();
    });
  }

  signal.throwIfAborted();
  const worker = new redis.bullmq.Worker('episodes', process, {
    connection: redis.options,
    prefix,
    concurrency,
    lockDuration: offer.timeoutMs,
    lockRenewTime: intervalOf(offer),
    runRetryDelay: intervalOf(offer),
    maxStartedAttempts: MAX_ATTEMPTS,
    // The coordinator checks for stalled jobs.
    skipStalledCheck: true,
  });
  // A worker that cannot renew its locks stops well before they expire, so that no episode is played in two places.
  const renewalDeadline = setTimeout(() => held.size > 0 && loseLocks(), (offer.timeoutMs * 2) / 3);
  worker.on('active', () => renewalDeadline.refresh()).on('locksRenewed', () => renewalDeadline.refresh());
  worker.on('lockRenewalFailed', loseLocks).on('completed', (job) => held.delete(job));
  // An error with a numeric code means that a result was refused, for a missing job or lock. The rest are outages.
  worker.on('error', (error) => 'code' in error && typeof error.code === 'number' && loseLocks());

  await once(signal, 'abort');
  await Promise.allSettled([worker.close(true), ...held.values()]);
  clearTimeout(renewalDeadline);
  const queue = redis.openQueue('episodes', prefix);
  for (const { id = '', token } of held.keys())
    await redis.attempt(async () => (await queue.getJob(id))?.moveToWait(token));
  await queue.close();
  signal.throwIfAborted();
}
