import picomatch from 'picomatch';
import { unknownName } from '../base/errors.js';
import type { Task } from './task.js';

/** The tasks that some glob matches by id, by category or as `category/id`, in the suite's order. */
export function selectTasks(suite: Task[], globs: string[]): Task[] {
  const categories = new Set(suite.map(({ category }) => category.toLowerCase()));
  const byId = new Map(suite.map((task) => [task.id, task]));
  const chosen = globs.flatMap((glob) => {
    // A resumed run names each of its tasks, and matching thousands of names against thousands of tasks is slow.
    const named = byId.get(glob);
    if (named && !categories.has(glob.toLowerCase())) return [named];
    const matches = picomatch(glob, { nocase: true });
    const found = suite.filter(({ id, category }) =>
      [id, category, `${category}/${id}`].some((name) => matches(name)),
    );
    if (found.length > 0) return found;
    throw unknownName(
      'task',
      glob,
      [...new Set(suite.map(({ category }) => category)), ...suite.map(({ id }) => id)],
      '--task',
    );
  });
  const wanted = new Set(chosen);
  return suite.filter((task) => wanted.has(task));
}
