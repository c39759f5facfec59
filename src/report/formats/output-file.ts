import { accessSync, constants, existsSync, mkdirSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { writeFileAtomic } from '../../base/files.js';
import { writeError } from '../../base/errors.js';

function writing(path: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    throw writeError(path, error);
  }
}

function nearestExisting(file: string): string {
  return existsSync(file) || file === dirname(file) ? file : nearestExisting(dirname(file));
}

/** Where a path leads once links are followed, whether or not the file exists yet. */
export function realPath(path: string): string {
  const file = resolve(path);
  const existing = nearestExisting(file);
  try {
    return join(realpathSync.native(existing), relative(existing, file));
  } catch {
    // A pipe, such as /dev/stdout, exists but leads to no file.
    return file;
  }
}

/** Throws now what writing the file would throw later, and creates nothing. */
export function checkWritable(path: string): void {
  writing(path, () => {
    const file = resolve(path);
    const existing = nearestExisting(file);
    const isFolder = statSync(existing).isDirectory();
    if (existing === file ? isFolder : !isFolder)
      throw new Error(isFolder ? 'it is a folder; name a file' : `${existing} is not a folder`);
    if (/[\\/]$/.test(path)) throw new Error('it names a folder; name a file');
    accessSync(existing, constants.W_OK);
  });
}

export function writeOutput(path: string, text: string): void {
  writing(path, () => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  });
}

/** Like `writeOutput`, for a file that cannot be rebuilt: if the write fails, the earlier file is left whole. */
export function replaceOutput(path: string, text: string): void {
  writing(path, () => {
    const file = realPath(path);
    const earlier = statSync(file, { throwIfNoEntry: false });
    // A pipe or a device must be written to, not replaced.
    if (earlier && !earlier.isFile()) writeFileSync(file, text);
    else writeFileAtomic(file, text, { mode: earlier?.mode });
  });
}
