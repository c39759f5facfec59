// Chooses a run's folder and locks it, so that two processes never pay for the same episodes or share a budget's file.
//
// The lock is the operating system's own, on an open `run.lock`. It ends with its process, even after `kill -9`,
// and lasts while that process is merely suspended. Neither a process id nor a heartbeat could give both.
import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  rmdirSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { tryLock } from 'fs-native-extensions';
import { UsageError, writeError } from '../../base/errors.js';
import { FILES } from '../../records/files.js';
import { readJournal } from '../../records/folder.js';
import type { RunOptions } from '../options.js';

export interface RunFolder {
  path: string;
  /** Unlocks it. A folder that was made for a run which never began is removed. */
  release(): void;
}

/** Takes the folder for this process. It never overwrites another run, or a file of the user's that has one of our names. */
export function claimFolder({ out, resume, dryRun }: RunOptions, startedAt: string): RunFolder {
  if (resume !== undefined && out !== undefined && resolve(out) !== resolve(resume))
    throw new UsageError('A resumed run stays in its own folder; leave out --out.');
  const path = resume ?? out ?? join('results', 'runs', startedAt.replace(/[:.]/g, '-').replace('Z', ''));
  if (resume === undefined) refuseUsersFiles(path);
  const release = dryRun ? () => {} : lockFolder(path);
  try {
    if (resume === undefined) refuseEarlierRun(path);
    // All that can be left is a start that failed its probes, whose bill is not this run's.
    if (resume === undefined && !dryRun) rmSync(join(path, FILES.spending), { force: true });
    return { path, release };
  } catch (error) {
    release();
    throw error;
  }
}

function refuseUsersFiles(folder: string): void {
  if (existsSync(join(folder, FILES.journal))) return;
  // Before a run has written its journal, the only file of ours is an empty lock.
  const taken = Object.values(FILES).find(
    (name) =>
      existsSync(join(folder, name)) && (name !== FILES.lock || statSync(join(folder, name)).size > 0),
  );
  if (taken) throw new UsageError(`${join(folder, taken)} would be overwritten; choose another --out.`);
}

function refuseEarlierRun(folder: string): void {
  if (readJournal(folder).length > 0 || existsSync(join(folder, FILES.replies)))
    throw new UsageError(`${folder} already holds a run; choose another --out, or finish it with --resume.`);
}

/** Makes the folder if need be, and returns what unlocks it. */
function lockFolder(folder: string): () => void {
  const path = join(folder, FILES.lock);
  let firstMade: string | undefined;
  let file: number | undefined;
  try {
    firstMade = mkdirSync(resolve(folder), { recursive: true });
    file = openLocked(path);
  } catch (error) {
    throw writeError(folder, error);
  }
  if (file === undefined)
    throw new UsageError(`Another run is still writing ${folder}; wait for it to end, or stop it.`, {
      code: 'folder-locked',
    });
  return () => {
    rmSync(path, { force: true });
    closeSync(file);
    if (firstMade !== undefined && readdirSync(folder).length === 0) removeEmpty(resolve(folder), firstMade);
  };
}

/** The open and locked file, or nothing if somebody else has the lock. */
function openLocked(path: string): number | undefined {
  const file = openSync(path, 'a');
  // The last holder may have deleted the file since it was opened, and a lock on a deleted file keeps nobody out.
  if (tryLock(file) && fstatSync(file).ino === statSync(path, { throwIfNoEntry: false })?.ino) return file;
  closeSync(file);
  return undefined;
}

/** Removes a folder and its parents up to `top`, for as long as they are empty. */
function removeEmpty(folder: string, top: string): void {
  try {
    rmdirSync(folder);
  } catch {
    // Another run has begun in it.
    return;
  }
  if (folder !== top) removeEmpty(dirname(folder), top);
}
