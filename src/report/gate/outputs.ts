import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { FILES } from '../../records/files.js';
import type { RunInfo } from '../../records/run.js';
import { checkWritable, realPath } from '../formats/output-file.js';
import { savedKind } from './baseline.js';

export interface GateOutputs {
  saveBaseline?: string;
  junit?: string;
  markdown?: string;
  /** The folder of a run that has yet to start. */
  out?: string;
}

const RUN_FILES: string[] = Object.values(FILES);

function belongsToRun(file: string, newRunFolder: string | undefined): boolean {
  const folder = dirname(file);
  if (folder === file) return false;
  const inRun = folder === newRunFolder || existsSync(join(folder, FILES.info));
  // In lower case, since macOS and Windows take either spelling for the same file.
  return (inRun && RUN_FILES.includes(basename(file).toLowerCase())) || belongsToRun(folder, newRunFolder);
}

function hasContent(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && stats.isFile() && stats.size > 0;
}

/** Saving may overwrite only a baseline, and a mock's may not overwrite one from a real model, which cost money. */
export function checkReplaceable(path: string, kind: RunInfo['kind'] | undefined): void {
  if (!hasContent(path)) return;
  const saved = savedKind(path);
  const remedy = 'name another file, or delete it first';
  if (saved === undefined)
    throw new UsageError(`${path} is not a baseline that this routebench can read; ${remedy}.`);
  if (kind === 'mock' && saved !== 'mock')
    throw new UsageError(`A mock run cannot replace the ${saved} baseline in ${path}; ${remedy}.`);
}

/** Refuses outputs that cannot be written, or that would overwrite an input, a run's files or each other. */
export function checkOutputs({ saveBaseline, junit, markdown, out }: GateOutputs, inputs: string[]): void {
  const newRunFolder = out === undefined ? undefined : realPath(out);
  for (const path of [saveBaseline, junit, markdown].filter((path) => path !== undefined)) {
    checkWritable(path);
    if (belongsToRun(realPath(path), newRunFolder))
      throw new UsageError(`${path} is one of a run's own files; name another file.`);
    if (newRunFolder !== undefined && (newRunFolder + sep).startsWith(realPath(path) + sep))
      throw new UsageError(`${path} will be a folder, to hold the run; name a file.`);
  }
  const taken = new Set([...inputs, saveBaseline ?? []].flat().map(realPath));
  for (const path of [junit, markdown].filter((path) => path !== undefined)) {
    if (taken.has(realPath(path)))
      throw new UsageError(`${path} is named twice; give each output its own file.`);
    taken.add(realPath(path));
    if (hasContent(path) && savedKind(path))
      throw new UsageError(`${path} is a baseline; name another file.`);
  }
}
