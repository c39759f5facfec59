// Runs a user's TypeScript or JavaScript: task files and the config file alike.
import { createJiti } from 'jiti';
import { isUtf8 } from 'node:buffer';
import { mkdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { LineCounter } from 'yaml';
import { readText } from './files.js';
import { messageOf } from './errors.js';
import { packageRoot } from './paths.js';
import { type FieldPath, mistakesError } from './field-errors.js';

/** Compiling is most of a load. The results are users' code, so they go in no shared folder, and only this user reads them. */
function cacheFolder(): string | false {
  const folder = join(packageRoot, 'node_modules', '.cache', `routebench-${process.getuid?.() ?? 0}`);
  try {
    mkdirSync(dirname(folder), { recursive: true });
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return folder;
  } catch {
    // An installation may be read-only.
    return false;
  }
}

// The alias lets a file import the routebench that is running it, from a folder where none is installed.
const jiti = createJiti(import.meta.url, {
  alias: { routebench: join(packageRoot, 'dist', 'src', 'index.js') },
  fsCache: cacheFolder(),
  interopDefault: false,
});

const RELATIVE_IMPORT = /\b(?:from|import|require)\s*\(?\s*['"](\.\.?\/[^'"\n]+)['"]/g;

export async function importModule(path: string): Promise<Record<string, unknown>> {
  // Its goals and prompts would reach the model garbled.
  if (!isUtf8(readFileSync(resolve(path))))
    throw mistakesError([`${path}: this is not UTF-8; save the file as UTF-8.`]);
  try {
    return await jiti.import(resolve(path));
  } catch (error) {
    const trace = error instanceof Error ? `${error.message}${error.stack}` : '';
    const line = /^:\d+/.exec(trace.split(basename(path)).find((part) => /^:\d/.test(part)) ?? '')?.[0] ?? '';
    throw mistakesError([`${path}${line}: ${messageOf(error).trim()}`]);
  }
}

/** A module, the files that it imports by relative paths, and those that they import. */
export function withImports(path: string): string[] {
  const files = new Set([resolve(path)]);
  for (const file of files)
    for (const [, name] of readText(file).matchAll(RELATIVE_IMPORT)) {
      const found = jiti.esmResolve(name!, { parentURL: pathToFileURL(file), try: true });
      if (found) files.add(fileURLToPath(found));
    }
  return [...files];
}

/** Code keeps no lines for its values, so a field is looked for by name, after the quoted `label` of its entry. */
export function lineFinder(text: string): (label: unknown, field: FieldPath) => number {
  const labels = new Map<string, number>();
  for (const { 2: label = '', index } of text.matchAll(/(['"`])([^'"`\n]*)(?=\1)/g))
    if (!labels.has(label)) labels.set(label, index);
  const lines = new LineCounter();
  for (const { index } of text.matchAll(/(?<=^|\n)/g)) lines.addNewLine(index);
  return (label, field) => {
    let offset = labels.get(String(label)) ?? 0;
    for (const name of field.filter((part) => typeof part === 'string'))
      offset = Math.max(offset, text.indexOf(`${name}:`, offset));
    return lines.linePos(offset).line;
  };
}
