// Runs a user's TypeScript or JavaScript: task files and the config file alike.
import { createJiti } from 'jiti';
import { isUtf8 } from 'node:buffer';
import { mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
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

type TestBody = (...given: unknown[]) => unknown;

/** The tests of the module that `importTests` is loading, and the hooks that run before each. */
let declared = { tests: new Map<string, TestBody>(), hooks: [] as TestBody[] };

/** Stands in for Playwright Test, which refuses to declare a test outside its own runner. `expect` is the real one. */
function playwrightTest(): object {
  const last = (given: unknown[]): TestBody => given.at(-1) as TestBody;
  const declare = (title: string, ...rest: unknown[]): unknown => declared.tests.set(title, last(rest));
  const ignore = (): void => {};
  const test = Object.assign(declare, {
    describe: Object.assign((...given: unknown[]) => last(given)(), { configure: ignore }),
    beforeEach: (...given: unknown[]) => declared.hooks.push(last(given)),
    step: (_title: string, body: TestBody) => body(),
    use: ignore,
    slow: ignore,
    setTimeout: ignore,
    afterEach: ignore,
    afterAll: ignore,
    skip: ignore,
  });
  return { ...(createRequire(import.meta.url)('playwright/test') as object), test };
}

// The alias lets a file import the routebench that is running it, from a folder where none is installed.
const jiti = createJiti(import.meta.url, {
  alias: { routebench: join(packageRoot, 'dist', 'src', 'index.js') },
  // Getters, since Playwright takes long to load.
  virtualModules: {
    get '@playwright/test'() {
      return playwrightTest();
    },
    get 'playwright/test'() {
      return playwrightTest();
    },
  },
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

const testsByPath = new Map<string, Promise<Map<string, TestBody>>>();

/** The functions that a module exports, and the Playwright tests that it declares, by name. */
export function importTests(path: string): Promise<Map<string, TestBody>> {
  async function load(): Promise<Map<string, TestBody>> {
    const { tests, hooks } = (declared = { tests: new Map<string, TestBody>(), hooks: [] as TestBody[] });
    const exported = await importModule(path);
    // CommonJS exports the function itself, and a default export may be an object of functions.
    const all =
      typeof exported === 'function'
        ? { default: exported }
        : { ...(exported.default as object), ...exported };
    const found = new Map(
      Object.entries(all).filter(([, value]) => typeof value === 'function') as [string, TestBody][],
    );
    for (const [title, body] of tests)
      found.set(title, async (...given) => {
        for (const hook of hooks) await hook(...given);
        return body(...given);
      });
    return found;
  }
  // One module loads at a time, so that each test is known to be its own.
  if (!testsByPath.has(path)) testsByPath.set(path, Promise.allSettled(testsByPath.values()).then(load));
  return testsByPath.get(path)!;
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
