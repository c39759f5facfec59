import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import { packageRoot } from './paths.js';

/** The file that a module was written in: for one of ours in dist/, its TypeScript. */
export function sourceOf(moduleUrl: string): string {
  const [path, dist] = [fileURLToPath(moduleUrl), join(packageRoot, 'dist', sep)];
  return path.startsWith(dist) ? join(packageRoot, relative(dist, path)).replace(/\.js$/, '.ts') : path;
}

/** A file's bytes with Unix line endings, or a folder's files by name. */
function contentOf(path: string): unknown {
  if (!statSync(path).isDirectory()) return readFileSync(path, 'latin1').replaceAll('\r\n', '\n');
  const names = readdirSync(path).filter((name) => !name.startsWith('.'));
  return names.sort().map((name) => [name, contentOf(join(path, name))]);
}

/** A short hash of some files and folders and of plain data. Where they are on disk plays no part. */
export function fingerprintOf(paths: string[], data: unknown): string {
  return createHash('sha256')
    .update(JSON.stringify([paths.map(contentOf), data]))
    .digest('hex')
    .slice(0, 16);
}
