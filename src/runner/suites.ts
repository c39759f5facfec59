// Which tasks a run, a listing or the page server is about. Each suite is loaded only when it is chosen.
import type { PublicSuite } from '../../benchmarks/public/suite.js';
import type { Task } from '../tasks/task.js';

/** The options that name the user's own copy of a public benchmark, and the variables that stand in for them. */
export const COPY_OPTIONS = {
  miniwobDir: { flag: '--miniwob-dir', variable: 'MINIWOB_DIR', title: 'MiniWoB++' },
  componentbenchDir: {
    flag: '--componentbench-dir',
    variable: 'COMPONENTBENCH_DIR',
    title: 'ComponentBench',
  },
  webarenaInfinityDir: {
    flag: '--webarena-infinity-dir',
    variable: 'WEBARENA_INFINITY_DIR',
    title: 'WebArena-Infinity',
  },
};
type CopyOption = keyof typeof COPY_OPTIONS;

/** Where the tasks come from. A run's folder records it, and a queue's worker brings its own. */
export interface SuiteLocation extends Partial<Record<CopyOption, string>> {
  /** The name of a suite that comes with routebench, or the path of the user's task files. */
  suite?: string;
}

export interface SuiteOptions extends SuiteLocation {
  /** Globs over the tasks' ids and categories. */
  task?: string[];
}

const PUBLIC_SUITES: Record<string, { copy: CopyOption; adapter: () => Promise<PublicSuite> }> = {
  miniwob: {
    copy: 'miniwobDir',
    adapter: async () => (await import('../../benchmarks/miniwob/index.js')).miniwob,
  },
  componentbench: {
    copy: 'componentbenchDir',
    adapter: async () => (await import('../../benchmarks/componentbench/index.js')).componentBench,
  },
  'componentbench-core': {
    copy: 'componentbenchDir',
    adapter: async () => (await import('../../benchmarks/componentbench/index.js')).componentBenchCore,
  },
  'webarena-infinity': {
    copy: 'webarenaInfinityDir',
    adapter: async () => (await import('../../benchmarks/webarena-infinity/index.js')).webarenaInfinity,
  },
};

export const SUITE_NAMES: string[] = ['builtin', ...Object.keys(PUBLIC_SUITES)];

/** Only the options that say where the tasks come from. */
export function suiteLocation(options: SuiteLocation = {}): SuiteLocation {
  const names = ['suite', ...Object.keys(COPY_OPTIONS)] as (keyof SuiteLocation)[];
  return Object.fromEntries(names.map((name) => [name, options[name]]));
}

/** Whether the tasks are the user's, whose checks nobody has proved. */
export function isOwnSuite(suite = 'builtin'): boolean {
  return !SUITE_NAMES.includes(suite);
}

async function loadTasks(options: SuiteLocation, notify?: (line: string) => void): Promise<Task[]> {
  const { suite = 'builtin' } = options;
  if (isOwnSuite(suite)) {
    const { PROVIDERS } = await import('../models/providers/providers.js');
    const keyVariables = Object.values(PROVIDERS).flatMap(({ keyVariable }) => keyVariable ?? []);
    return (await import('../tasks/files/load.js')).loadSuite(suite, keyVariables);
  }
  if (suite === 'builtin') return (await import('../../benchmarks/tasks/index.js')).builtInTasks;
  const { copy, adapter } = PUBLIC_SUITES[suite]!;
  const { loadPublicSuite } = await import('../../benchmarks/public/install.js');
  return loadPublicSuite(await adapter(), {
    copy: options[copy] ?? process.env[COPY_OPTIONS[copy].variable],
    notify,
  });
}

/** A public suite is fetched and built on first use, and `notify` gets the progress of that. */
export async function chooseTasks(
  options: SuiteOptions,
  notify: (line: string) => void = console.error,
): Promise<Task[]> {
  const tasks = await loadTasks(options, notify);
  return options.task ? (await import('../tasks/select.js')).selectTasks(tasks, options.task) : tasks;
}
