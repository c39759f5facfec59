import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JobQueue } from '../../src/runner/job-queue.js';

test('every job is played once, and those that share a backend one at a time and in order', async () => {
  const specs = fc.array(fc.record({ backendKey: fc.constantFrom(undefined, 'a', 'b'), ticks: fc.nat(5) }));
  await fc.assert(
    fc.asyncProperty(specs, fc.integer({ min: 1, max: 6 }), async (tasks, workers) => {
      const jobs = tasks.map((task, index) => ({ task, index }));
      const queue = new JobQueue(jobs);
      const [busy, played] = [new Set(), []];
      const work = async () => {
        for (let job = queue.take(); job; job = queue.take()) {
          const { backendKey, ticks } = job.task;
          expect(busy.has(backendKey)).toBe(false);
          if (backendKey) busy.add(backendKey);
          played.push(job);
          for (let tick = 0; tick < ticks; tick++) await Promise.resolve();
          busy.delete(backendKey);
          queue.done(job);
        }
      };
      await Promise.all(Array.from({ length: workers }, work));
      expect(played.toSorted((a, b) => a.index - b.index)).toEqual(jobs);
      const onA = (all) => all.filter(({ task }) => task.backendKey === 'a');
      expect(onA(played)).toEqual(onA(jobs));
    }),
    { seed: 1 },
  );
});
