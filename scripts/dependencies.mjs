import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readJson, root } from './sources.mjs';

const LONGEST_INSTALL_MS = 10 * 60_000;

/** npm's own record of what it installed, which it writes last. */
const recordIn = (folder) => join(folder, 'node_modules', '.package-lock.json');

function matchesLockFile(folder) {
  const installed = readJson(recordIn(folder))?.packages ?? {};
  const wanted = JSON.parse(readFileSync(join(folder, 'package-lock.json'), 'utf8')).packages;
  // One native package stands for all, to notice a folder from another platform or without optional packages.
  const native = `node_modules/@esbuild/${process.platform}-${process.arch}`;
  return Object.entries(wanted).every(([path, { version, optional }]) => {
    if (path === '' || (optional && path !== native && !installed[path])) return true;
    return installed[path]?.version === version && existsSync(join(folder, path, 'package.json'));
  });
}

function anotherIsInstalling(claim) {
  const pid = readJson(claim);
  try {
    // Process ids are reused, above all in containers, so a live one is trusted only for a while.
    const recent = Date.now() - statSync(claim).mtimeMs < LONGEST_INSTALL_MS;
    return recent && pid !== undefined && pid !== process.pid && process.kill(pid, 0);
  } catch {
    return false;
  }
}

function npm(folder, args) {
  const options = { cwd: folder, stdio: ['ignore', 2, 2] };
  const script = process.env.npm_execpath ?? '';
  // On Windows npm is a batch file, which only a shell can start. The arguments are our own constants.
  return basename(script) === 'npm-cli.js'
    ? spawnSync(process.execPath, [script, ...args], options)
    : spawnSync(['npm', ...args].join(' '), { ...options, shell: true });
}

/** Makes node_modules match the lock file: the project's own, or that of a part with a package.json to itself. */
export async function ensureDependencies(part = '') {
  const folder = join(root, part);
  // Holds the id of the process that is installing. Left behind, it marks an install that did not finish.
  const claim = join(root, 'dist', part, 'installing.pid');
  if (anotherIsInstalling(claim))
    console.error(`Waiting for another install (if there is none, delete ${claim}).`);
  while (anotherIsInstalling(claim)) await sleep(200);
  const unfinished = existsSync(claim);
  if (!unfinished && matchesLockFile(folder)) return;

  mkdirSync(dirname(claim), { recursive: true });
  try {
    writeFileSync(claim, String(process.pid), { flag: unfinished ? 'w' : 'wx' });
  } catch (error) {
    if (error.code === 'EEXIST') return ensureDependencies(part);
    throw error;
  }

  console.error(`Installing dependencies${part && ` for ${part}`} (only needed once)...`);
  const { status } = npm(folder, [
    ...(unfinished || !existsSync(recordIn(folder)) ? ['ci'] : ['install', '--no-save']),
    // Spelled out, because NODE_ENV and the flags of the outer npm command would otherwise apply.
    ...[
      '--include=dev',
      '--include=optional',
      '--dry-run=false',
      '--json=false',
      '--global=false',
      '--loglevel=error',
    ],
    ...['--ignore-scripts', '--no-audit', '--no-fund'],
  ]);
  if (status !== 0)
    throw new Error('npm could not install the dependencies: mend what it reports, then run this again.');
  rmSync(claim, { force: true });
}
