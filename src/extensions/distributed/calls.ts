import type { LocalCallGate, EndCall } from '../../models/spending/call-gate.js';
import { ModelError } from '../../models/model.js';
import type { Answer, Ask } from './protocol.js';

/** One worker's model calls, in the coordinator's accounts. */
export class Calls {
  private readonly calls = new Map<string, { waiting: AbortController; end?: EndCall }>();

  constructor(private readonly admission?: LocalCallGate) {}

  async open({ call, model, likely, ceiling }: Ask<'open'>): Promise<Answer<'open'>> {
    if (!this.admission) return { refusal: 'This run calls no real model.' };
    const entry = this.calls.get(call) ?? { waiting: new AbortController() };
    const { signal } = entry.waiting;
    this.calls.set(call, entry);
    try {
      // Asked again, so the answer was lost. Without a new turn, all that an outage held up would start together.
      if (entry.end) await this.admission.turn(model, signal);
      else {
        const end = await this.admission.open(model, likely, ceiling, signal);
        if (signal.aborted) end('free', 'failed');
        else entry.end = end;
      }
      signal.throwIfAborted();
      return {};
    } catch (error) {
      if (signal.aborted) return { refusal: 'The call was withdrawn.' };
      this.calls.delete(call);
      if (error instanceof ModelError) return { refusal: error.message };
      throw error;
    }
  }

  end({ call, bill, ending }: Ask<'end'>): void {
    const entry = this.calls.get(call);
    this.calls.delete(call);
    entry?.waiting.abort();
    entry?.end?.(bill, ending);
  }

  /** Nobody will say what these cost, so the budget counts the most that they can have. */
  abandon(): void {
    for (const call of this.calls.keys()) this.end({ call, bill: 'lost', ending: 'failed' });
  }
}
