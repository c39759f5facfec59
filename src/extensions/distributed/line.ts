import { randomUUID } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import type { Offer } from './board.js';
import type { Link } from './link.js';
import {
  type Answer,
  type Ask,
  type Kind,
  names,
  pulseMs,
  readMessage,
  REQUESTS,
  responseSchema,
} from './protocol.js';

const FAREWELL_MS = 2000;

/** Why a line went dead. Whatever was waiting on it throws one of these. */
export const CUT = {
  over: new Error('The run is over.'),
  silent: new Error('The coordinator stopped answering.'),
  dropped: new Error('The coordinator gave this worker up.'),
  left: new Error('Left the run.'),
};

/** A worker's line to one coordinator. Once it is cut it stays so, and the worker comes back as a new one. */
export class Line {
  private readonly id = randomUUID();
  private readonly cutter = new AbortController();
  /** Aborts, with one of `CUT`, when the worker must stop playing. */
  readonly signal = this.cutter.signal;
  private readonly waiting = new Map<number, (answer: unknown) => void>();
  private asked = 0;
  private deadline?: NodeJS.Timeout;
  private beating?: NodeJS.Timeout;

  constructor(
    readonly link: Link,
    readonly offer: Offer,
  ) {
    setMaxListeners(0, this.signal);
  }

  cut(reason: Error): void {
    clearTimeout(this.deadline);
    clearTimeout(this.beating);
    this.cutter.abort(reason);
  }

  async listen(): Promise<void> {
    const { link, offer } = this;
    await link.listen(names.over(offer.run), () => this.cut(CUT.over));
    await link.listen(names.answers(offer.run, this.id), (text) => {
      const response = readMessage(responseSchema, text);
      if (response) this.waiting.get(response.id)?.(response.answer);
    });
  }

  /** Joins the run, and from then on shows signs of life. */
  async join(ask: Ask<'join'>): Promise<void> {
    this.extend(performance.now());
    await this.ask('join', ask);
    this.beat();
  }

  /** Repeats the request until it is answered. Throws the signal's reason if that aborts first. */
  async ask<K extends Kind>(kind: K, ask: Ask<K>, signal = this.signal): Promise<Answer<K>> {
    signal.throwIfAborted();
    const id = ++this.asked;
    const send = (): void =>
      void this.link.send(names.requests(this.offer.run), { id, worker: this.id, kind, ask });
    const repeating = setInterval(send, pulseMs(this.offer.timeoutMs));
    let giveUp = (): void => {};
    const given = await new Promise((resolve) => {
      signal.addEventListener('abort', (giveUp = () => resolve(undefined)));
      this.waiting.set(id, resolve);
      send();
    });
    clearInterval(repeating);
    signal.removeEventListener('abort', giveUp);
    this.waiting.delete(id);
    const answer = REQUESTS[kind].answer.safeParse(given).data;
    if (answer) return answer as Answer<K>;
    if (!signal.aborted) this.cut(CUT.dropped);
    throw signal.aborted ? signal.reason : this.signal.reason;
  }

  /** Says a last word if anybody is there to hear it. */
  async tell<K extends 'leave' | 'refuse'>(kind: K, ask: Ask<K>): Promise<void> {
    if (this.signal.reason !== CUT.over)
      await this.ask(kind, ask, AbortSignal.timeout(FAREWELL_MS)).catch(() => {});
  }

  async close(): Promise<void> {
    this.cut(CUT.left);
    await this.link.stopListening(names.over(this.offer.run));
    await this.link.stopListening(names.answers(this.offer.run, this.id));
  }

  private beat(): void {
    const sentAt = performance.now();
    this.ask('beat', {}).then(
      () => {
        if (this.signal.aborted) return;
        this.extend(sentAt);
        this.beating = setTimeout(() => this.beat(), pulseMs(this.offer.timeoutMs));
      },
      () => {},
    );
  }

  /** A worker stops well before it is given up, so that no episode is played in two places at once. */
  private extend(from: number): void {
    clearTimeout(this.deadline);
    if (this.signal.aborted) return;
    const left = from + (this.offer.timeoutMs * 2) / 3 - performance.now();
    this.deadline = setTimeout(() => this.cut(CUT.silent), Math.max(0, left));
  }
}
