import { createJiti } from 'jiti';
import { basename, join, resolve } from 'node:path';
import { messageOf } from '../../errors.js';
import { packageRoot } from '../../paths.js';
import { readText } from '../../records/folder.js';
import type { Task } from '../task.js';
import { type Field, refusal, type Source } from './mistakes.js';

// The alias lets a file import the routebench that is running it, from a folder where none is installed.
const jiti = createJiti(import.meta.url, {
  alias: { routebench: join(packageRoot, 'dist', 'src', 'index.js') },
  fsCache: false,
  interopDefault: false,
});

const isTask = (value: unknown): value is Task => typeof (value as Task | undefined)?.open === 'function';

/** Code keeps no lines for its values, so a field is looked for by name, after its task's id. */
function lineOf(text: string, data: unknown, field: Field): number {
  const id = field[0] === 'tasks' && (data as { tasks?: { id?: unknown }[] }).tasks?.[field[1] as number]?.id;
  const quoted = typeof id === 'string' ? [...`'"\``].map((mark) => text.indexOf(mark + id + mark)) : [];
  let offset = quoted.find((at) => at >= 0) ?? 0;
  for (const name of field.filter((part) => typeof part === 'string' && !/^(tasks|id)$/.test(part)))
    offset = Math.max(offset, text.indexOf(`${String(name)}:`, offset));
  return text.slice(0, offset).split('\n').length;
}

/** Runs a module. It exports tasks that `defineTask` made, or by default what a YAML file would hold. */
export async function readTypeScript(path: string): Promise<{ made: Task[]; source?: Source }> {
  const text = readText(path);
  let exported: Record<string, unknown>;
  try {
    exported = await jiti.import(resolve(path));
  } catch (error) {
    const trace = error instanceof Error ? `${error.message}${error.stack}` : '';
    const line = /^:\d+/.exec(trace.split(basename(path)).find((part) => /^:\d/.test(part)) ?? '')?.[0] ?? '';
    throw refusal([`${path}${line}: ${messageOf(error).trim()}`]);
  }
  const made = [...new Set(Object.values(exported).flat().filter(isTask))];
  const data = exported.default;
  if (data === undefined || [data].flat().some(isTask)) return { made };
  return { made, source: { path, data, lineOf: (field) => lineOf(text, data, field) } };
}
