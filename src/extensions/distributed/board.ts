// Where coordinators offer their runs. An offer lapses unless it is renewed, and whoever next looks clears up after it.
import { z } from 'zod';
import type { Link } from './link.js';
import { idSchema, names, readMessage } from './protocol.js';

const offerSchema = z.object({
  /** Read before `info`, whose form another version may not share. */
  version: z.string().max(100),
  postedAt: z.number(),
  /** The silence after which the coordinator gives a worker up. */
  timeoutMs: z.number().min(1000).max(3_600_000),
  info: z.unknown(),
});
export type Offer = z.infer<typeof offerSchema> & { run: string };

export async function post(link: Link, { run, ...offer }: Offer): Promise<void> {
  await link.attempt(async (redis) => {
    if (!(await redis.pexpire(names.offer(run), offer.timeoutMs)))
      await redis.set(names.offer(run), JSON.stringify(offer), 'PX', offer.timeoutMs);
    await redis.sadd(names.runs, run);
  });
}

/** Removes every key of a run. Its listing goes last, so that a sweep which is cut short is done again. */
export async function sweep(link: Link, run: string): Promise<void> {
  await link.attempt(async (redis) => {
    await redis.del(names.offer(run));
    for await (const keys of redis.scanStream({
      match: names.everythingOf(run),
      count: 1000,
    }) as AsyncIterable<string[]>)
      if (keys.length > 0) await redis.unlink(keys);
    await redis.srem(names.runs, run);
  });
}

/** Ends a run, and tells its workers. */
export async function withdraw(link: Link, run: string): Promise<void> {
  await sweep(link, run);
  await link.send(names.over(run), {});
}

/** The runs on offer, oldest first; nothing while Redis is away. */
export function readOffers(link: Link): Promise<Offer[] | undefined> {
  return link.attempt(async (redis) => {
    const offers: Offer[] = [];
    for (const run of await redis.smembers(names.runs)) {
      if (!idSchema.safeParse(run).success) continue;
      const text = await redis.get(names.offer(run));
      if (text === null) await sweep(link, run);
      const offer = readMessage(offerSchema, text ?? '');
      if (offer) offers.push({ ...offer, run });
    }
    return offers.sort((a, b) => a.postedAt - b.postedAt);
  });
}
