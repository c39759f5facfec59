import { readText } from '../../base/files.js';
import type { Task } from '../task.js';
import type { Field, Source } from '../../base/field-errors.js';
import { importModule, lineFinder } from '../../base/user-modules.js';

const isTask = (value: unknown): value is Task => typeof (value as Task | undefined)?.open === 'function';

/** Runs a module. It exports tasks that `defineTask` made, or by default what a YAML file would hold. */
export async function readTypeScript(path: string): Promise<{ made: Task[]; source?: Source }> {
  const find = lineFinder(readText(path));
  const exported = await importModule(path);
  const made = [...new Set(Object.values(exported).flat().filter(isTask))];
  const data = exported.default;
  if (data === undefined || [data].flat().some(isTask)) return { made };
  const lineOf = (field: Field): number =>
    find(
      field[0] === 'tasks' && (data as { tasks?: { id?: unknown }[] }).tasks?.[field[1] as number]?.id,
      field.filter((part) => part !== 'tasks' && part !== 'id'),
    );
  return { made, source: { path, data, lineOf } };
}
