import { execFile, execFileSync } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf, UsageError } from '../../src/base/errors.js';
import { packageRoot } from '../../src/base/paths.js';
import type { Result, Scripted } from './episodes.js';

export const PEER_VERSION = '0.14.3';

const onWindows = process.platform === 'win32';
const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
const home = join(cache, 'routebench', `browsergym-${PEER_VERSION}`);
const python = onWindows ? join(home, 'Scripts', 'python.exe') : join(home, 'bin', 'python');

/** Installs BrowserGym once, into a Python environment of its own. */
export function installPeer(): void {
  const done = join(home, 'installed');
  if (existsSync(done)) return;
  console.error(`Installing BrowserGym ${PEER_VERSION} into ${home}`);
  const run = (file: string, args: string[]): unknown =>
    execFileSync(file, args, { stdio: ['ignore', 2, 2] });
  try {
    run(process.env.PYTHON || (onWindows ? 'python' : 'python3'), ['-m', 'venv', home]);
    run(python, ['-m', 'pip', 'install', '--quiet', `browsergym-miniwob==${PEER_VERSION}`]);
  } catch (error) {
    throw new UsageError(
      `BrowserGym could not be installed (${messageOf(error)}); name a Python 3.10 to 3.12 that has venv in PYTHON.`,
    );
  }
  writeFileSync(done, '');
}

async function ask<T>(request: object): Promise<T> {
  const running = promisify(execFile)(python, [join(packageRoot, 'benchmarks', 'browsergym', 'peer.py')]);
  running.child.stdin?.end(JSON.stringify(request));
  return JSON.parse((await running).stdout) as T;
}

/** BrowserGym draws the page's seed from its own. */
export const pageSeeds = (seeds: number[]): Promise<number[]> => ask({ seeds });

export interface PeerOptions {
  browser: string;
  /** Where the task pages are served, with a final slash. */
  baseUrl: string;
  sleeps: boolean;
}

/** The first episode is played twice, so that Playwright's start and Python's imports are not timed. */
export async function playOnPeer(episodes: Scripted[], options: PeerOptions): Promise<Result[]> {
  return (await ask<Result[]>({ ...options, episodes: [episodes[0], ...episodes] })).slice(1);
}
