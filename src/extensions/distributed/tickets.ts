import { randomUUID } from 'node:crypto';
import type { EpisodeJob } from '../../runner/episode.js';
import type { Result } from '../../runner/pool.js';
import { totals } from '../../runner/totals.js';

/** An episode that has lost this many workers is taken to be what kills them. */
const MOST_LOSSES = 5;

/** The right to play one episode, once. An episode that loses its worker gets a new id, so the old one is worth nothing. */
export interface Ticket {
  id: string;
  job: EpisodeJob;
  holder?: string;
  losses: number;
  stopping: AbortSignal;
  finish(result?: Result): void;
}

/** The coordinator's account of the episodes that are out. It alone decides which result counts. */
export class Tickets {
  private readonly byId = new Map<string, Ticket>();

  constructor(private readonly onIssue: (ticket: Ticket) => void) {}

  /** Resolves with the episode's one result, or with nothing if it is called off. */
  play(job: EpisodeJob, stopping: AbortSignal): Promise<Result | undefined> {
    return new Promise((resolve) => {
      const callOff = (): void => void (ticket.holder ?? ticket.finish());
      const finish = (result?: Result): void => {
        stopping.removeEventListener('abort', callOff);
        this.byId.delete(ticket.id);
        resolve(result);
      };
      const ticket: Ticket = { id: '', job, losses: 0, stopping, finish };
      stopping.addEventListener('abort', callOff);
      this.issue(ticket);
    });
  }

  /** The first worker to ask has it. */
  claim(id: string, worker: string): Ticket | undefined {
    const ticket = this.byId.get(id);
    if (ticket) ticket.holder ??= worker;
    return this.heldBy(id, worker);
  }

  heldBy(id: string, worker: string): Ticket | undefined {
    const ticket = this.byId.get(id);
    return ticket?.holder === worker ? ticket : undefined;
  }

  unclaimed(): Ticket[] {
    return [...this.byId.values()].filter(({ holder }) => holder === undefined);
  }

  /** Offers a worker's episodes to the others, and returns how many it had. */
  takeBack(worker: string): number {
    const held = [...this.byId.values()].filter(({ holder }) => holder === worker);
    for (const ticket of held) {
      const { key, model } = ticket.job;
      const detail = `Its worker was lost ${++ticket.losses} times.`;
      if (ticket.stopping.aborted) ticket.finish();
      else if (ticket.losses < MOST_LOSSES) this.issue(ticket);
      else
        ticket.finish({
          episode: { ...key, outcome: 'error', reason: 'harness', detail, goal: '', ...totals([], model) },
          steps: [],
        });
    }
    return held.length;
  }

  callOffAll(): void {
    for (const ticket of this.byId.values()) ticket.finish();
  }

  private issue(ticket: Ticket): void {
    this.byId.delete(ticket.id);
    this.byId.set((ticket.id = randomUUID()), ticket);
    ticket.holder = undefined;
    this.onIssue(ticket);
  }
}
