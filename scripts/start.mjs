// What the npm scripts go through: checks Node, sets up what is missing, and starts the named program.
// An old Node must be able to read this file, so the newer syntax stays in the files that it loads.
import { readFileSync } from 'fs';

const { engines } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
const needed = engines.node.replace('>=', '');

if (process.versions.node.localeCompare(needed, 'en', { numeric: true }) < 0) {
  console.error(
    `routebench needs Node ${needed} or later, and this is ${process.versions.node}: get a newer one from https://nodejs.org.`,
  );
  process.exitCode = 2;
} else import('./set-up.mjs');
