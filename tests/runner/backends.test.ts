import fc from 'fast-check';
import { expect, test } from 'vitest';
import { forEachJob } from '../../src/runner/backends.js';

test('every job is played once, and those that share a backend one at a time and in order', async () => {
  const specs = fc.array(fc.record({ backendKey: fc.constantFrom(undefined, 'a', 'b'), ticks: fc.nat(5) }));
  await fc.assert(
    fc.asyncProperty(specs, fc.integer({ min: 1, max: 6 }), async (tasks, workers) => {
      const jobs = tasks.map((task, index) => ({ task, index }));
      const [busy, played] = [new Set(), []];
      await forEachJob(jobs, workers, async (job) => {
        const { backendKey, ticks } = job.task;
        expect(busy.has(backendKey)).toBe(false);
        if (backendKey) busy.add(backendKey);
        played.push(job);
        for (let tick = 0; tick < ticks; tick++) await Promise.resolve();
        busy.delete(backendKey);
      });
      expect(played.toSorted((a, b) => a.index - b.index)).toEqual(jobs);
      const onA = (all) => all.filter(({ task }) => task.backendKey === 'a');
      expect(onA(played)).toEqual(onA(jobs));
    }),
    { seed: 1 },
  );
});

test('a job that waits for its backend does not hold up the jobs behind it', () => {
  const jobs = ['a', 'a', undefined, 'b', undefined].map((backendKey, index) => ({
    task: { backendKey },
    index,
  }));
  const begun = [];
  void forEachJob(jobs, 3, ({ index }) => new Promise(() => begun.push(index)));
  expect(begun).toEqual([0, 2, 3]);
});
