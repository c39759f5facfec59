// Tasks that name the same `backendKey` change the same data, so only one of them may be open at a time.
// On one machine, and on a queue, `forEachJob` sees to that. Shards cannot wait for each other, so each of the
// `sharingGroups` goes whole to one shard.
import { groupBy } from '../base/values.js';
import type { Task } from '../tasks/task.js';

/**
 * Runs the jobs in order, `concurrency` at a time. A job whose backend is in use waits for it without holding up the
 * jobs behind it: of a1, a2 and b1, two workers begin a1 and b1, and the one that has a1 goes on to a2.
 */
export async function forEachJob<Job extends { task: Pick<Task, 'backendKey'> }>(
  jobs: Job[],
  concurrency: number,
  run: (job: Job) => Promise<void>,
): Promise<void> {
  // All workers draw from this one iterator.
  const untaken = jobs.values();
  const queues = new Map<string | Job, Job[]>();
  async function work(): Promise<void> {
    for (const job of untaken) {
      const backend = job.task.backendKey ?? job;
      if (queues.get(backend)?.push(job)) continue;
      const queue = [job];
      queues.set(backend, queue);
      // Other workers add to the queue meanwhile.
      for (const next of queue) await run(next);
      queues.delete(backend);
    }
  }
  await Promise.all(Array.from({ length: concurrency }, work));
}

/** The ids of the tasks on each shared backend. Its key is left out, since that may be a path on this machine. */
export function sharingGroups(tasks: Task[]): string[][] | undefined {
  const sharing = tasks.filter(({ backendKey }) => backendKey !== undefined);
  const groups = [...groupBy(sharing, ({ backendKey }) => backendKey).values()];
  return groups.length > 0 ? groups.map((group) => group.map(({ id }) => id)) : undefined;
}
