import picomatch from 'picomatch';
import { unknownName } from '../base/errors.js';
import type { Task } from './task.js';

/** The error for an unknown task names every id of a small suite, and only a few of a larger one. */
const MAX_IDS_SHOWN = 130;
const EXAMPLE_IDS = 3;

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
    const ids = suite.map(({ id }) => id);
    if (suite.length > MAX_IDS_SHOWN)
      ids.splice(EXAMPLE_IDS, Infinity, 'or another that routebench list tasks shows');
    throw unknownName('task', glob, [...new Set(suite.map(({ category }) => category)), ...ids], '--task');
  });
  const wanted = new Set(chosen);
  return suite.filter((task) => wanted.has(task));
}
