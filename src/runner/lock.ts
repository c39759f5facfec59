import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../base/errors.js';
import { FILES } from '../records/files.js';

function isRunning(pid: number): boolean {
  try {
    return pid > 0 && pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Keeps two runs from paying for the same episodes. A killed run's lock lapses at once. */
export function lockFolder(folder: string): () => void {
  const path = join(folder, FILES.lock);
  const unlock = (): void => rmSync(path, { force: true });
  if (existsSync(path)) {
    const holder = Number(readFileSync(path, 'utf8'));
    if (isRunning(holder))
      throw new UsageError(`Process ${holder} is still writing ${folder}; if it is not, delete ${path}.`);
    unlock();
  }
  writeFileSync(path, String(process.pid), { flag: 'wx' });
  return unlock;
}
