import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** What the last build read and wrote. */
export const stampFile = join(root, 'dist', 'build.json');

export function filesUnder(folder) {
  return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    // Editors keep their swap and lock files under names with a leading dot.
    if (entry.name.startsWith('.') || entry.name === 'node_modules') return [];
    return entry.isDirectory() ? filesUnder(path) : [path];
  });
}

/** Every file that the build reads. */
export function sourceFiles() {
  return ['src', 'benchmarks', 'scripts', 'test_pages'].flatMap((folder) => filesUnder(join(root, folder)));
}

/** Undefined for a file that is missing or half written. */
export function readJson(path) {
  try {
    return JSON.parse(readFileSync(path, 'utf8'));
  } catch {
    return undefined;
  }
}

/** Changes whenever a build could give something else. */
export function fingerprint(sources) {
  const hash = createHash('sha256');
  for (const path of [...sources, join(root, 'package-lock.json'), join(root, 'tsconfig.json')]) {
    const stats = statSync(path, { throwIfNoEntry: false });
    hash.update(`${path} ${stats?.size} ${stats?.mtimeMs}\n`);
  }
  return hash.digest('hex');
}

export function isBuilt() {
  const stamp = readJson(stampFile);
  return stamp?.inputs === fingerprint(sourceFiles()) && stamp.outputs.every((path) => existsSync(path));
}
