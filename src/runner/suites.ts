// Which tasks a run, a listing or the page server is about. Each suite is loaded only when it is chosen.
import { UsageError } from '../base/errors.js';
import type { Task } from '../tasks/task.js';

export interface SuiteOptions {
  /** The name of a suite that comes with routebench, or the path of the user's task files. */
  suite?: string;
  miniwobDir?: string;
  /** Globs over the tasks' ids and categories. */
  task?: string[];
}

const NAMED_SUITES: Record<string, (options: SuiteOptions) => Promise<Task[]>> = {
  builtin: async () => (await import('../../benchmarks/tasks/index.js')).builtInTasks,
  async miniwob({ miniwobDir = process.env.MINIWOB_DIR }) {
    if (!miniwobDir)
      throw new UsageError(
        "Name the folder of MiniWoB++'s pages with --miniwob-dir; docs/miniwob.md says where to get them.",
      );
    return (await import('../../benchmarks/miniwob/index.js')).loadMiniwob(miniwobDir);
  },
};

/** Whether the tasks are the user's, whose checks nobody has proved. */
export function isOwnSuite(suite = 'builtin'): boolean {
  return !Object.hasOwn(NAMED_SUITES, suite);
}

export async function chooseTasks(options: SuiteOptions): Promise<Task[]> {
  const { suite = 'builtin', task } = options;
  const tasks = isOwnSuite(suite)
    ? await (await import('../tasks/files/load.js')).loadSuite(suite)
    : await NAMED_SUITES[suite]!(options);
  return task ? (await import('../tasks/select.js')).selectTasks(tasks, task) : tasks;
}
