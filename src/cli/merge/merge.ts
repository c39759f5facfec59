import { existsSync, readdirSync, renameSync, rmdirSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf, UsageError } from '../../base/errors.js';
import { Ledger } from '../../models/spending/ledger.js';
import { FILES } from '../../records/files.js';
import { plannedEpisodes } from '../../records/run.js';
import { isScored } from '../../report/analysis/columns.js';
import { count } from '../../report/format.js';
import { realPath } from '../../report/formats/output-file.js';
import { plain } from '../../report/plain.js';
import { writeReports } from '../../report/write.js';
import { prepareGate } from '../gate-flags.js';
import type { MergeFlags } from '../merge.js';
import { endRun } from '../run/ending.js';
import { joinShards } from './join.js';
import { nameOf, readShards, type ShardFolder } from './shards.js';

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
    throw new UsageError(`Cannot write ${out}: ${messageOf(error)}.`);
  }
}

function unfinished(shards: ShardFolder[]): string {
  const lines = shards.flatMap((shard) => {
    const left = plannedEpisodes(shard.info).length - shard.episodes.filter(isScored).length;
    return left > 0 ? `${nameOf(shard)} lacks ${count(left, 'score')}` : [];
  });
  return `Unfinished: ${lines.join('; ')}.`;
}

/** The `merge` command. Returns the exit code. */
export async function merge(paths: string[], flags: MergeFlags): Promise<number> {
  const { out: folder, json } = flags;
  const shards = readShards(paths);
  const { kind } = shards[0].info;
  const gate = await prepareGate(flags, kind);
  const { run, analysis } = await writeWhole(folder, (draft) => {
    joinShards(shards, draft);
    return writeReports(draft);
  });
  console.error(`Merged ${count(shards.length, 'shard')}: ${count(run.episodes.length, 'episode')}.`);
  const browsers = run.info.versions.browser;
  if (browsers?.includes(',')) console.error(plain(`They were played in different browsers: ${browsers}.`));
  const bill = kind === 'real' ? new Ledger(undefined, join(folder, FILES.spending)).spent() : undefined;
  const forgotten = { '--baseline': flags.baseline, '--save-baseline': flags.saveBaseline };
  return endRun({ folder, run, analysis, gate, bill, json, stopped: unfinished(shards), forgotten });
}
