// Proves the scoring on the real benchmark. Set WEBARENA_INFINITY_DIR to a clone, or let the suite be fetched.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { installSuite } from '../../../benchmarks/public/install.js';
import { BROKEN_TASKS } from '../../../benchmarks/webarena-infinity/broken-tasks.js';
import { readApps } from '../../../benchmarks/webarena-infinity/catalogue.js';
import { pyodideFolder, serveApp, webarenaInfinity } from '../../../benchmarks/webarena-infinity/index.js';
import { PythonSandbox } from '../../../benchmarks/webarena-infinity/python/sandbox.js';
import { pythonString, verify } from '../../../benchmarks/webarena-infinity/verifier.js';
import { launchBrowser } from '../../../src/browser/launch/launch.js';
import { visit } from '../../../src/runtime/visit.js';

const installed = await installSuite(webarenaInfinity, { copy: process.env.WEBARENA_INFINITY_DIR });
const apps = readApps(installed.files);
const python = new PythonSandbox(pyodideFolder(installed.built));
let browser;

beforeAll(async () => {
  browser = await launchBrowser();
});
afterAll(async () => {
  python.stop();
  await browser.close();
});

/** Opens the app as an episode does, and gives its state after `use`. */
async function stateAfter(app, use = async () => {}) {
  const server = await serveApp(app, installed.built);
  try {
    return await visit(
      browser,
      server.firstPage,
      { viewport: { width: 1280, height: 800 } },
      async (runtime) => {
        await use(runtime.page);
        return server.stateOf(runtime.page);
      },
    );
  } finally {
    await server.close();
  }
}

/** Loads the app's own solutions, each of which edits a state in place. Gives a function that applies one. */
async function loadSolver(app, state) {
  const file = ['sanity_check_real.py', 'sanity_check.py']
    .map((name) => join(app.folder, name))
    .find(existsSync);
  const setUp = `
import json, sys, types
sys.modules["requests"] = types.ModuleType("requests")
script = {"__name__": "solutions", "__file__": "/solutions.py"}
exec(${pythonString(readFileSync(file, 'utf8'))}, script)
def solve(task, untouched=${pythonString(state)}):
    state = json.loads(untouched)
    (script.get("SOLVERS") or script["SOLVE_MAP"])[task](state)
    return json.dumps(state)
`;
  await python.run(setUp, app.date);
  return (task) => python.run(`solve(${pythonString(task.idInApp)})`, app.date);
}

test('the suite is the 1,620 tasks of 13 apps, less the broken ones', async () => {
  const ids = apps.flatMap(({ tasks }) => tasks.map(({ id }) => id));
  expect([apps.length, new Set(ids).size]).toEqual([13, 1620]);
  const kept = new Set((await webarenaInfinity.load(installed)).map(({ id }) => id));
  expect(ids.filter((id) => !kept.has(id)).sort()).toEqual(Object.keys(BROKEN_TASKS).sort());
});

test.each(apps)('$name: each task fails untouched and passes once solved', async (app) => {
  const untouched = await stateAfter(app);
  const solve = await loadSolver(app, untouched);
  const wrong = {};
  for (const task of app.tasks) {
    const source = readFileSync(task.verifierFile, 'utf8');
    const before = await verify(python, { source, state: untouched, date: app.date });
    const after = await verify(python, { source, state: await solve(task), date: app.date });
    if (before.passed) wrong[task.id] = 'passes untouched';
    else if (!after.passed) wrong[task.id] = `fails once solved: ${after.message}`;
    else if (before.message.includes('xception')) wrong[task.id] = before.message;
  }
  expect(wrong).toEqual({});
});
