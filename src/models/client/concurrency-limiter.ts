import { Changes } from './changes.js';

/** How a call ended: with a reply, with the provider's word that it is rate-limited, or in another way. */
export const ENDINGS = ['answered', 'limited', 'failed'] as const;
export type Ending = (typeof ENDINGS)[number];

/** Caps the calls in flight: a rate limit halves the cap, and successes win it back slowly. */
export class ConcurrencyLimiter {
  private readonly changes = new Changes();
  private cap: number;
  private running = 0;
  private halvings = 0;

  constructor(private most: number) {
    this.cap = most;
  }

  /** For when workers come and go. The cap keeps its share of the most. */
  resize(most: number): void {
    this.cap = Math.max(1, (this.cap / this.most) * most);
    this.most = most;
    this.changes.announce();
  }

  /** Waits for room, and returns what gives it back. */
  async enter(signal: AbortSignal): Promise<(ending: Ending) => void> {
    while (this.running + 1 > this.cap) await this.changes.next(signal);
    const { halvings } = this;
    this.running++;
    return (ending) => {
      if (ending === 'answered') this.cap = Math.min(this.most, this.cap + 1 / (4 * this.cap));
      // Calls that set out together are refused together, and that is one piece of news.
      if (ending === 'limited' && halvings === this.halvings) {
        this.cap = Math.max(1, this.cap / 2);
        this.halvings++;
      }
      this.running--;
      this.changes.announce();
    };
  }
}
