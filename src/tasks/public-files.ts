// Decides which files of a folder a page may load. A task folder also holds the right answers, saved logins and
// past runs, and an agent could ask for any of them, as with goto("/tasks.yaml").
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, extname, isAbsolute, join, relative, sep } from 'node:path';
import { packageRoot } from '../base/paths.js';
import { FILES } from '../records/files.js';

/** What pages are made of. Keys, databases, source code and editors' backups are none of these. */
export const WEB_TYPES =
  'html htm xhtml css js mjs cjs jsx map wasm json yaml yml xml csv tsv txt md pdf webmanifest svg png jpg jpeg gif webp avif ico bmp woff woff2 ttf otf eot mp3 mp4 ogg wav webm vtt zip'.split(
    ' ',
  );
export const DATA_FILE = /\.(ya?ml|json)$/i;
export const IMPORTS_ROUTEBENCH = /(?:from|import\() ?['"]routebench['"]/;

/** The stylesheet and script that every built-in site is served, at /shared. */
export const SHARED_PAGES: string = join(packageRoot, 'test_pages', 'shared');

/** Two keys that only such a file has together. */
export const TASK_KEYS: string[][] = [
  ['goal', 'tasks'],
  ['goal', 'check'],
  ['goal', 'url'],
  ['tasks', 'check'],
];
const LOGIN_KEYS = ['cookies', 'origins'];
const BASELINE_KEYS = ['format', 'fingerprint'];

/** The text is searched and not parsed, so that a file with a mistake in it, or saved as UTF-16, is still known. */
export function hasKeys(text: string, keys: string[]): boolean {
  return keys.every((key) => new RegExp(`\\b${key}["'”]?\\s*[:：]`).test(text.replaceAll('\0', '')));
}

export const isRunFolder = (folder: string): boolean =>
  existsSync(join(folder, FILES.info)) && existsSync(join(folder, FILES.journal));

export const isInside = (folder: string, path: string): boolean => {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
};

/** Whether a file may be a task file, a saved login or a baseline. It errs on the side of withholding. */
function isPrivate(file: string): boolean {
  if (/\.m?js$/i.test(file)) return IMPORTS_ROUTEBENCH.test(readFileSync(file, 'utf8'));
  if (!DATA_FILE.test(file)) return false;
  const text = readFileSync(file, 'utf8');
  return [...TASK_KEYS, LOGIN_KEYS, BASELINE_KEYS].some((keys) => hasKeys(text, keys));
}

/** The real file that a path within `folder` stands for, if a page may have it. A folder stands for its index.html. */
export function publicFile(folder: string, path: string): string | undefined {
  try {
    const root = realpathSync.native(folder);
    const file = realpathSync.native(join(root, path));
    const hasDotName = /(^|[\\/])\./;
    if (!isInside(root, file) || hasDotName.test(path) || hasDotName.test(relative(root, file)))
      return undefined;
    if (statSync(file).isDirectory()) return publicFile(folder, join(path, 'index.html'));
    for (let above = dirname(file); above.length > root.length; above = dirname(above))
      if (isRunFolder(above)) return undefined;
    return WEB_TYPES.includes(extname(file).slice(1).toLowerCase()) && !isPrivate(file) ? file : undefined;
  } catch {
    return undefined;
  }
}
