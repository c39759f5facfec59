// The per-user cache of public suites. An entry is made in a draft folder and renamed when it is whole, so an entry
// that exists is complete. The operating system's lock on `ENTRY.lock` keeps a second run waiting meanwhile, and ends
// with its process.
import { closeSync, existsSync, mkdirSync, mkdtempSync, openSync, readdirSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from 'fs-native-extensions';

const LOCK_POLL_MS = 200;

export function cacheFolder(): string {
  const { ROUTEBENCH_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  const usual = join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'routebench');
  return resolve(ROUTEBENCH_CACHE_DIR || usual, 'suites');
}

export interface EntryMaker {
  /** Fills `out`. Both folders start empty, and `scratch` is deleted afterwards. */
  make: (out: string, scratch: string) => Promise<void>;
  /** Another process is making the same entry. */
  onWait: () => void;
  signal: AbortSignal;
}

const remove = (path: string): Promise<void> => rm(path, { recursive: true, force: true, maxRetries: 5 });

/** Makes the folder `entry`, unless another process does so first. */
export async function makeEntry(entry: string, { make, onWait, signal }: EntryMaker): Promise<void> {
  const [cache, draftPrefix] = [dirname(entry), `${basename(entry)}.draft-`];
  mkdirSync(cache, { recursive: true });
  // The file is never deleted, since a lock on a deleted file keeps nobody out.
  const lock = openSync(`${entry}.lock`, 'a');
  try {
    for (let tries = 0; !tryLock(lock); tries++) {
      if (tries === 0) onWait();
      await sleep(LOCK_POLL_MS, undefined, { signal });
    }
    if (existsSync(entry)) return;
    // A run that was killed outright could not delete its draft.
    for (const name of readdirSync(cache)) if (name.startsWith(draftPrefix)) await remove(join(cache, name));

    const draft = mkdtempSync(join(cache, draftPrefix));
    try {
      const [out, scratch] = [join(draft, 'out'), join(draft, 'scratch')];
      for (const folder of [out, scratch]) mkdirSync(folder);
      await make(out, scratch);
      signal.throwIfAborted();
      renameSync(out, entry);
    } finally {
      await remove(draft);
    }
  } finally {
    closeSync(lock);
  }
}
