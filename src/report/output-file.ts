import { accessSync, constants, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { messageOf, UsageError } from '../errors.js';

function writing(path: string, work: () => void): void {
  try {
    work();
  } catch (error) {
    throw new UsageError(`Cannot write ${path}: ${messageOf(error)}.`);
  }
}

/** Throws now what writing the file would throw later, and creates nothing. */
export function checkWritable(path: string): void {
  writing(path, () => {
    const file = resolve(path);
    let existing = file;
    while (!existsSync(existing) && existing !== dirname(existing)) existing = dirname(existing);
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
