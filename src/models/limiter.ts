import { Changes } from './changes.js';
import { Fault } from './fault.js';

/** Caps the calls in flight: a rate limit halves the cap, and successes win it back slowly. */
export class Limiter {
  private readonly changes = new Changes();
  private cap: number;
  private running = 0;
  private halvings = 0;

  constructor(private readonly most: number) {
    this.cap = most;
  }

  async run<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
    while (this.running + 1 > this.cap) await this.changes.next(signal);
    const halvings = this.halvings;
    this.running++;
    try {
      const result = await work();
      this.cap = Math.min(this.most, this.cap + 1 / (4 * this.cap));
      return result;
    } catch (error) {
      // Calls that set out together are refused together, and that is one piece of news.
      if (error instanceof Fault && error.reason === 'limited' && halvings === this.halvings) {
        this.cap = Math.max(1, this.cap / 2);
        this.halvings++;
      }
      throw error;
    } finally {
      this.running--;
      this.changes.announce();
    }
  }
}
