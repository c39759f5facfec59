import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { keyOf } from '../../records/episode.js';
import { FILES } from '../../records/files.js';
import { plannedEpisodes, type RunInfo } from '../../records/run.js';
import { Journal } from '../../runner/journal.js';
import type { ShardFolder } from './shards.js';

/** The first shard's record, with the earliest start and every version that had a part in it. */
function wholeInfo(shards: [ShardFolder, ...ShardFolder[]]): RunInfo {
  const infos = shards.map(({ info }) => info);
  const versions = Object.keys(shards[0].info.versions).map((name): [string, string] => [
    name,
    [...new Set(infos.flatMap(({ versions }) => versions[name] ?? []))].join(', '),
  ]);
  return {
    ...shards[0].info,
    shard: undefined,
    startedAt: infos.map(({ startedAt }) => startedAt).reduce((a, b) => (a < b ? a : b)),
    versions: Object.fromEntries(versions),
  };
}

/** Writes the records that an unsharded run would have written. */
export function joinShards(shards: [ShardFolder, ...ShardFolder[]], folder: string): void {
  const info = wholeInfo(shards);
  const played = new Map(
    shards.flatMap(({ episodes, folder }) =>
      episodes.map((episode) => [keyOf(episode), { episode, folder }]),
    ),
  );
  const journal = new Journal(folder);
  try {
    journal.begin(info);
    for (const key of plannedEpisodes(info)) {
      const found = played.get(keyOf(key));
      if (found) journal.copy(found.episode, found.folder);
    }
  } finally {
    journal.close();
  }
  // Each line of these begins with its line break, so they join end to end.
  for (const log of [FILES.spending, FILES.replies])
    for (const path of shards.map((shard) => join(shard.folder, log)).filter((path) => existsSync(path)))
      appendFileSync(join(folder, log), readFileSync(path));
}
