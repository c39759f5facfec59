import { randomUUID } from 'node:crypto';
import { once, setMaxListeners } from 'node:events';
import type { Queue, QueueEvents } from 'bullmq';
import { type Answer, answerSchema, type WorkerRequest } from './messages.js';
import type { RedisConnection } from './redis-connection.js';
import { intervalOf, type Offer, prefixOf, runStateOf } from './run-registry.js';

/** How long a worker that has stopped keeps trying to deliver a report. */
const LAST_REPORT_MS = 2000;

/** Why a worker stopped playing a run. Requests that were waiting throw one of these. */
export const STOPPED = {
  over: new Error('The run is over.'),
  silent: new Error('The coordinator stopped answering.'),
  dropped: new Error('The coordinator gave this worker up.'),
  lockLost: new Error('Dropped the episodes under way, because their locks in Redis could not be renewed.'),
  left: new Error('Left the run.'),
};

/** Sends a worker's requests to one run's coordinator. Once stopped it stays so, and the worker rejoins with a new one. */
export class CoordinatorClient {
  private readonly stopper = new AbortController();
  /** Aborts, with one of `STOPPED`, when the worker must stop playing. */
  readonly signal = this.stopper.signal;
  private readonly workerId = randomUUID();
  private readonly requests: Queue;
  private readonly events: QueueEvents;
  private readonly runWatcher: NodeJS.Timeout;
  private reports: Promise<unknown> = Promise.resolve();

  constructor(
    readonly redis: RedisConnection,
    readonly offer: Offer,
  ) {
    const prefix = prefixOf(offer.run);
    this.requests = redis.openQueue('requests', prefix);
    // Closing waits for the start, so the start must not wait for Redis.
    const options = { lastEventId: '0', skipWaitingForReady: true, skipVersionCheck: true };
    this.events = new redis.bullmq.QueueEvents('requests', { connection: redis.options, prefix, ...options });
    setMaxListeners(
      0,
      this.signal,
      this.events.on('error', () => {}),
    );
    this.runWatcher = setInterval(() => void this.checkRun(), intervalOf(offer));
  }

  stop(reason: Error): void {
    this.stopper.abort(reason);
  }

  /** Repeats a request until it is answered. BullMQ ignores a repeat while the job is still waiting or being served. */
  async ask(request: WorkerRequest, signal = this.signal): Promise<Answer> {
    signal.throwIfAborted();
    const options = { jobId: randomUUID(), removeOnComplete: true, removeOnFail: true };
    const send = (): void =>
      void this.redis.attempt(() => this.requests.add(this.workerId, request, options));
    const resending = setInterval(send, intervalOf(this.offer));
    send();
    try {
      for (;;) {
        const { changedAt } = this.redis;
        const completed = once(this.events, `completed:${options.jobId}`, { signal });
        const [event] = (await completed.catch(() => [])) as { returnvalue: unknown }[];
        const answer = answerSchema.safeParse(event?.returnvalue).data;
        if (answer?.dropped) this.stop(STOPPED.dropped);
        signal.throwIfAborted();
        // An answer that an outage held up is too old to act on: it may be a turn under the rate limit.
        if (answer && !answer.dropped && changedAt === this.redis.changedAt) return answer;
      }
    } finally {
      clearInterval(resending);
    }
  }

  /** Sends what the coordinator should hear even from a worker that is stopping, such as a bill. Never throws. */
  async report(request: WorkerRequest): Promise<void> {
    const delivered = this.ask(request)
      .catch((why) => (why === STOPPED.over ? {} : this.ask(request, AbortSignal.timeout(LAST_REPORT_MS))))
      .catch(() => {});
    this.reports = this.reports.then(() => delivered);
    await delivered;
  }

  /** Resolves once every report so far is delivered or given up. */
  async flush(): Promise<void> {
    await this.reports;
  }

  async leave(): Promise<void> {
    this.stop(STOPPED.left);
    clearInterval(this.runWatcher);
    await this.flush();
    await this.report({ kind: 'leave' });
    await Promise.allSettled([this.events.close(), this.requests.close()]);
  }

  private async checkRun(): Promise<void> {
    const state = await runStateOf(this.redis, this.offer);
    if (state === 'over' || state === 'silent') this.stop(STOPPED[state]);
  }
}
