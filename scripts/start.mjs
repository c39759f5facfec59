// What the npm scripts go through: builds, then starts the named program in this process.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from './sources.mjs';

const [program] = process.argv.splice(2, 1);
const programs = { routebench: 'dist/src/cli/main.js', vitest: 'node_modules/vitest/vitest.mjs' };

await import('./build.mjs');
await import(pathToFileURL(join(root, programs[program] ?? `dist/${program}.js`)).href);
