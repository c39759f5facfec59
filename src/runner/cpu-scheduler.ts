// Keeps a crowded machine out of the measured latencies.
//
// With 32 episodes on two cores, every observation would take many times longer than it does alone. So an episode
// takes a turn before it works on its page, and ends the turn while the model thinks. Only as many turns run at once
// as there are cores. The wait for a turn is recorded as `queue`, and is no part of any route's latency.
//
//   const endTurn = await cores.take('step'); // act, settle, observe
//   endTurn();
//
// A turn may do no work, as when its site is slow. It then carries on without its core, which goes to the next in
// line. That happens when the machine has idle cores, or when the turn has outlasted its lease.
import { existsSync, readFileSync } from 'node:fs';
import { availableParallelism, cpus } from 'node:os';
import { sum } from '../base/values.js';

const SAMPLE_EVERY_MS = 20;
/** On a busy machine, a turn that lasts longer than this is taken for a page that is slow or hung. */
const LEASE_MS = 1000;

/** Who is served first: episodes under way, then those that wait to begin, then work done in advance. */
const PRIORITIES = ['step', 'opening', 'spare'] as const;
export type Priority = (typeof PRIORITIES)[number];

/** Milliseconds so far. `idle` is the whole machine's, but a container's neighbours do not count as `busy`. */
export function cpuTimes(cgroup = '/sys/fs/cgroup'): { busy: number; idle: number } {
  const times = cpus().map((core) => core.times);
  // The root group has a limit file only inside a container.
  const busy = existsSync(`${cgroup}/cpu.max`)
    ? Number(/^usage_usec (\d+)/m.exec(readFileSync(`${cgroup}/cpu.stat`, 'utf8'))?.[1]) / 1000
    : sum(times, ({ user, nice, sys, irq }) => user + nice + sys + irq);
  return { busy, idle: sum(times, ({ idle }) => idle) };
}

interface Turn {
  since: number;
}

export class CpuScheduler {
  private readonly waiting: Record<Priority, (() => void)[]> = { step: [], opening: [], spare: [] };
  private readonly running = new Set<Turn>();
  /** The running turns that still hold a core, oldest first. */
  private readonly holding = new Set<Turn>();
  private sampler?: NodeJS.Timeout;

  constructor(
    readonly count = availableParallelism(),
    private readonly readTimes = cpuTimes,
  ) {}

  /** Waits for a turn, and returns what ends it. Ending it twice does no harm. */
  async take(priority: Priority): Promise<() => void> {
    const turn = { since: 0 };
    await new Promise<void>((resolve) => {
      this.waiting[priority].push(() => {
        turn.since = performance.now();
        this.running.add(turn);
        this.holding.add(turn);
        resolve();
      });
      this.admit();
    });
    return () => {
      this.running.delete(turn);
      this.holding.delete(turn);
      this.admit();
    };
  }

  /** Gives out the free cores. The machine's load is sampled only while somebody is left waiting. */
  private admit(): void {
    const queues = PRIORITIES.map((priority) => this.waiting[priority]);
    for (const queue of queues) while (queue.length > 0 && this.holding.size < this.count) queue.shift()?.();
    if (queues.some((queue) => queue.length > 0)) {
      this.sampler ??= this.sampleLoad();
    } else {
      clearInterval(this.sampler);
      this.sampler = undefined;
    }
  }

  private sampleLoad(): NodeJS.Timeout {
    let before = { ...this.readTimes(), at: performance.now() };
    return setInterval(() => {
      const now = { ...this.readTimes(), at: performance.now() };
      const elapsed = now.at - before.at;
      // A container sees its host's cores, most of which it may not use.
      const idle = Math.min(now.idle - before.idle, this.count * elapsed - (now.busy - before.busy));
      before = now;
      this.reclaimCores(Math.round(idle / elapsed));
    }, SAMPLE_EVERY_MS);
  }

  /** Takes a core from one of the oldest turns for each core that is idle, and from every turn whose lease is over. */
  private reclaimCores(idleCores: number): void {
    // The more turns share the cores, the longer each one takes, so the lease grows with their number.
    // With a fixed lease, heavy pages would all outlast it, and soon all be running at once.
    const lease = (LEASE_MS * this.running.size) / this.count;
    for (const [place, turn] of [...this.holding].entries())
      if (place < idleCores || performance.now() - turn.since > lease) this.holding.delete(turn);
    this.admit();
  }
}

/** One for the process, since all its episodes share the machine. */
export const cores: CpuScheduler = new CpuScheduler();

/** One episode's turns, of which it has at most one at a time. */
export class CpuSlot {
  private end?: () => void;

  /** Waits for a turn, and returns how many milliseconds that took. */
  async take(priority: Priority): Promise<number> {
    const start = performance.now();
    this.end = await cores.take(priority);
    return performance.now() - start;
  }

  give(): void {
    this.end?.();
  }
}
