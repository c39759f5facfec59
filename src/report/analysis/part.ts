import type { RunInfo } from '../../records/run.js';

/** "shard 2 of 4" for a folder that holds only part of a run, and null for a whole one. */
export function partOf({ shard }: Pick<RunInfo, 'shard'>): string | null {
  return shard && shard.count > 1 ? `shard ${shard.index} of ${shard.count}` : null;
}
