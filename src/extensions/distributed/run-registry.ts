// How workers find runs. A coordinator keeps an offer in Redis under a key that expires unless it is renewed.
import { z } from 'zod';
import { parseJson } from '../../base/values.js';
import type { RedisConnection } from './redis-connection.js';

const RUNS_KEY = 'routebench:runs';
const REPOST_MS = 3000;

const offerSchema = z.object({
  /** It becomes part of a pattern of keys to delete, so it may hold no wildcard. */
  run: z.string().regex(/^[\w-]{1,80}$/),
  /** Checked before `info`, which another version may write differently. */
  version: z.string().max(100),
  postedAt: z.number(),
  /** `--worker-timeout`: how long the offer and a job's lock last without renewal. */
  timeoutMs: z.number().min(1000).max(3_600_000),
  info: z.unknown(),
});
export type Offer = z.infer<typeof offerSchema>;

/** What all of a run's keys begin with, BullMQ's included. */
export const prefixOf = (run: string): string => `routebench:${run}`;
const offerKey = (run: string): string => `${prefixOf(run)}:offer`;

/** How often locks and offers are renewed, and an unanswered request is sent again. */
export const intervalOf = ({ timeoutMs }: Offer): number => Math.min(1000, Math.ceil(timeoutMs / 8));

/** Just after an outage a missing offer means nothing, because its coordinator may be about to post it again. */
const isRecovering = (redis: RedisConnection): boolean => performance.now() - redis.changedAt < REPOST_MS;

export async function renewOffer(redis: RedisConnection, offer: Offer): Promise<void> {
  await redis.attempt(async (client) => {
    if (!(await client.pexpire(offerKey(offer.run), offer.timeoutMs)))
      await client.set(offerKey(offer.run), JSON.stringify(offer), 'PX', offer.timeoutMs);
    await client.sadd(RUNS_KEY, offer.run);
  });
}

/** A run is `silent` when its offer has gone two thirds of the timeout without renewal, and `unknown` around an outage. */
export async function runStateOf(
  redis: RedisConnection,
  { run, timeoutMs }: Offer,
): Promise<'live' | 'silent' | 'over' | 'unknown'> {
  const leftMs = await redis.attempt((client) => client.pttl(offerKey(run)));
  if (leftMs === undefined) return 'unknown';
  if (leftMs >= 0) return leftMs > timeoutMs / 3 ? 'live' : 'silent';
  return isRecovering(redis) ? 'unknown' : 'over';
}

/** Removes every key of a run. Its listing goes last, so that an interrupted removal is done again. */
export async function removeRun(redis: RedisConnection, run: string): Promise<void> {
  await redis.attempt(async (client) => {
    await client.del(offerKey(run));
    const batches: AsyncIterable<string[]> = client.scanStream({ match: `${prefixOf(run)}:*`, count: 1000 });
    for await (const keys of batches) if (keys.length > 0) await client.unlink(keys);
    await client.srem(RUNS_KEY, run);
  });
}

/** The runs on offer, oldest first. Runs whose offers have expired are removed on the way. */
export async function readOffers(redis: RedisConnection): Promise<Offer[]> {
  const offers: Offer[] = [];
  for (const run of (await redis.attempt((client) => client.smembers(RUNS_KEY))) ?? []) {
    if (!offerSchema.shape.run.safeParse(run).success) continue;
    const text = await redis.attempt((client) => client.get(offerKey(run)));
    if (text === null && !isRecovering(redis)) await removeRun(redis, run);
    const offer = offerSchema.safeParse(parseJson(text ?? '')).data;
    if (offer) offers.push(offer);
  }
  return offers.sort((a, b) => a.postedAt - b.postedAt);
}
