// Gets a public suite ready: fetches it unless the user has a copy, builds it if it needs that, and loads its tasks.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { messageOf, UsageError } from '../../src/base/errors.js';
import { fingerprintOf } from '../../src/base/fingerprint.js';
import type { Task } from '../../src/tasks/task.js';
import { cacheFolder, type EntryMaker, makeEntry } from './cache.js';
import { checkOut, runNode, runNpm } from './programs.js';
import type { InstalledSuite, PublicSuite, SuiteBuild } from './suite.js';

export interface InstallOptions {
  /** The user's own copy of the repository, which is only read. */
  copy?: string;
  /** Gets each line of progress. Nothing is said once the suite is in the cache. */
  notify?: (line: string) => void;
}

type Notify = (line: string) => void;

const INTERRUPTIONS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const STILL_WORKING_EVERY_MS = 20_000;

export async function loadPublicSuite(suite: PublicSuite, options: InstallOptions = {}): Promise<Task[]> {
  return suite.load(await installSuite(suite, options));
}

export async function installSuite(
  suite: PublicSuite,
  options: InstallOptions = {},
): Promise<InstalledSuite> {
  const { copy, notify = () => {} } = options;
  const files = copy ? checkedCopy(suite, resolve(copy)) : await fetched(suite, notify);
  return { files, built: suite.build ? await built(suite, suite.build, files, notify) : files };
}

function checkedCopy(suite: PublicSuite, folder: string): string {
  const { name, title, url } = suite.source;
  suite.checkCopy?.(folder);
  const missing = ['.', ...(suite.build?.inputs ?? [])].find((path) => !existsSync(join(folder, path)));
  if (missing === undefined) return folder;
  throw new UsageError(
    `${folder} ${missing === '.' ? 'does not exist' : `has no ${missing}`}; give --${name}-dir a clone of ${url}, or name no folder to have ${title} fetched.`,
  );
}

async function fetched({ source, build }: PublicSuite, notify: Notify): Promise<string> {
  const { name, title, url, commit, paths, size } = source;
  const entry = join(cacheFolder(), `${name}-files-${fingerprintOf([], [commit, paths])}`);
  await ensureEntry(entry, {
    doing: `fetch ${title}`,
    advice: `Check that git can reach ${url} and run this again, or name a clone of it with --${name}-dir.`,
    notify,
    async make(out, _scratch, signal) {
      const then = build ? `, and then ${build.summary}` : '';
      notify(`${title} is not on this machine yet. routebench will fetch ${size} of it with git${then}.`);
      notify(`Fetching commit ${commit.slice(0, 12)} of ${url} into ${cacheFolder()} (only needed once)...`);
      await checkOut(source, out, signal);
    },
  });
  return entry;
}

async function built(
  { source }: PublicSuite,
  build: SuiteBuild,
  files: string,
  notify: Notify,
): Promise<string> {
  const inputs = build.inputs.map((path) => join(files, path));
  const entry = join(cacheFolder(), `${source.name}-build-${fingerprintOf(inputs, build.version)}`);
  await ensureEntry(entry, {
    doing: `set up ${source.title}`,
    advice: 'It needs npm, its registry and room on the disk; run this again when it has them.',
    notify,
    async make(out, scratch, signal) {
      notify(
        `To set up ${source.title} in ${cacheFolder()}, routebench will ${build.summary} (only needed once).`,
      );
      await build.run({
        files,
        out,
        scratch,
        progress(step) {
          signal.throwIfAborted();
          notify(`${step}...`);
        },
        npm: (args, folder) => runNpm(args, folder, signal),
        node: (args, folder) => runNode(args, folder, signal),
      });
    },
  });
  return entry;
}

interface SetUpStage {
  /** As in "Could not fetch Example". */
  doing: string;
  advice: string;
  notify: Notify;
  make: (...args: [...Parameters<EntryMaker['make']>, signal: AbortSignal]) => Promise<void>;
}

/** Makes a missing entry of the cache. Ctrl-C meanwhile ends its programs and deletes its draft. */
async function ensureEntry(entry: string, { doing, advice, notify, make }: SetUpStage): Promise<void> {
  if (existsSync(entry)) return;
  const interrupted = new AbortController();
  const { signal } = interrupted;
  const interrupt = (): void => interrupted.abort();
  for (const name of INTERRUPTIONS) process.on(name, interrupt);
  const started = performance.now();
  const timer = setInterval(
    () => notify(`  still working, after ${Math.round((performance.now() - started) / 1000)} s`),
    STILL_WORKING_EVERY_MS,
  );
  try {
    await makeEntry(entry, {
      signal,
      make: (out, scratch) => make(out, scratch, signal),
      onWait: () => notify(`Waiting for another run to ${doing}...`),
    });
  } catch (error) {
    if (signal.aborted)
      throw new UsageError(`Interrupted; nothing half-made was kept, so run this again to ${doing}.`);
    if (error instanceof UsageError) throw error;
    throw new UsageError(`Could not ${doing} (${messageOf(error)}). ${advice}`);
  } finally {
    clearInterval(timer);
    for (const name of INTERRUPTIONS) process.off(name, interrupt);
  }
}
