// Loads and runs a task's `login` and `play`, so that code from `playwright codegen` or an existing test works as it is.
// A module may export a function of a page, or hold tests:
//
//   play: ./plays/import.ts              // its only function or test
//   play: ./plays.spec.ts#imports prices // the export or test of that name; by default, the one named as the task
import { basename } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Page } from 'playwright';
import { FieldError, suggest } from '../../base/field-errors.js';
import { isFile } from '../../base/files.js';
import { oneLine } from '../../base/redaction.js';
import { pathFrom } from './address.js';
import { CODE_FILE } from './find.js';
import type { PageScript, ScriptContext } from './schema.js';

const LOOPBACK = /^https?:\/\/(localhost|127\.0\.0\.1)(:\d+)?(?=\/|$)/;
/** Shorter than Playwright's 30 s, so that a script that cannot find a control says so soon. */
const ACTION_TIMEOUT_MS = 15_000;

/** A function, or where a module has one. */
export type ScriptSource = PageScript | { file: string; name?: string };

export function scriptSource(given: string | PageScript, field: string, folder: string): ScriptSource {
  if (typeof given === 'function') return given;
  const [, typed = '', name] = /^([^#]*)(?:#(.*))?$/s.exec(given.trim()) ?? [];
  if (/\bawait\b|\bpage\.\w+\(/.test(typed))
    throw new FieldError([field], `put the code in a file, and give its path, such as ./${field}.ts.`);
  const file = pathFrom(folder, typed, [field]);
  if (isFile(file) && (CODE_FILE.test(file) || file.endsWith('.cjs'))) return { file, name };
  throw new FieldError([field], 'give the path of a TypeScript or JavaScript file.');
}

async function loadScript(source: ScriptSource, taskId?: string): Promise<PageScript> {
  if (typeof source === 'function') return source;
  const { importTests } = await import('../../base/user-modules.js');
  const scripts = (await importTests(source.file)) as Map<string, PageScript>;
  const names = [...scripts.keys()];
  const chosen = source.name ?? [taskId, 'default'].find((name) => name && scripts.has(name));
  const script = scripts.get(chosen ?? (names.length === 1 ? names[0]! : ''));
  if (script) return script;
  const file = basename(source.file);
  if (names.length === 0)
    throw new Error(
      `${file} has no test and exports no function; write export default async (page) => { … }.`,
    );
  if (chosen === undefined)
    throw new Error(
      `${file} has several functions or tests, and none called "${taskId ?? 'default'}"; name one, as in ${file}#${names[0]}.`,
    );
  throw new Error(`${file} has no "${chosen}"; ${suggest(chosen, names)}`);
}

/** Recorded code names the server that it was recorded on, and a file by its bare name. */
function adaptToRecordedCode(page: Page, files: Record<string, string>, allow: string[]): void {
  const { origin } = new URL(page.url());
  const frame = page.mainFrame();
  const [goto, setInputFiles] = [frame.goto.bind(frame), frame.setInputFiles.bind(frame)];
  const pathOf = <T>(file: T): T | string =>
    typeof file === 'string' ? (files[basename(file)] ?? file) : file;
  // A page and its locators do both through the frame.
  frame.goto = (url, options) =>
    goto(
      url.replace(LOOPBACK, (site) => (allow.includes(site) ? site : origin)),
      options,
    );
  frame.setInputFiles = (selector, given, options) =>
    setInputFiles(selector, (Array.isArray(given) ? given.map(pathOf) : pathOf(given)) as string[], options);
}

/** Playwright's message on one line: what went wrong, what it waited for, and the script's line. */
function describeFailure(error: unknown, file: string): string {
  if (!(error instanceof Error)) return String(error);
  const [message = '', log = ''] = stripVTControlCharacters(error.message).split('Call log:');
  const awaited = /waiting for .*/.exec(log)?.[0] ?? '';
  const line = /^:\d+/.exec(error.stack?.split(basename(file)).find((part) => /^:\d/.test(part)) ?? '')?.[0];
  return oneLine(`${line ? `${basename(file)}${line}: ` : ''}${message} ${awaited}`);
}

/** `task.id` chooses among a module's plays. `task.file` is where a function that was given directly is written. */
export async function runPageScript(
  source: ScriptSource,
  page: Page,
  context: ScriptContext,
  task: { id?: string; file: string; allow: string[] },
): Promise<unknown> {
  const script = await loadScript(source, task.id);
  adaptToRecordedCode(page, context.files, task.allow);
  page.context().setDefaultTimeout(ACTION_TIMEOUT_MS);
  // With `page` as a field of the page, both `(page) => …` and a test's `({ page }) => …` work.
  const fixtures = { page: { value: page, configurable: true } };
  try {
    return await script(Object.defineProperties(page, fixtures) as Page & { page: Page }, context);
  } catch (error) {
    // eslint-disable-next-line preserve-caught-error -- Playwright's log of calls holds what was typed
    throw new Error(describeFailure(error, typeof source === 'function' ? task.file : source.file));
  }
}
