// Installs and builds if need be, then becomes the program: no child process, so signals reach it directly.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ensureDependencies } from './dependencies.mjs';
import { ensureRedis } from './redis.mjs';
import { isBuilt, root } from './sources.mjs';

const [program] = process.argv.splice(2, 1);
const programs = {
  routebench: 'dist/src/cli/main.js',
  tsc: 'node_modules/typescript/lib/tsc.js',
  vitest: 'node_modules/vitest/vitest.mjs',
};
/** Folders with a package.json of their own. Naming one installs its dependencies, and starts nothing. */
const parts = ['queue', 'examples/node-red'];
const load = (path) => import(pathToFileURL(join(root, path)).href);

try {
  await ensureDependencies();
  if (parts.includes(program)) await ensureDependencies(program);
  if (program === 'vitest') await ensureDependencies('queue');
  if (!isBuilt()) await import('./build.mjs');
  // Once, here, rather than in every test worker at the same moment.
  if (program === 'vitest') {
    await (await load('dist/src/browser/launch/launch.js')).ensureBrowser();
    ensureRedis();
  }
} catch (error) {
  console.error(error.message);
  // Not Node's usual 1, which would read as a regression.
  process.exit(2);
}
if (program && !parts.includes(program)) await load(programs[program] ?? `dist/${program}.js`);
