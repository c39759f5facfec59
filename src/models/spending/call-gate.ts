import type { Budget } from './budget.js';
import type { Bill, Charge, Ledger } from './ledger.js';
import { type Ending, ConcurrencyLimiter } from '../client/concurrency-limiter.js';
import { RateLimiter } from '../client/rate-limiter.js';

export type EndCall = (bill: Bill, ending: Ending) => void;

/** What a client asks before every attempt. A queue's worker asks its coordinator's. */
export interface Admitter {
  readonly budget?: Budget;
  open(model: string, likely: Charge, ceiling: Charge, signal: AbortSignal): Promise<EndCall>;
}

/** A run's one keeper of its limits: the calls in flight to each model, the budget and the rate. */
export class CallGate implements Admitter {
  private readonly models = new Map<string, { limiter: ConcurrencyLimiter; pace: RateLimiter }>();

  constructor(
    private readonly ledger: Ledger,
    private concurrency: number,
    private readonly perMinute?: number,
  ) {}

  get budget(): Budget | undefined {
    return this.ledger.budget;
  }

  async open(model: string, likely: Charge, ceiling: Charge, signal: AbortSignal): Promise<EndCall> {
    const leave = await this.of(model).limiter.enter(signal);
    let settle: ((bill: Bill) => void) | undefined;
    const end: EndCall = (bill, ending) => {
      leave(ending);
      settle?.(bill);
    };
    try {
      settle = await this.ledger.open(model, likely, ceiling, signal);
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
    return this.of(model).pace.turn(signal);
  }

  /** Sets the most calls in flight to one model. */
  resize(concurrency: number): void {
    this.concurrency = concurrency;
    for (const { limiter } of this.models.values()) limiter.resize(concurrency);
  }

  private of(model: string): { limiter: ConcurrencyLimiter; pace: RateLimiter } {
    const limits = this.models.get(model) ?? {
      limiter: new ConcurrencyLimiter(this.concurrency),
      pace: new RateLimiter(this.perMinute),
    };
    this.models.set(model, limits);
    return limits;
  }
}
