// Short hashes that tell whether a task or a route is still the one that a run or a baseline was made with.
import jsTokens from 'js-tokens';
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

/** A script's content, less what cannot change what it does: in JavaScript and TypeScript, comments, layout and the paths of imports. */
export function codeOf(path: string): unknown {
  if (!/\.[mc]?[jt]s$/i.test(path)) return contentOf(path);
  const tokens = [...jsTokens(readFileSync(path, 'utf8').replaceAll('\r\n', '\n'))].filter(
    ({ type }) => !/Comment$|^WhiteSpace$|^LineTerminatorSequence$/.test(type),
  );
  return tokens.flatMap(({ type, value }, index) => {
    const valueAt = (offset: number): string => tokens[index + offset]?.value ?? '';
    if (value === ';' || (value === ',' && /^[)\]}]$/.test(valueAt(1)))) return [];
    if (type !== 'StringLiteral') return [value];
    // As in `from './a.js'`, `import('./a.js')` and `new URL('./pages/', import.meta.url)`.
    const isPath = /^(from|import|(import|require)\()$/.test(
      valueAt(-1) === '(' ? `${valueAt(-2)}(` : valueAt(-1),
    );
    return isPath || valueAt(1) + valueAt(2) === ',import' ? [] : [`"${value.slice(1, -1)}"`];
  });
}

/** A task's fingerprint, such as `v2-3f9a…`. It starts with the version of the rules that score the task. */
export function taskFingerprint(checkerVersion: number, paths: string[], data: unknown): string {
  return `v${checkerVersion}-${fingerprintOf(paths, data)}`;
}

/** Whether two fingerprints come from different versions of the rules, so that they say nothing about the task itself. */
export function scoredByOtherVersion(one: string, other: string): boolean {
  // The first release wrote no version.
  const versionOf = (fingerprint: string): string => /^v(\d+)-/.exec(fingerprint)?.[1] ?? '1';
  return versionOf(one) !== versionOf(other);
}
