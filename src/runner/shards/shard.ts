import { sharingGroups } from '../backends.js';
import { readRunInfo } from '../../records/folder.js';
import { UsageError } from '../../base/errors.js';
import { plannedEpisodes, type RunInfo } from '../../records/run.js';
import type { Task } from '../../tasks/task.js';
import type { RunOptions } from '../options.js';

export type Shard = NonNullable<RunInfo['shard']>;

/** How much of the whole run a folder plays, from 0 to 1. Its budget and rate limit are cut to that. */
export function portionOf(info: RunInfo): number {
  if (!info.shard) return 1;
  return plannedEpisodes(info).length / plannedEpisodes({ ...info, shard: undefined }).length;
}

export const nameOfShard = (shard?: Shard): string =>
  shard ? `shard ${shard.index}/${shard.count}` : 'a whole run';

/** The part of the plan to play here, if it is only a part. A resumed or replayed shard stays that shard. */
export function chooseShard(tasks: Task[], options: RunOptions, resumed?: RunInfo): Shard | undefined {
  const { shard, ownBackEnd, replay, resume } = options;
  if (resumed && shard && nameOfShard(shard) !== nameOfShard(resumed.shard))
    throw new UsageError(`${resume} is ${nameOfShard(resumed.shard)}; resume it without --shard.`);
  if (ownBackEnd && !shard) throw new UsageError('--own-back-end is for a shard; add --shard I/N.');
  if (resumed) return resumed.shard;
  if (shard) return { ...shard, together: ownBackEnd ? undefined : sharingGroups(tasks) };
  return replay ? readRunInfo(replay).shard : undefined;
}
