import { availableParallelism } from 'node:os';
import { cpuTimes } from './cpu-times.js';

const LOOK_EVERY_MS = 20;
/** On a busy machine, a turn that lasts longer than this is taken for a page that is slow or hung. */
const LEASE_MS = 1000;

/** Who is served first: episodes under way, then those that wait to begin, then work done in advance. */
const NEEDS = ['step', 'opening', 'spare'] as const;
export type Need = (typeof NEEDS)[number];

/**
 * Lets as many episodes work on their pages at once as there are cores, so that the rest wait here, where it is
 * counted apart, and not inside a timed phase. A turn that only waits for its page loses its core to the next in line.
 */
export class CpuScheduler {
  private readonly lines: Record<Need, (() => void)[]> = { step: [], opening: [], spare: [] };
  /** The turns that hold a core, oldest first. */
  private readonly holding = new Set<{ since: number }>();
  /** Turns under way, with or without a core. */
  private turns = 0;
  private watch?: NodeJS.Timeout;

  constructor(
    readonly count = availableParallelism(),
    private readonly readTimes = cpuTimes,
  ) {}

  /** Waits for a turn, and returns what ends it. */
  take(need: Need): Promise<() => void> {
    return new Promise((resolve) => {
      this.lines[need].push(() => resolve(this.begin()));
      this.admit();
    });
  }

  private begin(): () => void {
    const turn = { since: performance.now() };
    let ended = false;
    this.holding.add(turn);
    this.turns++;
    return () => {
      if (ended) return;
      ended = true;
      this.holding.delete(turn);
      this.turns--;
      this.admit();
    };
  }

  private admit(): void {
    const lines = NEEDS.map((need) => this.lines[need]);
    for (const line of lines) while (line.length > 0 && this.holding.size < this.count) line.shift()?.();
    if (lines.some((line) => line.length > 0)) {
      this.watch ??= this.watchMachine();
    } else {
      clearInterval(this.watch);
      this.watch = undefined;
    }
  }

  private watchMachine(): NodeJS.Timeout {
    let before = { ...this.readTimes(), at: performance.now() };
    return setInterval(() => {
      const now = { ...this.readTimes(), at: performance.now() };
      const elapsed = now.at - before.at;
      // A container sees its host's cores, most of which it may not use.
      const idle = Math.min(now.idle - before.idle, this.count * elapsed - (now.busy - before.busy));
      before = now;
      this.reclaim(Math.round(idle / elapsed));
    }, LOOK_EVERY_MS);
  }

  private reclaim(idleCores: number): void {
    // The lease grows with the turns that have outrun it, or pages that are heavy would all be let in.
    const overdue = performance.now() - (LEASE_MS * this.turns) / this.count;
    for (const [place, turn] of [...this.holding].entries())
      if (place < idleCores || turn.since < overdue) this.holding.delete(turn);
    this.admit();
  }
}

/** One for the process, since all its episodes share the machine. */
export const cores: CpuScheduler = new CpuScheduler();

/** One episode's use of the cores. */
export class CpuSlot {
  private end?: () => void;

  /** Waits for a turn, and says for how many milliseconds. */
  async take(need: Need): Promise<number> {
    const start = performance.now();
    this.end = await cores.take(need);
    return performance.now() - start;
  }

  give(): void {
    this.end?.();
  }
}
