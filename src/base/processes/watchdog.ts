// Cleans up after this process, even if `kill -9` ends it. A second process holds the list of what to clean up, and
// acts on it when its input closes, which the system sees to however this one ends.
//
//   const forget = cleanUpOnExit({ pid: child.pid });
//   …               // stop the child in the usual way
//   forget();
import { spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import { packageRoot } from '../paths.js';

/** How long a program has to end by itself after SIGTERM. */
export const GRACE_MS = 2000;

/** A detached child to end with all that it started, or a folder to delete. */
export interface Leftover {
  pid?: number;
  folder?: string;
}

const leftovers = new Set<Leftover>();
let input: Socket | undefined;

function startWatchdog(): Socket {
  const program = join(packageRoot, 'dist', 'src', 'base', 'processes', 'watchdog-main.js');
  // Detached, so that a signal to our process group does not end it too.
  const child = spawn(process.execPath, [program], {
    detached: true,
    windowsHide: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  child.unref();
  // If it was killed, the next change to the list starts another.
  return (child.stdin as Socket).unref().on('error', () => (input = undefined));
}

function sendList(): void {
  (input ??= startWatchdog()).write(`${JSON.stringify([...leftovers])}\n`);
}

/** Returns the function to call once the leftover has been cleaned up in the usual way. */
export function cleanUpOnExit(leftover: Leftover): () => void {
  leftovers.add(leftover);
  sendList();
  return () => {
    if (leftovers.delete(leftover)) sendList();
  };
}
