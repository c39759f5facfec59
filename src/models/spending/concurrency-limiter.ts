import { EventEmitter, once } from 'node:events';
import type { CallOutcome } from './call-limiter.js';

/** Caps the calls in flight. A rate-limit error halves the cap, and each success raises it a little, up to `max`. */
export class ConcurrencyLimiter {
  private readonly events = new EventEmitter().setMaxListeners(0);
  private cap: number;
  private running = 0;
  private halvings = 0;

  constructor(private max: number) {
    this.cap = max;
  }

  /** For when workers come and go. A cap that had been halved stays at half of the new `max`. */
  resize(max: number): void {
    this.cap = Math.max(1, (this.cap / this.max) * max);
    this.max = max;
    this.events.emit('room');
  }

  /** Waits for room, and returns the function to call when the call has ended. */
  async enter(signal: AbortSignal): Promise<(outcome: CallOutcome) => void> {
    while (this.running + 1 > this.cap)
      await once(this.events, 'room', { signal }).catch(() => signal.throwIfAborted());
    const { halvings } = this;
    this.running++;
    return (outcome) => {
      if (outcome === 'answered') this.cap = Math.min(this.max, this.cap + 1 / (4 * this.cap));
      // Calls that started under the same cap are often refused together, which must halve it only once.
      if (outcome === 'limited' && halvings === this.halvings) {
        this.cap = Math.max(1, this.cap / 2);
        this.halvings++;
      }
      this.running--;
      this.events.emit('room');
    };
  }
}
