import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { FILES } from '../../records/files.js';
import type { RunInfo } from '../../records/run.js';
import { checkWritable, realPath } from '../formats/output-file.js';
import { savedKind } from './baseline.js';

export interface Outputs {
  saveBaseline?: string;
  junit?: string;
  markdown?: string;
  /** The folder of a run that has yet to start. */
  out?: string;
}

const RUN_FILES: string[] = Object.values(FILES);

function belongsToRun(file: string, coming: string | undefined): boolean {
  const folder = dirname(file);
  if (folder === file) return false;
  const inRun = folder === coming || existsSync(join(folder, FILES.info));
  // In lower case, since macOS and Windows take either spelling for the same file.
  return (inRun && RUN_FILES.includes(basename(file).toLowerCase())) || belongsToRun(folder, coming);
}

function hasContent(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && stats.isFile() && stats.size > 0;
}

/** A baseline replaces only a baseline, and a mock's never one that was paid for. */
export function checkReplaceable(path: string, kind: RunInfo['kind'] | undefined): void {
  if (!hasContent(path)) return;
  const saved = savedKind(path);
  const mend = 'name another file, or delete it first';
  if (saved === undefined)
    throw new UsageError(`${path} is not a baseline that this routebench can read; ${mend}.`);
  if (kind === 'mock' && saved !== 'mock')
    throw new UsageError(`A mock run cannot replace the ${saved} baseline in ${path}; ${mend}.`);
}

/** Refuses outputs that cannot be written, or that would overwrite an input, a run's files or each other. */
export function checkOutputs({ saveBaseline, junit, markdown, out }: Outputs, inputs: string[]): void {
  const coming = out === undefined ? undefined : realPath(out);
  for (const path of [saveBaseline, junit, markdown].filter((path) => path !== undefined)) {
    checkWritable(path);
    if (belongsToRun(realPath(path), coming))
      throw new UsageError(`${path} is one of a run's own files; name another file.`);
    if (coming !== undefined && (coming + sep).startsWith(realPath(path) + sep))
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
