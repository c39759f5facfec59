import { randomBytes } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { hostname } from 'node:os';
import type { Queue } from 'bullmq';
import type { RunInfo } from '../../records/run.js';
import type { PlayElsewhere } from '../../runner/pool.js';
import { fingerprintOf } from '../../base/fingerprint.js';
import { type Offer, post, readOffers, withdraw } from './board.js';
import { loadBullMQ } from './libraries.js';
import type { Link } from './link.js';
import { names, PREFIX, pulseMs, readMessage, REQUESTS, requestSchema } from './protocol.js';
import { type Books, Roster } from './roster.js';
import { type Ticket, Tickets } from './tickets.js';

const FIRST_REMINDER_MS = 3000;
const REMINDER_MS = 60_000;

export interface Coordination extends Pick<Books, 'replies' | 'admission' | 'browser' | 'say'> {
  link: Link;
  info: RunInfo;
  /** Locked by this process. */
  folder: string;
  timeoutMs: number;
  /** Calls off every episode at once. */
  signal: AbortSignal;
}

/** A worker must bring its own files, address and login, so the paths of ours are not even sent. */
function shareable({ source = {}, settings, ...info }: RunInfo): RunInfo {
  const { timeout, agentTimeout, budget } = source;
  return {
    ...info,
    settings: { ...settings, auth: settings.auth && 'given' },
    source: { timeout, agentTimeout, budget },
  };
}

/** What the ids of all attempts at one run begin with. */
const familyOf = (folder: string): string => fingerprintOf([], [hostname(), realpathSync(folder)]);

/** Ends what a killed coordinator left, so that its workers stop. The folder must be locked by this process. */
export async function withdrawEarlier(link: Link, folder: string): Promise<void> {
  for (const { run } of (await readOffers(link)) ?? [])
    if (run.startsWith(familyOf(folder))) await withdraw(link, run);
}

/** Has workers play a run's episodes. All that matters is held here, so whatever Redis forgets is put there again. */
export class Coordinator {
  private readonly tickets = new Tickets((ticket) => this.enqueueSoon(ticket));
  private readonly roster: Roster;
  private readonly offer: Offer;
  private readonly serving = new Set<string>();
  private readonly fresh: Ticket[] = [];
  private queue?: Queue;
  /** Writes to Redis go one after another, so that none comes after the clearing up. */
  private writing: Promise<unknown> = Promise.resolve();
  private isMending = false;
  private timer?: NodeJS.Timeout;
  private remindAt = performance.now() + FIRST_REMINDER_MS;

  constructor(private readonly given: Coordination) {
    const { info, folder, timeoutMs, signal } = given;
    const run = `${familyOf(folder)}-${randomBytes(6).toString('hex')}`;
    const version = info.versions.routebench ?? '';
    this.offer = { run, version, postedAt: Date.now(), timeoutMs, info: shareable(info) };
    this.roster = new Roster({ ...given, tickets: this.tickets, collect: (ticket) => this.collect(ticket) });
    signal.addEventListener('abort', () => this.tickets.callOffAll());
  }

  readonly play: PlayElsewhere = (job, stopping) => this.tickets.play(job, stopping);

  async start(): Promise<void> {
    await this.mend();
    this.timer = setInterval(() => this.pulse(), pulseMs(this.given.timeoutMs));
  }

  async close(): Promise<void> {
    const { link } = this.given;
    clearInterval(this.timer);
    await link.stopListening(names.requests(this.offer.run));
    this.roster.close();
    await this.writing;
    await link.attempt(async () => this.queue?.close());
    await withdraw(link, this.offer.run);
  }

  private pulse(): void {
    const { link, timeoutMs, say } = this.given;
    const now = performance.now();
    this.roster.dropSilent(timeoutMs);
    if (!this.roster.isEmpty) this.remindAt = now + FIRST_REMINDER_MS;
    if (now >= this.remindAt) {
      say(
        `Waiting for a worker on Redis at ${link.address.name}; start one with: routebench worker --queue URL`,
      );
      this.remindAt = now + REMINDER_MS;
    }
    if (this.isMending) return;
    this.isMending = true;
    this.writing = this.writing.then(() => this.mend()).finally(() => (this.isMending = false));
  }

  /** Puts back whatever Redis has lost. A ticket's id is its job's, and BullMQ ignores a job that it has already. */
  private async mend(): Promise<void> {
    const { link } = this.given;
    await link.listen(names.requests(this.offer.run), (text) => void this.answer(text));
    await post(link, this.offer);
    await this.useQueue(async (queue) => {
      const waiting = await queue.getWaitingCount();
      const unclaimed = this.tickets.unclaimed();
      // A few are always on their way from the queue to a worker.
      if (waiting < unclaimed.length / 2) await this.enqueue(queue, unclaimed);
    });
  }

  private enqueueSoon(ticket: Ticket): void {
    if (this.fresh.push(ticket) > 1) return;
    this.writing = this.writing.then(() => {
      const tickets = this.fresh.splice(0);
      return this.useQueue((queue) => this.enqueue(queue, tickets));
    });
  }

  private async enqueue(queue: Queue, tickets: Ticket[]): Promise<void> {
    const opts = { removeOnComplete: true, removeOnFail: true };
    await queue.addBulk(
      tickets.map(({ id, job, losses }) => ({
        name: 'episode',
        data: job.key,
        opts: { ...opts, jobId: id, lifo: losses > 0 },
      })),
    );
  }

  private async useQueue(work: (queue: Queue) => Promise<void>): Promise<void> {
    await this.given.link.attempt(async (connection) => {
      if (!this.queue) {
        const options = { prefix: PREFIX, streams: { events: { maxLen: 100 } }, skipWaitingForReady: true };
        const queue = new (loadBullMQ().Queue)(this.offer.run, { connection, ...options });
        // The link says what goes wrong. A queue that fails to start never recovers, so it is not kept.
        await queue
          .on('error', () => {})
          .waitUntilReady()
          .catch((error: unknown) => queue.close().then(() => Promise.reject(error as Error)));
        this.queue = queue;
      }
      await work(this.queue);
    });
  }

  private async answer(text: string): Promise<void> {
    const request = readMessage(requestSchema, text);
    const ask = request && REQUESTS[request.kind].ask.safeParse(request.ask).data;
    if (!request || !ask) return;
    const { id, worker, kind } = request;
    const name = `${worker} ${id}`;
    if (this.serving.has(name)) return;
    this.serving.add(name);
    const answer = await this.roster.serve(worker, kind, ask);
    await this.given.link.send(names.answers(this.offer.run, worker), { id, answer });
    this.serving.delete(name);
  }

  private collect(ticket: string): Promise<string | undefined> {
    return this.given.link.attempt(
      async (redis) => (await redis.getdel(names.result(this.offer.run, ticket))) ?? undefined,
    );
  }
}
