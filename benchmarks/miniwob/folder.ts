import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UsageError } from '../../src/base/errors.js';
import { TASK_NAMES } from './catalogue.js';

export const HOW_TO_GET =
  'get them with `git clone https://github.com/Farama-Foundation/miniwob-plusplus`, or unzip the wheel from ' +
  '`pip download --no-deps miniwob`, and name that folder in --miniwob-dir or MINIWOB_DIR';

/** Where html/ is, seen from the repository or unzipped wheel, the Python package, itself, and its task pages. */
const PLACES = ['miniwob/html', 'html', '.', '..'];
const SHARED_FILES = [
  'core/core.js',
  'core/core.css',
  'common/ui_utils.js',
  'common/shapes.js',
  'common/special',
];
const SHOWN = 3;

export const pageOf = (task: string): string => `miniwob/${task}.html`;

/** MiniWoB++'s html/ folder, checked to hold every task. */
export function findPages(folder: string): string {
  const wanted = [...SHARED_FILES, ...TASK_NAMES.map(pageOf)];
  const [best] = (existsSync(folder) ? PLACES : [])
    .map((place) => resolve(folder, place))
    .map((html) => ({ html, missing: wanted.filter((file) => !existsSync(join(html, file))) }))
    .sort((a, b) => a.missing.length - b.missing.length);
  if (!best || best.missing.length === wanted.length)
    throw new UsageError(`There are no MiniWoB++ pages in ${resolve(folder)}; ${HOW_TO_GET}.`);
  const { html, missing } = best;
  if (missing.length === 0) return html;
  const more = missing.length > SHOWN ? ` and ${missing.length - SHOWN} more` : '';
  throw new UsageError(
    `The MiniWoB++ pages in ${html} lack ${missing.slice(0, SHOWN).join(', ')}${more}; ${HOW_TO_GET}.`,
  );
}
