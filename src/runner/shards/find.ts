// Finds the shards under some folders, and checks that together they are exactly one run.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { FILES } from '../../records/files.js';
import { readRun, readRunInfo } from '../../records/folder.js';
import type { Run, RunInfo } from '../../records/run.js';
import { changesBetween } from '../folder/resume.js';
import { nameOfShard, type Shard } from './shard.js';

/** Downloaded artefacts lie a few folders deep. Searching further would only crawl through a wrong folder. */
const MAX_DEPTH = 5;
const MOST_NAMED = 20;

export interface ShardFolder extends Run {
  folder: string;
  shard: Shard;
}

export type Shards = [ShardFolder, ...ShardFolder[]];

export const describeShardFolder = ({ folder, shard }: ShardFolder): string =>
  `${nameOfShard(shard)} (${folder})`;

const isRun = (folder: string): boolean => existsSync(join(folder, FILES.info));

function runsUnder(folder: string, depth = 0): string[] {
  if (isRun(folder)) return [folder];
  if (depth === MAX_DEPTH) return [];
  return readdirSync(folder)
    .filter((name) => !name.startsWith('.') && name !== 'node_modules')
    .map((name) => join(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isDirectory())
    .flatMap((path) => runsUnder(path, depth + 1));
}

/** Whole runs that lie among the shards, such as an earlier merge, are passed over. */
function shardsAt(path: string): ShardFolder[] {
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(
      `${path} is not a folder; name the shards' folders, unpacked, or one that holds them.`,
    );
  const shards = runsUnder(path).flatMap((folder) => {
    const { shard } = readRunInfo(folder);
    return shard ? [{ ...readRun(folder), folder, shard }] : [];
  });
  if (shards.length > 0) return shards;
  const what = isRun(path) ? 'is a whole run' : 'holds no shard';
  throw new UsageError(`${path} ${what}; merge joins the folders that run --shard I/N writes.`);
}

/** Leaves out what may differ between the shards of one run: which shard it is, and the path of the login. */
function portable(info: RunInfo): RunInfo {
  return { ...info, shard: undefined, settings: { ...info.settings, auth: info.settings.auth && 'given' } };
}

function differences(first: ShardFolder, other: ShardFolder): string[] {
  const changes = changesBetween(portable(first.info), portable(other.info));
  const [was, is] = [first, other].map(({ info }) => info.versions.routebench);
  if (was !== is) changes.push(`routebench was ${was} and is now ${is}`);
  if (first.shard.count !== other.shard.count) changes.push('it is cut into another number of shards');
  if (changes.length === 0 && assignmentOf(first) !== assignmentOf(other))
    changes.push('its tasks are in another order, or share backends differently');
  return changes;
}

/** What decides which shard plays which episode. */
function assignmentOf({ info, shard }: ShardFolder): string {
  return JSON.stringify([info.tasks.map(({ id }) => id), shard.together]);
}

function gapsIn(shards: ShardFolder[], count: number): string[] {
  const places = Array.from({ length: count }, (): string[] => []);
  for (const { shard, folder } of shards) places[shard.index - 1]?.push(folder);
  return places.flatMap((folders, at) => {
    const name = `shard ${at + 1}/${count}`;
    if (folders.length === 0) return `${name} is missing`;
    return folders.length > 1 ? `${name} is repeated, in ${folders.join(' and ')}` : [];
  });
}

function refuse(problems: string[], remedy: string): void {
  if (problems.length === 0) return;
  const more = problems.length > MOST_NAMED ? `; and ${problems.length - MOST_NAMED} more` : '';
  throw new UsageError(`Cannot merge, since ${problems.slice(0, MOST_NAMED).join('; ')}${more}. ${remedy}`);
}

/** Every shard of one run, in order. Throws a UsageError that names any that is mismatched, missing or repeated. */
export function readShards(paths: string[]): Shards {
  const shards = paths.flatMap(shardsAt).sort((a, b) => a.shard.index - b.shard.index);
  const [first, ...others] = shards as Shards;
  const mismatches = others.flatMap((other) => {
    const changes = differences(first, other);
    return changes.length > 0
      ? `${describeShardFolder(other)} differs from ${describeShardFolder(first)}: ${changes.join(', ')}`
      : [];
  });
  refuse(mismatches, 'Run every shard with the same flags and files.');
  refuse(gapsIn(shards, first.shard.count), 'Give each shard once.');
  return [first, ...others];
}
