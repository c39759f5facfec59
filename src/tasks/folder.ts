import { readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join, relative, sep } from 'node:path';
import {
  CODE_FILE,
  DATA_FILE,
  isBaseline,
  isRunFolder,
  isSavedLogin,
  looksLikeTasks,
} from './files/kinds.js';

/** What pages are made of. Keys, databases, source code and editors' backups are none of these. */
export const WEB_TYPES =
  'html htm xhtml css js mjs cjs jsx map wasm json yaml yml xml csv tsv txt md pdf webmanifest svg png jpg jpeg gif webp avif ico bmp woff woff2 ttf otf eot mp3 mp4 ogg wav webm vtt zip'.split(
    ' ',
  );

export const isInside = (folder: string, path: string): boolean => {
  const way = relative(folder, path);
  return way.split(sep)[0] !== '..' && !isAbsolute(way);
};

function holdsPrivate(file: string): boolean {
  if (!DATA_FILE.test(file) && !CODE_FILE.test(file)) return false;
  const text = readFileSync(file, 'utf8');
  return looksLikeTasks(file, text) || (DATA_FILE.test(file) && (isSavedLogin(text) || isBaseline(text)));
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
    const isWebType = WEB_TYPES.includes(file.slice(file.lastIndexOf('.') + 1).toLowerCase());
    return isWebType && !holdsPrivate(file) ? file : undefined;
  } catch {
    return undefined;
  }
}
