import type { Command } from 'commander';
import { UsageError } from '../base/errors.js';
import type { Task } from '../tasks/task.js';
import { list } from './page-flags.js';

export interface SuiteFlags {
  suite?: string;
  miniwobDir?: string;
  task?: string[];
}

const BUILT_IN = 'builtin';
const MINIWOB = 'miniwob';

/** Commas part globs, except between braces. */
function globs(text: string, earlier: string[] = []): string[] {
  return text.includes('{') ? [...earlier, text] : list(text, earlier);
}

export function addSuiteFlags(command: Command): Command {
  return command
    .optionsGroup('Tasks:')
    .option('--suite <name|file|dir>', `${BUILT_IN} (the default), ${MINIWOB}, or your own task files`)
    .option('--miniwob-dir <dir>', "the folder of MiniWoB++'s pages (default: MINIWOB_DIR)")
    .option('--task <globs>', 'only tasks whose id or category matches', globs);
}

/** Whether the tasks are the user's, whose checks nobody has proved. */
export function isOwnSuite(suite: string | undefined): suite is string {
  return suite !== undefined && suite !== BUILT_IN && suite !== MINIWOB;
}

async function openSuite({ suite, miniwobDir = process.env.MINIWOB_DIR }: SuiteFlags): Promise<Task[]> {
  if (suite === MINIWOB) {
    if (!miniwobDir)
      throw new UsageError(
        "Name the folder of MiniWoB++'s pages with --miniwob-dir; docs/miniwob.md says where to get them.",
      );
    return (await import('../../benchmarks/miniwob/index.js')).loadMiniwob(miniwobDir);
  }
  if (isOwnSuite(suite)) return (await import('../tasks/files/load.js')).loadSuite(suite);
  return (await import('../../benchmarks/tasks/index.js')).builtInTasks;
}

export async function chooseTasks(flags: SuiteFlags): Promise<Task[]> {
  const tasks = await openSuite(flags);
  return flags.task ? (await import('../tasks/select.js')).selectTasks(tasks, flags.task) : tasks;
}
