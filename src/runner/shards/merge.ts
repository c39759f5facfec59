// Joins the folders of a run's shards into the folder that an unsharded run would have written.
import {
  appendFileSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { UsageError, writeError } from '../../base/errors.js';
import { Ledger, type Spent } from '../../models/spending/ledger.js';
import { keyOf } from '../../records/episode.js';
import { FILES } from '../../records/files.js';
import { plannedEpisodes, type Run, type RunInfo } from '../../records/run.js';
import type { Analysis } from '../../report/analysis/analysis.js';
import { isScored } from '../../report/analysis/columns.js';
import { count } from '../../report/format.js';
import { realPath } from '../../report/formats/output-file.js';
import { writeReports } from '../../report/write.js';
import { Journal } from '../folder/journal.js';
import { describeShardFolder, type Shards } from './find.js';

export interface Merged {
  run: Run;
  analysis: Analysis;
  bill?: Spent;
}

/** `flagsToRepeat` are named in the reports of an unfinished run, as flags to give to `--resume` again. */
export async function mergeShards(
  shards: Shards,
  folder: string,
  flagsToRepeat: string[] = [],
): Promise<Merged> {
  const reports = await writeWhole(folder, (draft) => {
    joinRecords(shards, draft);
    const [budgetNeeded] = shards.flatMap(({ info }) => info.stopped?.budgetNeeded ?? []);
    return writeReports(draft, {
      stop: { reason: unfinished(shards), flagsToRepeat, budgetNeeded },
      finalFolder: folder,
    });
  });
  const isReal = shards[0].info.kind === 'real';
  const bill = isReal ? new Ledger(undefined, join(folder, FILES.spending)).spent() : undefined;
  return { ...reports, bill };
}

/** Fills a folder beside `out` and then renames it, so that `out` is either whole or absent. */
async function writeWhole<T>(out: string, fill: (draft: string) => Promise<T>): Promise<T> {
  const target = realPath(out);
  if (existsSync(target) && (!statSync(target).isDirectory() || readdirSync(target).length > 0))
    throw new UsageError(`${out || 'This folder'} is not empty; give --out a new folder.`);
  const draft = join(dirname(target), `.${basename(target)}-${process.pid}`);
  try {
    const result = await fill(draft);
    if (existsSync(target)) rmdirSync(target);
    renameSync(draft, target);
    return result;
  } catch (error) {
    if (existsSync(draft)) rmSync(draft, { recursive: true });
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw writeError(out, error);
  }
}

function unfinished(shards: Shards): string {
  const lines = shards.flatMap((shard) => {
    const left = plannedEpisodes(shard.info).length - shard.episodes.filter(isScored).length;
    return left > 0 ? `${describeShardFolder(shard)} lacks ${count(left, 'score')}` : [];
  });
  const reasons = new Set(shards.flatMap(({ info }) => info.stopped?.reason ?? []));
  return [`Unfinished: ${lines.join('; ')}.`, ...reasons].join(' ');
}

/** The first shard's record, with the earliest start and every version that had a part in it. */
function wholeInfo(shards: Shards): RunInfo {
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

function joinRecords(shards: Shards, folder: string): void {
  const info = wholeInfo(shards);
  const played = new Map(
    shards.flatMap(({ episodes, folder }) =>
      episodes.map((episode) => [keyOf(episode), { episode, folder }]),
    ),
  );
  const journal = new Journal(folder);
  journal.begin(info);
  for (const key of plannedEpisodes(info)) {
    const found = played.get(keyOf(key));
    if (found) journal.copy(found.episode, found.folder);
  }
  const copiesOf = (name: string): string[] =>
    shards.map((shard) => join(shard.folder, name)).filter((path) => existsSync(path));
  // Each line of these begins with its line break, so they join end to end.
  for (const log of [FILES.spending, FILES.replies])
    for (const path of copiesOf(log)) appendFileSync(join(folder, log), readFileSync(path));
  // These are filed by episode, so no two shards have the same one.
  for (const path of copiesOf(FILES.replyImages))
    cpSync(path, join(folder, FILES.replyImages), { recursive: true });
}
