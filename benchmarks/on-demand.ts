// Peers and real pages are fetched from npm when first needed, and are no dependency of the product.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { packageRoot } from '../src/paths.js';

const CACHE = join(packageRoot, 'node_modules', '.cache', 'routebench');

/** A folder that `fill` fills once. It appears whole or not at all. */
function cached(specs: string[], fill: (run: (command: string) => string, folder: string) => void): string {
  const folder = join(CACHE, specs.join('+').replaceAll('/', '-'));
  if (existsSync(folder)) return folder;
  console.error(`Fetching ${specs.join(', ')} into ${CACHE}`);
  mkdirSync(CACHE, { recursive: true });
  const cwd = mkdtempSync(`${folder}-`);
  try {
    fill((command) => execSync(command, { cwd, encoding: 'utf8', stdio: 'pipe' }).trim(), cwd);
    if (!existsSync(folder)) renameSync(cwd, folder);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
  return folder;
}

/** The folder of one package's own files, such as `admin-lte@3.2.0`, without its dependencies. */
export function packageFiles(spec: string): string {
  const folder = cached([spec], (run) => run(`tar -xzf ${run(`npm pack --silent ${spec}`)}`));
  return join(folder, 'package');
}

/** Installs packages without running their install scripts, and returns a `require` that finds them. */
export function installPackages(specs: string[]): NodeJS.Require {
  const folder = cached(specs, (run, cwd) => {
    writeFileSync(join(cwd, 'package.json'), '{}');
    run(`npm install --ignore-scripts --no-audit --no-fund ${specs.join(' ')}`);
  });
  return createRequire(join(folder, 'package.json'));
}
