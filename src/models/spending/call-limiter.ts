// Every attempt at a model call passes a limiter, which keeps the run's three limits: calls in flight, budget and rate.
//
//   const end = await limiter.open('openai:small', estimate, ceiling, signal); // waits, or throws a `budget` error
//   end({ usage, cost }, 'answered');                                        // frees what the ceiling held back
import PQueue from 'p-queue';
import type { Budget } from './budget.js';
import { ConcurrencyLimiter } from './concurrency-limiter.js';
import type { Bill, Charge, Ledger } from './ledger.js';

/** How a call ended: with a reply, with the provider's word that it is rate-limited, or in another way. */
export const CALL_OUTCOMES = ['answered', 'limited', 'failed'] as const;
export type CallOutcome = (typeof CALL_OUTCOMES)[number];

export type EndCall = (bill: Bill, outcome: CallOutcome) => void;

/** On a queue's worker, the limiter passes each question on to the coordinator's. */
export interface CallLimiter {
  readonly budget?: Budget;
  open(model: string, estimate: Charge, ceiling: Charge, signal: AbortSignal): Promise<EndCall>;
}

interface ModelLimiters {
  concurrency: ConcurrencyLimiter;
  rate: PQueue;
}

/** Keeps the limits in this process. The budget is shared; each model has the other two to itself. */
export class LocalCallLimiter implements CallLimiter {
  private readonly models = new Map<string, ModelLimiters>();

  constructor(
    private readonly ledger: Ledger,
    private concurrency: number,
    private readonly perMinute?: number,
  ) {}

  get budget(): Budget | undefined {
    return this.ledger.budget;
  }

  async open(model: string, estimate: Charge, ceiling: Charge, signal: AbortSignal): Promise<EndCall> {
    const leave = await this.limitersOf(model).concurrency.enter(signal);
    let settle: ((bill: Bill) => void) | undefined;
    const end: EndCall = (bill, outcome) => {
      leave(outcome);
      settle?.(bill);
    };
    try {
      settle = await this.ledger.open(model, estimate, ceiling, signal);
      // Last, so that calls which the budget held back do not then start together.
      await this.turn(model, signal);
      return end;
    } catch (error) {
      end('free', 'failed');
      throw error;
    }
  }

  /** Waits until the rate limit allows another call. */
  turn(model: string, signal: AbortSignal): Promise<void> {
    return this.limitersOf(model).rate.add(() => {}, { signal });
  }

  /** Sets the most calls in flight to one model. */
  resize(concurrency: number): void {
    this.concurrency = concurrency;
    for (const limiters of this.models.values()) limiters.concurrency.resize(concurrency);
  }

  private limitersOf(model: string): ModelLimiters {
    // Calls are spaced evenly, which keeps the rate whatever the length of the provider's window.
    const spacing = this.perMinute ? { intervalCap: 1, interval: 60_000 / this.perMinute, strict: true } : {};
    const limiters = this.models.get(model) ?? {
      concurrency: new ConcurrencyLimiter(this.concurrency),
      rate: new PQueue(spacing),
    };
    this.models.set(model, limiters);
    return limiters;
  }
}
