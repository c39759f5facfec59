import { readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { taskFileSchema } from './schema.js';
import { readText } from '../../base/files.js';
import { UsageError } from '../../base/errors.js';
import { type Environment, readEnvironment } from '../../base/environment.js';
import type { Task } from '../task.js';
import { CODE_FILE, DATA_FILE, definesRoutes, isRunFolder, looksLikeTasks } from './kinds.js';
import { FieldError, placeOf, refusal, type Source, validate } from '../../base/field-errors.js';
import { PageFiles } from './page-files.js';
import { makeTask, type Suite } from './task.js';
import { readYaml } from './yaml.js';

const HOOK_FORMS = new Map(
  ['setup', 'reset'].map((field) => [field, '{ run: COMMAND } or { request: POST /path }']),
);

const canHoldTasks = (name: string): boolean => DATA_FILE.test(name) || CODE_FILE.test(name);

function taskFilesUnder(folder: string): string[] {
  const names = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return names.flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.name.startsWith('.') || entry.name === 'node_modules') return [];
    if (entry.isDirectory()) return isRunFolder(path) ? [] : taskFilesUnder(path);
    if (!canHoldTasks(path)) return [];
    const text = readText(path);
    return looksLikeTasks(path, text) && !definesRoutes(path, text) ? [path] : [];
  });
}

/** The process's variables, then `.env` here, then `.env` beside the task file. */
function environmentOf(file: string): Environment {
  const [here, beside] = [readEnvironment(), readEnvironment(join(dirname(file), '.env'))];
  return (name) => here(name) ?? beside(name);
}

function tasksOf(source: Source, suite: Suite): Task[] {
  if (Array.isArray(source.data) || typeof source.data !== 'object' || source.data === null)
    throw refusal([`${placeOf(source, [])}: it must start with "tasks:", and list the tasks under that.`]);
  const { defaults = {}, tasks } = validate(taskFileSchema, source, HOOK_FORMS);
  const home = { file: source.path, environment: environmentOf(source.path), ...suite };
  const mistakes: string[] = [];
  const made = tasks.flatMap((own, index) => {
    const both = (key: 'allow' | 'mask' | 'secrets'): string[] =>
      [defaults[key] ?? [], own[key] ?? []].flat();
    const entry = { ...defaults, ...own, allow: both('allow'), mask: both('mask'), secrets: both('secrets') };
    try {
      return makeTask(entry, {
        ...home,
        writtenAt: `${source.path}:${source.lineOf(['tasks', index, 'id'])}`,
      });
    } catch (error) {
      if (!(error instanceof FieldError)) throw error;
      const [key = ''] = error.field;
      const holder = key in defaults && !(key in own) ? ['defaults'] : ['tasks', index];
      mistakes.push(`${placeOf(source, [...holder, ...error.field])}: ${error.message}`);
      return [];
    }
  });
  if (mistakes.length > 0) throw refusal(mistakes);
  return made;
}

async function loadFile(path: string, suite: Suite): Promise<Task[]> {
  if (DATA_FILE.test(path)) return tasksOf(readYaml(path), suite);
  const { readTypeScript } = await import('./typescript.js');
  const { made, source } = await readTypeScript(path);
  const guarded = made.map((task) => ({
    ...task,
    writtenAt: path,
    open: async (seed: number) => ({ guard: { signedIn: false as const }, ...(await task.open(seed)) }),
  }));
  return [...guarded, ...(source ? tasksOf(source, suite) : [])];
}

/** Ids that differ only in case would share a trace folder on Windows and macOS. */
function refuseTwins(tasks: Task[]): void {
  const first = new Map<string, Task>();
  const twins = tasks.flatMap((task) => {
    const key = task.id.normalize().toLowerCase();
    const earlier = first.get(key);
    if (earlier) return `${task.writtenAt}: id: "${task.id}" is also at ${earlier.writtenAt}; rename one.`;
    first.set(key, task);
    return [];
  });
  if (twins.length > 0) throw refusal(twins);
}

/** The tasks of a YAML, JSON or TypeScript file, or of all such files under a folder. */
export async function loadSuite(given: string): Promise<Task[]> {
  const path = given.replaceAll('\\', '/');
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry) throw new UsageError(`There is no task file or folder ${given}; routebench init writes one.`);
  if (!entry.isDirectory() && !canHoldTasks(path))
    throw new UsageError(`${given} is not a task file, whose name ends in .yaml, .json or .ts.`);
  const tasks: Task[] = [];
  const suite: Suite = { pages: new PageFiles(), hidden: new Map() };
  for (const file of entry.isDirectory() ? taskFilesUnder(path) : [path])
    for (const task of await loadFile(file, suite)) tasks.push(task);
  if (tasks.length === 0)
    throw new UsageError(
      `${given} holds no tasks; list them under "tasks:", or export them from TypeScript.`,
    );
  refuseTwins(tasks);
  return tasks;
}
