// One budget and one rate limit for all workers. The coordinator admits every model call, and keeps the replies that
// were paid for, so that an episode which is played again on another worker does not buy them twice.
import { randomUUID } from 'node:crypto';
import { ModelError } from '../../models/model.js';
import type { ReplyStore } from '../../models/replies/reply-store.js';
import type { Budget } from '../../models/spending/budget.js';
import type { CallLimiter, EndCall, LocalCallLimiter } from '../../models/spending/call-limiter.js';
import type { CoordinatorClient } from './coordinator-client.js';
import type { Answer, WorkerRequest } from './messages.js';

/** The worker's side: it asks before each call, and reports the bill afterwards. */
export function remoteCallLimiter(client: CoordinatorClient, budget?: Budget): CallLimiter {
  return {
    budget,
    async open(model, likely, ceiling, signal) {
      const call = randomUUID();
      const end: EndCall = (bill, outcome) => void client.report({ kind: 'end-call', call, bill, outcome });
      try {
        const { refusal } = await client.ask({ kind: 'open-call', call, model, likely, ceiling }, signal);
        if (refusal !== undefined) throw new ModelError('budget', refusal);
        return end;
      } catch (error) {
        end('free', 'failed');
        throw error;
      }
    },
  };
}

export function remoteReplyStore(client: CoordinatorClient): ReplyStore {
  return {
    find: async (key) => (await client.ask({ kind: 'find-replies', key })).replies ?? [],
    save: (key, saved) => client.report({ kind: 'save-reply', key, saved }),
  };
}

interface OpenCall {
  admitted: Promise<EndCall>;
  ended: AbortController;
  expiry?: NodeJS.Timeout;
}

/** The coordinator's side: the calls that one worker has asked for and not yet ended. */
export class WorkerCalls {
  private readonly calls = new Map<string, OpenCall>();

  constructor(
    private readonly limiter: LocalCallLimiter | undefined,
    /** A call that has not ended after this long has lost its worker. A probe holds no job lock that would show it. */
    private readonly expiryMs: number,
  ) {}

  async open({ call, model, likely, ceiling }: WorkerRequest<'open-call'>): Promise<Answer | null> {
    if (!this.limiter) return { refusal: 'This run calls no real model.' };
    const earlier = this.calls.get(call);
    const ended = earlier?.ended ?? new AbortController();
    const entry: OpenCall = earlier ?? {
      ended,
      admitted: this.limiter.open(model, likely, ceiling, ended.signal),
    };
    this.calls.set(call, entry);
    try {
      await entry.admitted;
      // The first answer was lost. Without a new turn, all the calls that an outage held up would start together.
      if (earlier) await this.limiter.turn(model, ended.signal);
      clearTimeout(entry.expiry);
      entry.expiry = setTimeout(() => this.abandon([call]), this.expiryMs).unref();
      return ended.signal.aborted ? null : {};
    } catch (error) {
      if (error instanceof ModelError) return { refusal: error.message };
      if (ended.signal.aborted) return null;
      throw error;
    }
  }

  end(call: string, ...ending: Parameters<EndCall>): void {
    const entry = this.calls.get(call);
    this.calls.delete(call);
    clearTimeout(entry?.expiry);
    entry?.ended.abort();
    // A call that was never admitted has nothing to settle.
    entry?.admitted.then(
      (end) => end(...ending),
      () => {},
    );
  }

  /** Nobody will report what these calls cost, so the budget counts the most that they can have cost. */
  abandon(calls = [...this.calls.keys()]): void {
    for (const call of calls) this.end(call, 'lost', 'failed');
  }
}
