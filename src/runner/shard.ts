import { plannedEpisodes, type RunInfo } from '../records/run.js';
import type { Task } from '../tasks/task.js';

export type Shard = NonNullable<RunInfo['shard']>;

/** The ids of the tasks on each shared back end. Its name is left out, since that may be a path on this machine. */
export function sharingGroups(tasks: Task[]): string[][] | undefined {
  const groups = new Map<string, string[]>();
  for (const { id, backendKey } of tasks)
    if (backendKey !== undefined && !groups.get(backendKey)?.push(id)) groups.set(backendKey, [id]);
  return groups.size > 0 ? [...groups.values()] : undefined;
}

/** How much of the whole run a folder plays, from 0 to 1. Its budget and rate limit are cut to that. */
export function portionOf(info: RunInfo): number {
  if (!info.shard) return 1;
  return plannedEpisodes(info).length / plannedEpisodes({ ...info, shard: undefined }).length;
}
