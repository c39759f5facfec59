import { setTimeout as sleep } from 'node:timers/promises';
import { Changes } from './changes.js';

/** Keeps a stated rate limit by spacing calls evenly, which suits a provider's window of any length. */
export class RateLimiter {
  private readonly changes = new Changes();
  private isTaken = false;
  private last = -Infinity;

  constructor(private readonly perMinute = Infinity) {}

  /** Resolves when the next call may start, in the order of asking. */
  async turn(signal: AbortSignal): Promise<void> {
    while (this.isTaken) await this.changes.next(signal);
    const early = this.last + 60_000 / this.perMinute - performance.now();
    if (early > 0) {
      this.isTaken = true;
      await sleep(Math.ceil(early), undefined, { signal }).catch(() => undefined);
      this.isTaken = false;
      this.changes.announce();
      signal.throwIfAborted();
    }
    this.last = performance.now();
  }
}
