import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { EpisodeKey } from '../../records/episode.js';
import type { Played } from '../../runner/episode.js';
import { loadBullMQ } from './libraries.js';
import { CUT, type Line } from './line.js';
import { names, PREFIX, pulseMs } from './protocol.js';
import { packResult } from './result.js';

/** `again` says that the episode was cut short elsewhere. */
export type PlayHere = (key: EpisodeKey, again: boolean) => Promise<Played>;

/** A result goes by a key, not a message: Redis drops a subscriber that a few large messages are waiting for. */
async function deliver(line: Line, ticket: string, played: Played): Promise<void> {
  const { run, timeoutMs } = line.offer;
  const text = packResult(played);
  while (!line.signal.aborted) {
    const stored = await line.link.attempt((redis) =>
      redis.set(names.result(run, ticket), text, 'PX', timeoutMs),
    );
    if (stored && !(await line.ask('done', { ticket })).missing) return;
    await sleep(pulseMs(timeoutMs));
  }
}

/** Plays a run's episodes as BullMQ deals them, until the line is cut and those under way have stopped. */
export async function consume(line: Line, concurrency: number, play: PlayHere): Promise<void> {
  const { link, offer, signal } = line;
  const underWay = new Set<Promise<void>>();
  const faults: unknown[] = [];

  async function take(ticket: string): Promise<void> {
    try {
      const { key, again = false } = await line.ask('claim', { ticket });
      if (key) await deliver(line, ticket, await play(key, again));
    } catch (error) {
      if (signal.aborted) return;
      // Holding on to the ticket would hang the run.
      faults.push(error);
      line.cut(CUT.left);
    }
  }

  signal.throwIfAborted();
  const worker = new (loadBullMQ().Worker)(
    offer.run,
    ({ id = '' }) => {
      const taking = take(id).finally(() => underWay.delete(taking));
      underWay.add(taking);
      return taking;
    },
    {
      connection: link.options,
      prefix: PREFIX,
      concurrency,
      // These bring back a job whose worker died before claiming it. One that was claimed is the coordinator's care.
      lockDuration: offer.timeoutMs,
      stalledInterval: offer.timeoutMs / 2,
      maxStalledCount: 1000,
      runRetryDelay: pulseMs(offer.timeoutMs),
    },
  );
  // Outages and lost locks: the link says the first, and tickets make the second harmless.
  worker.on('error', () => {});
  await once(signal, 'abort');
  await Promise.all([worker.close(true), ...underWay]);
  if (faults.length > 0) throw faults[0];
}
