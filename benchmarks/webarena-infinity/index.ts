// WebArena-Infinity: long tasks in 13 whole apps, each checked by the benchmark's own Python verifier.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../src/base/errors.js';
import { readText } from '../../src/base/files.js';
import { fingerprintOf, taskFingerprint } from '../../src/base/fingerprint.js';
import type { CheckResult, Scene, Task, TaskEnd } from '../../src/tasks/task.js';
import type { InstalledSuite, PublicSuite } from '../public/suite.js';
import { type AppServer, SERVED_FOLDERS, startAppServer } from './app-server.js';
import { BROKEN_TASKS } from './broken-tasks.js';
import { type App, appNames, type AppTask, readApps } from './catalogue.js';
import { FONT_PACKAGES } from './fonts.js';
import { PythonSandbox } from './python/sandbox.js';
import { type Verdict, verify } from './verifier.js';

const REPOSITORY = 'https://github.com/web-arena-x/webarena-infinity';
/** This Pyodide is Python 3.12, as the benchmark asks. python/bare-context.ts is written for the way that it starts. */
const PACKAGES = { pyodide: '0.27.7', ...FONT_PACKAGES };
/** The default of the benchmark's own runner. */
const MAX_STEPS = 50;
/** Raise it when a change in this folder could change an episode's outcome. Baselines must then be saved again. */
const CHECKER_VERSION = 2;

export const pyodideFolder = (built: string): string => join(built, 'node_modules', 'pyodide');

export function serveApp({ folder, date }: App, built: string): Promise<AppServer> {
  return startAppServer({ folder, date, modules: join(built, 'node_modules') });
}

/** The state alone decides, as in the benchmark. How the play ended only names the kind of failure. */
function toCheckResult({ passed, message }: Verdict, ending: TaskEnd): CheckResult {
  if (passed) return { pass: true, detail: message };
  return ending.kind === 'fail'
    ? { pass: false, reason: 'gave-up', detail: `It gave up: ${ending.reason}` }
    : { pass: false, reason: 'wrong-state', detail: message };
}

async function openScene(app: App, task: AppTask, built: string, python: PythonSandbox): Promise<Scene> {
  const source = readText(task.verifierFile);
  const server = await serveApp(app, built);
  python.start();
  return {
    ...server.firstPage,
    goal: task.instruction,
    checksWhenStopped: true,
    async check(ending, page) {
      const state = await server.stateOf(page);
      return toCheckResult(await verify(python, { source, state, date: app.date }), ending);
    },
    close: server.close,
  };
}

function loadTasks({ files, built }: InstalledSuite): Task[] {
  const python = new PythonSandbox(pyodideFolder(built));
  return readApps(files).flatMap((app) => {
    const pages = ['index.html', ...SERVED_FOLDERS].map((name) => join(app.folder, name));
    let appFingerprint: string | undefined;
    return app.tasks
      .filter(({ id }) => !BROKEN_TASKS.has(id))
      .map((task) => ({
        id: task.id,
        category: app.name,
        about: `${task.instruction} (${task.difficulty})`,
        visual: false,
        weight: 1,
        maxSteps: MAX_STEPS,
        get fingerprint() {
          appFingerprint ??= fingerprintOf(pages, app.date);
          return taskFingerprint(CHECKER_VERSION, [task.verifierFile], [appFingerprint, task.instruction]);
        },
        open: () => openScene(app, task, built, python),
      }));
  });
}

export const webarenaInfinity: PublicSuite = {
  source: {
    name: 'webarena-infinity',
    title: 'WebArena-Infinity',
    url: REPOSITORY,
    commit: '1ca77813bf8d8e4011aa3fb1f740f70d78bd522d',
    paths: ['LICENSE', 'apps/', '!apps/ablations/', '!apps/app-description/', '!apps/user-manuals/'],
    size: '15 MB',
  },
  checkCopy(folder) {
    if (appNames(folder).length > 0) return;
    throw new UsageError(
      `${folder} has no apps/*/real-tasks.json; give --webarena-infinity-dir a clone of ${REPOSITORY}, or name no folder to have WebArena-Infinity fetched.`,
    );
  },
  build: {
    summary: 'install Pyodide and two icon fonts (17 MB) from npm',
    version: 2,
    inputs: [],
    async run({ out, progress, npm }) {
      progress('Installing Pyodide, which runs the Python verifiers');
      writeFileSync(join(out, 'package.json'), JSON.stringify({ private: true, dependencies: PACKAGES }));
      await npm(['install'], out);
    },
  },
  load: loadTasks,
};
