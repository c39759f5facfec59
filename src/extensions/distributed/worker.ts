// A worker finds a run on Redis, plays its episodes, and then looks for the next. coordinator.ts has the overview.
import { setTimeout as sleep } from 'node:timers/promises';
import { EXIT, messageOf } from '../../base/errors.js';
import { CoordinatorClient, STOPPED } from './coordinator-client.js';
import { type Log, RedisConnection } from './redis-connection.js';
import { type Offer, readOffers, removeRun, runStateOf } from './run-registry.js';
import type { WorkerOptions } from './worker-plan.js';

const POLL_MS = 500;

/** Serves one run after another until `signal` aborts. Returns the exit code. */
export async function runWorker(options: WorkerOptions, signal: AbortSignal, log: Log): Promise<number> {
  const redis = await RedisConnection.open(options.queue, log);
  const refused = new Set<string>();
  let client: CoordinatorClient | undefined;
  signal.addEventListener('abort', () => client?.stop(STOPPED.left));
  try {
    // Playwright takes long to load, so Redis is tried first.
    const { playRun } = await import('./worker-run.js');
    for (let idlePolls = 0; !signal.aborted;) {
      const offer = await oldestLiveOffer(redis, refused);
      if (offer && !signal.aborted) {
        idlePolls = 0;
        client = new CoordinatorClient(redis, offer);
        const refusal = await playRun(client, options, log);
        log(refusal === undefined ? messageOf(client.signal.reason) : `Refused a run: ${refusal}`);
        if (refusal !== undefined) refused.add(offer.run);
      } else {
        if (idlePolls++ === 0) log(`Waiting for a run on Redis at ${redis.address.name}.`);
        await sleep(POLL_MS);
      }
      const isOver = client && (await runStateOf(redis, client.offer)) === 'over';
      // This worker may have written to the queues after the coordinator removed them.
      if (client && isOver) await removeRun(redis, client.offer.run);
      if (options.once && refused.size > 0) return EXIT.usage;
      if (options.once && isOver) break;
      if (isOver) client = undefined;
    }
    return EXIT.done;
  } finally {
    redis.close();
  }
}

async function oldestLiveOffer(redis: RedisConnection, refused: Set<string>): Promise<Offer | undefined> {
  for (const offer of await readOffers(redis))
    if (!refused.has(offer.run) && (await runStateOf(redis, offer)) === 'live') return offer;
  return undefined;
}
