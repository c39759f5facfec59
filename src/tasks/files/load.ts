import { statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { DEFAULT_FIELDS, taskFileSchema } from './schema.js';
import { readText } from '../../base/files.js';
import { UsageError } from '../../base/errors.js';
import { type Environment, readEnvironment } from '../../base/environment.js';
import type { AppPool } from '../app/pool.js';
import type { Task } from '../task.js';
import { DATA_FILE } from '../public-files.js';
import { CODE_FILE, taskFilesUnder } from './find.js';
import {
  type FieldPath,
  FieldError,
  locationOf,
  mistakesError,
  type SourceFile,
  validate,
} from '../../base/field-errors.js';
import { FileFingerprints } from './fingerprints.js';
import { loadApp } from './app.js';
import { makeTask, type Suite } from './task.js';
import { readYaml } from './yaml.js';

const HOOK_FORMS = new Map(
  ['setup', 'reset'].map((field) => [field, '{ run: COMMAND } or { request: POST /path }']),
);

/** The process's variables, then `.env` here, then `.env` beside the task file. */
function environmentOf(file: string): Environment {
  const [here, beside] = [readEnvironment(), readEnvironment(join(dirname(file), '.env'))];
  return (name) => here(name) ?? beside(name);
}

function tasksOf(source: SourceFile, suite: Suite): Task[] {
  if (Array.isArray(source.data) || typeof source.data !== 'object' || source.data === null)
    throw mistakesError([
      `${locationOf(source, [])}: it must start with "tasks:", and list the tasks under that.`,
    ]);
  const misplaced = Object.keys(source.data).filter((key) => DEFAULT_FIELDS.includes(key));
  if (misplaced.length > 0)
    throw mistakesError(
      misplaced.map((key) => `${locationOf(source, [key])}: put it under "defaults:", or in a task.`),
    );
  const { app, defaults = {}, tasks } = validate(taskFileSchema, source, HOOK_FORMS);
  const context = { file: source.path, environment: environmentOf(source.path), ...suite };
  suite.withheld.add(resolve(source.path));
  let pool: AppPool | undefined;
  try {
    pool = app && loadApp(app, { ...context, writtenAt: `${source.path}:${source.lineOf(['app'])}` });
  } catch (error) {
    if (!(error instanceof FieldError)) throw error;
    throw mistakesError([`${locationOf(source, ['app', ...error.field])}: ${error.message}`]);
  }
  const mistakes: string[] = [];
  const made = tasks.flatMap((own, index) => {
    const both = (key: 'allow' | 'mask' | 'secrets'): string[] =>
      [defaults[key] ?? [], own[key] ?? []].flat();
    const entry = { ...defaults, ...own, allow: both('allow'), mask: both('mask'), secrets: both('secrets') };
    try {
      return makeTask(entry, {
        ...context,
        app: pool,
        writtenAt: `${source.path}:${source.lineOf(['tasks', index, 'id'])}`,
      });
    } catch (error) {
      if (!(error instanceof FieldError)) throw error;
      const [key = ''] = error.field;
      const holder = key in defaults && !(key in own) ? ['defaults'] : ['tasks', index];
      mistakes.push(`${locationOf(source, [...holder, ...error.field])}: ${error.message}`);
      return [];
    }
  });
  if (mistakes.length > 0) throw mistakesError(mistakes);
  return made;
}

const isTask = (value: unknown): value is Task => typeof (value as Task | undefined)?.open === 'function';

/** Runs a module. It exports tasks that `defineTask` made, or by default what a YAML file would hold. */
async function loadModule(path: string, suite: Suite): Promise<Task[]> {
  const { importModule, lineFinder } = await import('../../base/user-modules.js');
  const findLine = lineFinder(readText(path));
  const exported = await importModule(path);
  const defined = [...new Set(Object.values(exported).flat().filter(isTask))].map((task) => ({
    ...task,
    writtenAt: path,
    open: async (seed: number) => ({ policy: { signedIn: false as const }, ...(await task.open(seed)) }),
  }));
  const data = exported.default;
  // A module that exports a function is some task's `login` or `play`.
  if (data === undefined || typeof data === 'function' || [data].flat().some(isTask)) return defined;
  const lineOf = (field: FieldPath): number =>
    findLine(
      field[0] === 'tasks' && (data as { tasks?: { id?: unknown }[] }).tasks?.[field[1] as number]?.id,
      field.filter((part) => part !== 'tasks' && part !== 'id'),
    );
  return [...defined, ...tasksOf({ path, data, lineOf }, suite)];
}

/** Ids that differ only in case would share a trace folder on Windows and macOS. */
function refuseDuplicateIds(tasks: Task[]): void {
  const first = new Map<string, Task>();
  const duplicates = tasks.flatMap((task) => {
    const key = task.id.normalize().toLowerCase();
    const earlier = first.get(key);
    if (earlier) return `${task.writtenAt}: id: "${task.id}" is also at ${earlier.writtenAt}; rename one.`;
    first.set(key, task);
    return [];
  });
  if (duplicates.length > 0) throw mistakesError(duplicates);
}

/** The tasks of a YAML, JSON or TypeScript file, or of all such files under a folder. No app gets the `keyVariables`. */
export async function loadSuite(given: string, keyVariables: string[] = []): Promise<Task[]> {
  const path = given.replaceAll('\\', '/');
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry) throw new UsageError(`There is no task file or folder ${given}; routebench init writes one.`);
  if (!entry.isDirectory() && !DATA_FILE.test(path) && !CODE_FILE.test(path))
    throw new UsageError(`${given} is not a task file, whose name ends in .yaml, .json or .ts.`);
  const tasks: Task[] = [];
  const suite: Suite = {
    fingerprints: new FileFingerprints(),
    hidden: new Map(),
    withheld: new Set(),
    keyVariables,
  };
  for (const file of entry.isDirectory() ? taskFilesUnder(path) : [path])
    for (const task of DATA_FILE.test(file) ? tasksOf(readYaml(file), suite) : await loadModule(file, suite))
      tasks.push(task);
  if (tasks.length === 0)
    throw new UsageError(
      `${given} holds no tasks; list them under "tasks:", or export them from TypeScript.`,
    );
  refuseDuplicateIds(tasks);
  return tasks;
}
