// The coordinator's side of the BullMQ queue of episodes: it adds a job for each episode, and collects the results.
//
// BullMQ decides which worker plays a job and whose result counts. But Redis may restart and lose jobs and locks
// alike, so the episodes that are out are also listed here, each with the worker that reported starting it.
import type { Job, Queue, Worker } from 'bullmq';
import { keyOf } from '../../records/episode.js';
import type { EpisodeJob } from '../../runner/episode.js';
import type { EpisodeResult } from '../../runner/pool.js';
import { totals } from '../../runner/totals.js';
import { type Answer, resultSchema } from './messages.js';
import type { RedisConnection } from './redis-connection.js';
import { intervalOf, type Offer, prefixOf } from './run-registry.js';

/** An episode that has lost this many workers is probably what kills them. */
export const MAX_ATTEMPTS = 5;

interface Pending {
  job: EpisodeJob;
  /** Once this aborts, the episode may finish but not start. */
  stopping: AbortSignal;
  finish(result?: EpisodeResult): void;
  fail(error: unknown): void;
  worker?: string;
  /** When it was found that Redis had lost `worker`'s lock. The worker may play on for up to a timeout. */
  lockLostAt?: number;
  wasCutShort?: boolean;
}

export class EpisodeQueue {
  private readonly pending = new Map<string, Pending>();
  private readonly queue: Queue;
  private readonly stallChecker: Worker;
  private lastId = 0;
  private lastOperation: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly redis: RedisConnection,
    private readonly offer: Offer,
    private readonly onSilent: (worker: string) => void,
  ) {
    const prefix = prefixOf(offer.run);
    this.queue = redis.openQueue('episodes', prefix);
    // This Worker takes no jobs. Checking for stalled jobs here finds a dead worker even when it was the only one.
    const options = { autorun: false, stalledInterval: intervalOf(offer), maxStalledCount: MAX_ATTEMPTS };
    this.stallChecker = new redis.bullmq.Worker('episodes', null, {
      connection: redis.options,
      prefix,
      ...options,
    });
    this.stallChecker.on('error', () => {});
    this.stallChecker.on('stalled', (id) => {
      const worker = this.pending.get(id)?.worker;
      if (worker) onSilent(worker);
    });
    void this.stallChecker.startStalledCheckTimer();
  }

  get isBeingPlayed(): boolean {
    return [...this.pending.values()].some(({ worker }) => worker !== undefined);
  }

  /** Resolves with the episode's one result, or with undefined if it is cancelled. */
  play(job: EpisodeJob, stopping: AbortSignal): Promise<EpisodeResult | undefined> {
    return new Promise((resolve, fail) => {
      const id = `episode-${++this.lastId}`;
      const cancel = (): void => void (this.pending.get(id)?.worker ?? finish());
      const finish = (result?: EpisodeResult): void => {
        stopping.removeEventListener('abort', cancel);
        this.pending.delete(id);
        resolve(result);
      };
      stopping.addEventListener('abort', cancel);
      this.pending.set(id, { job, stopping, finish, fail });
      void this.inOrder(() => this.queue.add('episode', job.key, { jobId: id }));
    });
  }

  /** Notes who holds a job's lock. Returns null while an earlier worker may still be playing the episode. */
  start(id: string, worker: string): Answer | null {
    const episode = this.pending.get(id);
    if (!episode) return { play: 'cancelled' };
    if (episode.worker !== undefined && episode.worker !== worker) {
      episode.lockLostAt ??= performance.now();
      return null;
    }
    episode.worker = worker;
    episode.lockLostAt = undefined;
    return { play: episode.wasCutShort ? 'again' : 'first' };
  }

  /** Lets others start the episodes of a worker that has stopped, and returns how many it had. */
  release(worker: string): number {
    const held = [...this.pending.values()].filter((episode) => episode.worker === worker);
    for (const episode of held) {
      Object.assign(episode, { worker: undefined, lockLostAt: undefined, wasCutShort: true });
      if (episode.stopping.aborted) episode.finish();
    }
    return held.length;
  }

  /** Takes finished jobs out of Redis. One that ended with no result is added again by `restore`. */
  collect(): Promise<unknown> {
    return this.inOrder(async () => {
      const finished = await this.queue.getJobs(['completed', 'failed']);
      for (const bullJob of finished) {
        const episode = this.pending.get(bullJob.id ?? '');
        const result = episode && resultOf(bullJob, episode.job);
        if (result) episode.finish(result);
      }
      await Promise.all(finished.map((bullJob) => bullJob.remove()));
    });
  }

  /** Adds again the jobs that Redis has lost, and reports their workers as silent a timeout later. */
  restore(): Promise<unknown> {
    for (const { worker, lockLostAt = Infinity } of this.pending.values())
      if (worker && performance.now() - lockLostAt > this.offer.timeoutMs) this.onSilent(worker);
    return this.inOrder(async () => {
      // BullMQ copies each result into an event stream that nothing here reads. This keeps the stream empty.
      await this.redis.client.hset(this.queue.toKey('meta'), 'opts.maxLenEvents', 0);
      const stored = new Set(await this.queue.getRanges(['wait', 'active', 'completed', 'failed'], 0, -1));
      const lost = [...this.pending].filter(([id]) => !stored.has(id));
      for (const [, episode] of lost) if (episode.worker) episode.lockLostAt ??= performance.now();
      // BullMQ does not add a job while any leftover has its id.
      await Promise.all(lost.map(([id]) => this.queue.remove(id)));
      await this.queue.addBulk(
        lost.map(([jobId, { job }]) => ({ name: 'episode', data: job.key, opts: { jobId } })),
      );
    });
  }

  cancelAll(): void {
    for (const episode of this.pending.values()) episode.finish();
  }

  failAll(error: unknown): void {
    for (const episode of this.pending.values()) episode.fail(error);
  }

  async close(): Promise<void> {
    await Promise.all([this.stallChecker.close(true), this.lastOperation]);
    await this.queue.close();
  }

  /** Operations run one at a time, so that a result is fetched once and `restore` sees a consistent queue. */
  private inOrder(operation: () => Promise<unknown>): Promise<unknown> {
    return (this.lastOperation = this.lastOperation.then(() => this.redis.attempt(operation)));
  }
}

function resultOf(
  { attemptsStarted, returnvalue }: Job,
  { key, model }: EpisodeJob,
): EpisodeResult | undefined {
  const error = (detail: string): EpisodeResult => ({
    episode: { ...key, outcome: 'error', reason: 'harness', detail, goal: '', ...totals([], model) },
    steps: [],
  });
  if (attemptsStarted > MAX_ATTEMPTS) return error(`Its worker was lost ${MAX_ATTEMPTS} times.`);
  if (!returnvalue) return undefined;
  const result = resultSchema.safeParse(returnvalue).data;
  return result && keyOf(result.episode) === keyOf(key)
    ? result
    : error('Its worker sent a result that cannot be read.');
}
