// How a queued run works. For example:
//
//   routebench worker --queue redis://HOST --real             (on each machine)
//   routebench run --queue redis://HOST --real --budget 40M   (the coordinator)
//
// 1. The coordinator posts an offer that describes the run (run-registry.ts). A worker builds the same plan from its
//    own files, or refuses the run (worker-plan.ts).
// 2. Each episode is a BullMQ job, and its record and trace are the job's return value (episode-queue.ts,
//    episode-consumer.ts). When a worker dies its locks expire, and BullMQ gives the stalled jobs to other workers.
// 3. Before each model call a worker asks the coordinator, which keeps the budget, the rate limit and the replies
//    already paid for (shared-budget.ts). A request is a job too, on a second queue that is served in this file.
//
// Only the coordinator writes the run folder. It adds again whatever Redis loses, so Redis needs no persistence.
import { randomBytes } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Job, Worker } from 'bullmq';
import { fingerprintOf } from '../../base/fingerprint.js';
import { sum } from '../../base/values.js';
import type { RunInfo } from '../../records/run.js';
import { count } from '../../report/format.js';
import type { PlayElsewhere } from '../../runner/pool.js';
import type { Remote, RemoteRun } from '../../runner/run.js';
import { EpisodeQueue } from './episode-queue.js';
import { type Answer, requestSchema, type WorkerRequest } from './messages.js';
import { type Log, RedisConnection } from './redis-connection.js';
import { intervalOf, type Offer, prefixOf, readOffers, removeRun, renewOffer } from './run-registry.js';
import { WorkerCalls } from './shared-budget.js';

/** This bounds what Redis holds. */
const DEFAULT_CONCURRENCY = 1000;
const COLLECT_MS = 100;
const FIRST_REMINDER_MS = 3000;
const REMINDER_MS = 60_000;

export interface QueueOptions {
  url: string;
  /** The most episodes that are out at a time. */
  concurrency?: number;
  workerTimeoutMs: number;
  log: Log;
}

/** Has the workers on a Redis play the run in `folder`, which this process has locked. */
export async function openQueue(folder: string, options: QueueOptions): Promise<Remote> {
  // A run's id begins with its folder's, so that a resumed run can find and end what a killed coordinator left.
  const folderId = fingerprintOf([], [hostname(), realpathSync(folder)]);
  const redis = await RedisConnection.open(options.url, options.log);
  for (const earlier of await readOffers(redis)) {
    if (!earlier.run.startsWith(folderId)) continue;
    await removeRun(redis, earlier.run);
    // Its workers must notice and stop before any task's hook runs here.
    await sleep(2 * intervalOf(earlier));
  }
  let coordinator: Coordinator | undefined;
  return {
    concurrency: options.concurrency ?? DEFAULT_CONCURRENCY,
    start(run) {
      const offer: Offer = {
        run: `${folderId}-${randomBytes(6).toString('hex')}`,
        version: run.info.versions.routebench ?? '',
        postedAt: Date.now(),
        timeoutMs: options.workerTimeoutMs,
        info: withoutPaths(run.info),
      };
      coordinator = new Coordinator(redis, offer, run, options.log);
      return Promise.resolve(coordinator.play);
    },
    async close() {
      await coordinator?.close();
      redis.close();
    },
  };
}

/** A worker brings its own files, server address and login, so the coordinator's are not sent. */
function withoutPaths({ source = {}, settings, ...info }: RunInfo): RunInfo {
  const { timeout, agentTimeout, budget } = source;
  return {
    ...info,
    settings: { ...settings, auth: settings.auth && 'given' },
    source: { timeout, agentTimeout, budget },
  };
}

/** Offers a run to workers, and serves their requests, until it is closed. */
class Coordinator {
  private readonly episodes: EpisodeQueue;
  private readonly requests: Worker;
  private readonly workers = new Map<string, { name: string; slots: number; calls: WorkerCalls }>();
  private readonly upkeep: Promise<unknown>;
  private isOpen = true;
  private remindAt = performance.now() + FIRST_REMINDER_MS;

  constructor(
    private readonly redis: RedisConnection,
    private readonly offer: Offer,
    private readonly run: RemoteRun,
    private readonly log: Log,
  ) {
    this.episodes = new EpisodeQueue(redis, offer, (id) =>
      this.drop(id, `was silent for ${offer.timeoutMs / 1000} s`),
    );
    run.signal.addEventListener('abort', () => this.episodes.cancelAll());
    // A call may wait long for the budget, and must not hold up the bill that frees it, so concurrency is unlimited.
    const options = {
      connection: redis.options,
      prefix: prefixOf(offer.run),
      concurrency: Number.MAX_SAFE_INTEGER,
    };
    this.requests = new redis.bullmq.Worker('requests', (job) => this.answer(job), options);
    // BullMQ's errors are outages, which the connection logs.
    this.requests.on('error', () => {});
    this.upkeep = this.keepUp();
  }

  readonly play: PlayElsewhere = (job, stopping) => this.episodes.play(job, stopping);

  async close(): Promise<void> {
    this.isOpen = false;
    await Promise.all([this.upkeep, this.requests.close(true)]);
    await this.episodes.close();
    for (const { calls } of this.workers.values()) calls.abandon();
    await removeRun(this.redis, this.offer.run);
  }

  private async keepUp(): Promise<void> {
    const { redis, log } = this;
    for (let renewAt = 0; this.isOpen; await sleep(COLLECT_MS)) {
      await this.episodes.collect();
      const now = performance.now();
      if (now < renewAt) continue;
      renewAt = now + intervalOf(this.offer);
      await this.episodes.restore();
      await renewOffer(redis, this.offer);
      if (this.episodes.isBeingPlayed) this.remindAt = now + FIRST_REMINDER_MS;
      if (now < this.remindAt) continue;
      log(
        `Waiting for a worker on Redis at ${redis.address.name}; start one with: routebench worker --queue URL`,
      );
      this.remindAt = now + REMINDER_MS;
    }
  }

  /** A request's job is named after the worker that sent it. */
  private async answer({ name, data }: Job): Promise<Answer | null | void> {
    // An error here, such as a full disk, would recur on every repeat of the request, so it ends the run.
    const answer = await this.serve(name, requestSchema.parse(data)).catch((error) =>
      this.episodes.failAll(error),
    );
    // An answer given during an outage would arrive late, and a turn under the rate limit is only good now.
    return this.redis.isUp ? answer : null;
  }

  private async serve(workerId: string, request: WorkerRequest): Promise<Answer | null> {
    const { replies } = this.run;
    // Results are fetched before a worker takes on more, so that they never pile up in Redis.
    if (request.kind === 'start-episode' || request.kind === 'leave') await this.episodes.collect();
    const worker = this.workers.get(workerId);
    switch (request.kind) {
      case 'start-episode':
        return worker ? this.episodes.start(request.jobId, workerId) : { dropped: true };
      case 'open-call':
        return worker ? worker.calls.open(request) : { dropped: true };
      case 'find-replies':
        return { replies: await replies.find(request.key) };
      case 'save-reply':
        await replies.save(request.key, request.saved);
        return {};
      case 'end-call':
        worker?.calls.end(request.call, request.bill, request.outcome);
        return {};
      case 'join':
        if (!worker) this.join(workerId, request);
        return {};
      case 'leave':
        this.drop(workerId, 'left');
        return {};
      case 'refuse':
        this.log(`Worker ${request.name} refused the run: ${request.cause}`);
        return {};
    }
  }

  private join(id: string, { name, slots, browser }: WorkerRequest<'join'>): void {
    const { connection, browserVersion: own } = this.run;
    const expiryMs = (connection?.timeoutMs ?? 0) + this.offer.timeoutMs;
    this.workers.set(id, { name, slots, calls: new WorkerCalls(connection?.limiter, expiryMs) });
    const difference = browser === own ? '' : ` Its browser is ${browser}, and not ${own}.`;
    this.log(`Worker ${name} joined, for ${count(slots, 'episode')} at a time.${difference}`);
    this.remindAt = performance.now() + REMINDER_MS;
    this.resizeLimiter();
  }

  private drop(id: string, why: string): void {
    const worker = this.workers.get(id);
    if (!worker) return;
    this.workers.delete(id);
    worker.calls.abandon();
    const held = this.episodes.release(id);
    this.log(`Worker ${worker.name} ${why}${held > 0 ? `, with ${count(held, 'episode')} unfinished` : ''}.`);
    this.resizeLimiter();
  }

  /** As on one machine, there may be one call in flight for each episode that can be played at a time. */
  private resizeLimiter(): void {
    this.run.connection?.limiter.resize(sum([...this.workers.values()], ({ slots }) => slots) || 1);
  }
}
