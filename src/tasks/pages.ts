import { join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { packageRoot } from '../base/paths.js';

/** What stands behind an episode's pages. */
export interface Backend {
  /** What a page gets from `import data from '/data.js'`. */
  data?: unknown;
  /** Name → the reply to a page's `ask(name, fields)`. */
  api?: Record<string, (fields: Record<string, string>) => unknown>;
}

/** The folder that a task's `pages` stands for: a name under test_pages/, or a file URL. */
export function pagesFolder(pages: string | URL): string {
  return pages instanceof URL ? fileURLToPath(pages) : resolve(join(packageRoot, 'test_pages'), pages);
}

/** The stylesheet and script that every site is served, at /shared. */
export const sharedPages: string = pagesFolder('shared');
