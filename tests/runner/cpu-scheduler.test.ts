import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { CpuScheduler, cpuTimes, type Priority } from '../../src/runner/cpu-scheduler.js';
import { scratch } from '../cli/command.js';

const group = scratch();

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Two cores of a machine that keeps this many busy and this many idle. */
function machine(busy: number, idle: number) {
  const cores = new CpuScheduler(2, () => ({
    busy: busy * performance.now(),
    idle: idle * performance.now(),
  }));
  const admitted = new Map<string, () => void>();
  return {
    admitted,
    ask(priority: Priority, names: string) {
      for (const name of names) void cores.take(priority).then((end) => admitted.set(name, end));
    },
    async after(ms: number) {
      await vi.advanceTimersByTimeAsync(ms);
      return [...admitted.keys()].join('');
    },
  };
}

test('a core serves one turn at a time, and episodes under way go before those that wait to begin', async () => {
  const { ask, after, admitted } = machine(2, 0);
  ask('opening', 'abc');
  ask('spare', 'z');
  ask('step', 'st');
  expect(await after(100)).toBe('ab');
  admitted.get('a')();
  admitted.get('a')();
  expect(await after(0)).toBe('abs');
  for (const name of 'bst') await after(0).then(admitted.get(name));
  expect(await after(0)).toBe('abstcz');
  expect(vi.getTimerCount()).toBe(0);
});

test('turns that leave the cores idle hold nobody up', async () => {
  const { ask, after } = machine(0, 2);
  ask('step', 'abcdef');
  expect(await after(40)).toBe('abcdef');
});

test("a host's idle cores are not ours to use", async () => {
  const { ask, after } = machine(2, 62);
  ask('step', 'abcdef');
  expect(await after(500)).toBe('ab');
});

test('on a busy machine a hung turn loses its core, but ever more slowly', async () => {
  const { ask, after } = machine(2, 0);
  ask('step', 'abcdefghij');
  expect(await after(1100)).toBe('abcd');
  expect(await after(1500)).toBe('abcd');
  expect(await after(1000)).toBe('abcdef');
});

test("the machine's times grow with the work that is done", () => {
  const before = cpuTimes();
  const start = process.cpuUsage();
  while (process.cpuUsage(start).user < 60_000) Math.sqrt(Math.random());
  expect(cpuTimes().busy).toBeGreaterThan(before.busy);
  expect(cpuTimes().idle).toBeGreaterThanOrEqual(before.idle);
});

test('in a container, only its own work counts', () => {
  writeFileSync(join(group, 'cpu.max'), '200000 100000\n');
  writeFileSync(join(group, 'cpu.stat'), 'usage_usec 1500000\nuser_usec 1000000\nsystem_usec 500000\n');
  expect(cpuTimes(group).busy).toBe(1500);
});
