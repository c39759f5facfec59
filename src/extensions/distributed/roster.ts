import { sum } from '../../base/values.js';
import type { LocalCallGate } from '../../models/spending/call-gate.js';
import { keyOf } from '../../records/episode.js';
import { count } from '../../report/format.js';
import type { ReplyStore } from '../../models/replies/reply-store.js';
import { Calls } from './calls.js';
import type { Say } from './link.js';
import type { Answer, Ask, Kind } from './protocol.js';
import { unpackResult } from './result.js';
import type { Tickets } from './tickets.js';

export interface Books {
  tickets: Tickets;
  replies: ReplyStore;
  /** Only a real model has limits. */
  admission?: LocalCallGate;
  /** The version of the coordinator's own browser. */
  browser: string;
  /** Takes a ticket's result out of Redis. */
  collect(ticket: string): Promise<string | undefined>;
  say: Say;
}

interface Member {
  id: string;
  name: string;
  slots: number;
  heardAt: number;
  calls: Calls;
}

type Serving = {
  [K in Exclude<Kind, 'refuse' | 'join'>]: (
    member: Member,
    ask: Ask<K>,
  ) => Answer<K> | void | Promise<Answer<K> | void>;
};

/** The workers of a run, and what the coordinator does at their request. */
export class Roster {
  private readonly members = new Map<string, Member>();
  private readonly refusers = new Set<string>();

  private readonly serving: Serving = {
    beat: () => {},
    leave: (member) => this.drop(member, 'left'),
    claim: ({ id }, ask) => {
      const ticket = this.books.tickets.claim(ask.ticket, id);
      return ticket && { key: ticket.job.key, again: ticket.losses > 0 };
    },
    open: ({ calls }, ask) => calls.open(ask),
    end: ({ calls }, ask) => calls.end(ask),
    find: async (_, { key }) => ({ found: await this.books.replies.find(key) }),
    keep: (_, { key, saved }) => this.books.replies.save(key, saved),
    done: async (member, ask) => {
      const text = await this.books.collect(ask.ticket);
      const ticket = this.books.tickets.heldBy(ask.ticket, member.id);
      if (!ticket || text === undefined) return { missing: ticket !== undefined };
      const result = unpackResult(text);
      if (result && keyOf(result.episode) === keyOf(ticket.job.key)) return ticket.finish(result);
      return this.drop(member, 'sent a result that cannot be read');
    },
  };

  constructor(private readonly books: Books) {}

  get isEmpty(): boolean {
    return this.members.size === 0;
  }

  /** Gives nothing to a worker that has been given up. `ask` has been checked against its kind. */
  async serve(worker: string, kind: Kind, ask: unknown): Promise<object | undefined> {
    if (kind === 'refuse') return this.hearRefusal(worker, ask as Ask<'refuse'>);
    if (kind === 'join') return this.join(worker, ask as Ask<'join'>);
    const member = this.members.get(worker);
    if (!member) return undefined;
    member.heardAt = performance.now();
    return (await this.serving[kind](member, ask as never)) ?? {};
  }

  dropSilent(timeoutMs: number): void {
    for (const member of this.members.values())
      if (performance.now() - member.heardAt > timeoutMs)
        this.drop(member, `was silent for ${timeoutMs / 1000} s`);
  }

  close(): void {
    for (const { calls } of this.members.values()) calls.abandon();
    this.members.clear();
  }

  private hearRefusal(id: string, { name, cause }: Ask<'refuse'>): object {
    if (!this.refusers.has(id)) this.books.say(`Worker ${name} refused the run: ${cause}`);
    this.refusers.add(id);
    return {};
  }

  private join(id: string, { name, slots, browser }: Ask<'join'>): object {
    if (this.members.has(id)) return {};
    const { admission, say } = this.books;
    this.members.set(id, { id, name, slots, heardAt: performance.now(), calls: new Calls(admission) });
    const other =
      browser === this.books.browser ? '' : ` Its browser is ${browser}, and not ${this.books.browser}.`;
    say(`Worker ${name} joined, for ${count(slots, 'episode')} at a time.${other}`);
    this.resize();
    return {};
  }

  private drop({ id, name, calls }: Member, why: string): void {
    this.members.delete(id);
    calls.abandon();
    const held = this.books.tickets.takeBack(id);
    this.books.say(`Worker ${name} ${why}${held > 0 ? `, with ${count(held, 'episode')} unfinished` : ''}.`);
    this.resize();
  }

  private resize(): void {
    this.books.admission?.resize(sum([...this.members.values()], ({ slots }) => slots) || 1);
  }
}
