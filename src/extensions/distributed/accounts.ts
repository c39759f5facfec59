import { randomUUID } from 'node:crypto';
import type { CallGate, EndCall } from '../../models/spending/call-gate.js';
import type { Budget } from '../../models/spending/budget.js';
import type { Charge } from '../../models/spending/ledger.js';
import { ModelError } from '../../models/model.js';
import type { ReplyKey, ReplyStore, SavedReply } from '../../models/replies/reply-store.js';
import type { Line } from './line.js';

/** A worker keeps no accounts: it asks the coordinator before each call, and tells it after. */
export class RemoteAccounts implements CallGate, ReplyStore {
  private readonly unheard = new Set<Promise<unknown>>();

  constructor(
    private readonly line: Line,
    readonly budget?: Budget,
  ) {}

  async open(model: string, likely: Charge, ceiling: Charge, signal: AbortSignal): Promise<EndCall> {
    const call = randomUUID();
    const end: EndCall = (bill, ending) => {
      // If the line is cut first, the coordinator counts the call at its ceiling.
      const telling = this.line.ask('end', { call, bill, ending }).catch(() => {});
      this.unheard.add(telling);
      void telling.then(() => this.unheard.delete(telling));
    };
    try {
      const { refusal } = await this.line.ask('open', { call, model, likely, ceiling }, signal);
      if (refusal !== undefined) throw new ModelError('budget', refusal);
      return end;
    } catch (error) {
      end('free', 'failed');
      throw error;
    }
  }

  async find(key: ReplyKey): Promise<SavedReply[]> {
    return (await this.line.ask('find', { key })).found;
  }

  async save(key: ReplyKey, saved: SavedReply): Promise<void> {
    await this.line.ask('keep', { key, saved });
  }

  /** Resolves once the coordinator has the bills of the calls that have ended. */
  async flush(): Promise<void> {
    await Promise.all(this.unheard);
  }
}
