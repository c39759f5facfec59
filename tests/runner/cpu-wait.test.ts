import { afterAll, expect, test, vi } from 'vitest';
import { BrowserSupervisor } from '../../src/runner/browser-supervisor.js';
import { cores } from '../../src/runner/cpu-scheduler.js';
import { playCounter } from './counter.js';

const keeper = new BrowserSupervisor({});
afterAll(() => keeper.close());

test('an episode waits for the CPU before it opens and after each reply, and that is no part of a phase', async () => {
  const HOUR = 3_600_000;
  const now = performance.now.bind(performance);
  const events: string[] = [];
  let waited = 0;
  // Each wait moves the clock on by an hour.
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => now() + waited);
  const take = vi.spyOn(cores, 'take').mockImplementation(async (need) => {
    waited += HOUR;
    events.push(need);
    return () => events.push('end');
  });
  const { episode, steps } = await playCounter(keeper, { onCall: () => events.push('model') });
  for (const spy of [clock, take]) spy.mockRestore();

  const hours = (ms) => Math.round(ms / HOUR);
  expect(events.join(' ')).toBe(`opening end ${'model step end '.repeat(3).trim()}`);
  expect(steps.map(({ ms }) => hours(ms.queue))).toEqual([2, 1, 1]);
  const { queue, ...phases } = episode.ms;
  expect([episode.outcome, hours(queue), Math.max(...Object.values(phases).map(hours))]).toEqual([
    'pass',
    4,
    0,
  ]);
});
