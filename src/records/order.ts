// The order in which a run plays its episodes. A run may stop at any point, so every prefix of the order has to be
// a fair sample of the suite. With 30 text tasks and 10 visual ones, about every fourth task played is visual.
import { createHash } from 'node:crypto';
import type { EpisodeKey } from './episode.js';
import { type EpisodePlan, plannedEpisodes, type TaskInfo } from './run.js';

/** A number from 0 to 1 that looks random, and is the same for the same text on every machine. */
function hashToFraction(text: string): number {
  return createHash('sha256').update(text).digest().readUIntBE(0, 6) / 2 ** 48;
}

/**
 * A stratified shuffle that depends only on the tasks' ids and categories, not on the order they are given in.
 *
 * Each category is shuffled, and its n tasks are spread over a line from 0 to 1: the k-th goes to a random point in
 * the k-th of n equal parts. Reading the line from the left gives every task the same chance of coming early, and
 * keeps the categories in proportion.
 */
export function shuffledTasks<T extends Pick<TaskInfo, 'id' | 'category'>>(tasks: readonly T[]): T[] {
  const categories = new Map<string, { task: T; draw: number }[]>();
  for (const task of tasks) {
    const members = categories.get(task.category) ?? [];
    members.push({ task, draw: hashToFraction(`rank ${task.id}`) });
    categories.set(task.category, members);
  }
  return [...categories.values()]
    .flatMap((members) =>
      members
        .sort((a, b) => a.draw - b.draw)
        .map(({ task }, rank) => ({
          task,
          position: (rank + hashToFraction(`offset ${task.id}`)) / members.length,
        })),
    )
    .sort((a, b) => a.position - b.position)
    .map(({ task }) => task);
}

/** The first `size` tasks of the shuffle, in the order given. So a larger sample contains a smaller one. */
export function sampleOf<T extends Pick<TaskInfo, 'id' | 'category'>>(tasks: T[], size: number): T[] {
  const drawn = new Set(shuffledTasks(tasks).slice(0, size));
  return tasks.filter((task) => drawn.has(task));
}

/**
 * The planned episodes in the order to play them: every task once before any gets its next seed or repeat. A task's
 * routes and models stay together, so that a provider's slow minute, or an early stop, affects them all alike.
 */
export function playOrder(info: EpisodePlan): EpisodeKey[] {
  const ranks = new Map(shuffledTasks(info.tasks).map(({ id }, rank) => [id, rank]));
  return plannedEpisodes(info).sort(
    (a, b) => a.repeat - b.repeat || a.seed - b.seed || ranks.get(a.task)! - ranks.get(b.task)!,
  );
}
