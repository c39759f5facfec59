import { execFileSync, spawn } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { messageOf, UsageError } from '../../src/base/errors.js';
import { packageRoot } from '../../src/base/paths.js';
import type { Result, Scripted } from './episodes.js';

export const PEER_VERSION = '0.14.3';

const onWindows = process.platform === 'win32';
const cache = process.env.XDG_CACHE_HOME || join(homedir(), '.cache');
const home = join(cache, 'routebench', `browsergym-${PEER_VERSION}`);
const python = onWindows ? join(home, 'Scripts', 'python.exe') : join(home, 'bin', 'python');

/** Installs BrowserGym once, into a Python environment of its own. */
function installPeer(): void {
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

export interface Peer {
  /** BrowserGym draws the page's seed from its own. */
  pageSeeds(seeds: number[]): Promise<number[]>;
  play(episode: Scripted, sleeps: boolean): Promise<Result>;
  stop(): void;
}

/** One Python process for all of BrowserGym's episodes. `baseUrl` is where the task pages are, with a final slash. */
export function startPeer(browser: string, baseUrl: string): Peer {
  installPeer();
  const script = join(packageRoot, 'benchmarks', 'browsergym', 'peer.py');
  const child = spawn(python, [script, browser, baseUrl], { stdio: ['pipe', 'pipe', 'inherit'] });
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function ask<T>(request: object): Promise<T> {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const reply = await replies.next();
    if (reply.done) throw new Error('BrowserGym stopped with the error above.');
    return JSON.parse(reply.value) as T;
  }
  return {
    pageSeeds: (seeds) => ask({ seeds }),
    play: (episode, sleeps) => ask({ episode, sleeps }),
    stop: () => child.stdin.end(),
  };
}
