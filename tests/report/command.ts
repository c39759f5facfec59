import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { packageRoot } from '../../src/base/paths.js';

const built = (file: string) => join(packageRoot, 'dist', 'src', file);
export const builtUrl = (file: string) => pathToFileURL(built(file)).href;

/** Runs the built program. `preload` is the source of a module to run first, in the same process. */
export function routebench(args: string[], preload = '') {
  const first = ['--import', `data:text/javascript,${encodeURIComponent(preload)}`];
  return spawnSync(process.execPath, [...first, built('cli/main.js'), ...args], { encoding: 'utf8' });
}
