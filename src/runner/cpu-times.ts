import { sum } from '../base/values.js';
import { existsSync, readFileSync } from 'node:fs';
import { cpus } from 'node:os';

/** Milliseconds so far. `idle` is the whole machine's, but a container's neighbours do not count as `busy`. */
export function cpuTimes(group = '/sys/fs/cgroup'): { busy: number; idle: number } {
  const times = cpus().map((core) => core.times);
  // The root group has a limit file only inside a container.
  const busy = existsSync(`${group}/cpu.max`)
    ? Number(/^usage_usec (\d+)/m.exec(readFileSync(`${group}/cpu.stat`, 'utf8'))?.[1]) / 1000
    : sum(times, ({ user, nice, sys, irq }) => user + nice + sys + irq);
  return { busy, idle: sum(times, ({ idle }) => idle) };
}
