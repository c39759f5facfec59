// The programs that set a suite up: git, npm and Node.
import { spawn } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { plain } from '../../src/base/plain-text.js';
import type { SuiteSource } from './suite.js';

const MOST_OUTPUT_KEPT = 20_000;
/** The line of a program's output that names the cause. npm starts with a bare code, which says too little. */
const CAUSE = /^(fatal: |error: |npm (error|ERR!) (?!code |syscall |errno )|\w*Error\b).*/m;

interface ProgramOptions {
  cwd: string;
  signal: AbortSignal;
  env?: NodeJS.ProcessEnv;
  shell?: boolean;
}

/** Settles only once the program has ended, so that the caller can delete its folder. */
function runProgram(program: string, args: string[], options: ProgramOptions): Promise<void> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
    let output = '';
    child.stderr.on('data', (data) => (output = (output + String(data)).slice(-MOST_OUTPUT_KEPT)));
    child.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code === 'ENOENT') reject(new Error(`${program} is not installed`));
      else if (!options.signal.aborted) reject(error);
    });
    // After an interruption, a process that the program started may hold the pipe open.
    child.on('exit', () => options.signal.aborted && child.stderr.destroy());
    child.on('close', (code, signal) => {
      if (code === 0) return resolve();
      const cause = CAUSE.exec(output)?.[0] ?? `${program} ended with ${signal ?? `status ${code}`}`;
      reject(new Error(plain(cause).trim()));
    });
  });
}

export function runNode(args: string[], cwd: string, signal: AbortSignal): Promise<void> {
  return runProgram(process.execPath, args, { cwd, signal });
}

export function runNpm(args: string[], cwd: string, signal: AbortSignal): Promise<void> {
  const flags = [
    ...['--ignore-scripts', '--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error'],
    // Spelled out, because NODE_ENV and the flags of an outer npm command would otherwise apply.
    ...['--prefix=.', '--include=dev', '--include=optional', '--dry-run=false', '--global=false'],
  ];
  // On Windows npm is a batch file, which only a shell can start.
  return runProgram('npm', [...args, ...flags], { cwd, signal, shell: process.platform === 'win32' });
}

/** Puts a source's paths, as they are at its commit, into an empty folder. No history and no other file is downloaded. */
export async function checkOut(source: SuiteSource, folder: string, signal: AbortSignal): Promise<void> {
  const env = {
    ...process.env,
    // Inside a git hook these name the user's own repository, which must not be touched.
    GIT_DIR: join(folder, '.git'),
    GIT_WORK_TREE: folder,
    GIT_INDEX_FILE: undefined,
    GIT_COMMON_DIR: undefined,
    GIT_OBJECT_DIRECTORY: undefined,
    GIT_TERMINAL_PROMPT: '0',
    GIT_LFS_SKIP_SMUDGE: '1',
  };
  const settings = [
    // Every machine gets the same bytes, and none of the user's hooks runs.
    ...['core.autocrlf=false', 'core.longpaths=true', 'core.hooksPath=.git/no-hooks', 'core.fsmonitor=false'],
    // Nothing goes on working in the folder after git has ended.
    ...['gc.auto=0', 'maintenance.auto=false'],
    // A connection that has stalled fails after a minute.
    ...['http.lowSpeedLimit=1', 'http.lowSpeedTime=60'],
  ].flatMap((setting) => ['-c', setting]);
  const git = (...args: string[]): Promise<void> =>
    runProgram('git', [...settings, ...args], { cwd: folder, env, signal });

  await git('init', '--quiet');
  await git('remote', 'add', 'origin', source.url);
  await git('config', 'core.sparseCheckout', 'true');
  await git('config', 'core.sparseCheckoutCone', 'false');
  const patterns = source.paths.map((path) => path.replace(/^!?/, '$&/'));
  mkdirSync(join(folder, '.git', 'info'), { recursive: true });
  writeFileSync(join(folder, '.git', 'info', 'sparse-checkout'), `${patterns.join('\n')}\n`);
  await git('fetch', '--quiet', '--depth=1', '--filter=blob:none', '--no-tags', 'origin', source.commit);
  await git('checkout', '--quiet', '--detach', source.commit);
  // A checkout that could not get some file may still report success.
  await git('diff', '--quiet', 'HEAD');
  rmSync(join(folder, '.git'), { recursive: true, maxRetries: 3 });
}
