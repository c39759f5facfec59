// The contract between routebench and a public benchmark. An adapter says where the benchmark lives, what must be
// built from it, and how its files become tasks:
//
//   export const example: PublicSuite = {
//     source: { name: 'example', title: 'Example', url: '…', commit: '…', paths: ['apps/'], size: '3 MB' },
//     load: ({ files }) => readdirSync(join(files, 'apps')).map(toTask),
//   };
//
// `loadPublicSuite` fetches and builds it on first use. Each task's `open` serves its pages with `startEpisodeServer`.
import type { Task } from '../../src/tasks/task.js';

/** A benchmark's repository, at the commit that the adapter was written for. */
export interface SuiteSource {
  /** Names its folders in the cache, and its flag: `example` goes with `--example-dir`. */
  name: string;
  title: string;
  url: string;
  commit: string;
  /** What to check out, from the repository's root, written as in .gitignore. `!` leaves something out again. */
  paths: string[];
  /** Of those files, such as "30 MB". It is told to the user before the download. */
  size: string;
}

/** What a build works with. */
export interface BuildContext {
  /** The benchmark's files. They may be the user's own copy, so nothing may be written there. */
  files: string;
  /** An empty folder for the result. It is renamed afterwards, so nothing in it may hold its path. */
  out: string;
  /** An empty folder that is deleted afterwards. */
  scratch: string;
  /** Tells the user what is starting, as in "Bundling the pages". */
  progress: (step: string) => void;
  /** Runs npm with scripts off, as in `npm(['ci'], out)`. On Windows a shell reads the arguments, so use only constants. */
  npm: (args: string[], folder: string) => Promise<void>;
  /** Runs a script in a Node process of its own, which an interruption ends. */
  node: (args: string[], folder: string) => Promise<void>;
}

export interface SuiteBuild {
  /** Ends the sentence "routebench will …", as in "install Pyodide (14 MB) from npm". */
  summary: string;
  /** Raise it whenever `run` would give something else from the same inputs. */
  version: number;
  /** The files and folders under `files` that `run` reads. It runs again when their content changes. */
  inputs: string[];
  run(context: BuildContext): Promise<void>;
}

export interface InstalledSuite {
  /** The root of the repository: in the cache, or the user's copy. */
  files: string;
  /** What the build left in `out`. With no build, the same as `files`. */
  built: string;
}

export interface PublicSuite {
  source: SuiteSource;
  /** Throws a UsageError unless the folder that the user named holds the benchmark. By default, `build.inputs` must be there. */
  checkCopy?(folder: string): void;
  build?: SuiteBuild;
  /** Leaves out the tasks that are broken at the source. A fingerprint depends on content, never on a path. */
  load(installed: InstalledSuite): Task[] | Promise<Task[]>;
}
