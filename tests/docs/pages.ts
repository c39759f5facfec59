import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../../src/base/paths.js';

export const read = (path: string) => readFileSync(join(packageRoot, path), 'utf8').replaceAll('\r\n', '\n');

/** The text under a second-level heading. */
export const sectionOf = (path: string, heading: string) =>
  read(path).split(`\n## ${heading}\n`)[1].split('\n## ')[0];
