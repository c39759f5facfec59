// Proves the scoring on the real benchmark. Set WEBARENA_INFINITY_DIR to a clone, or let the suite be fetched.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { installSuite } from '../../../benchmarks/public/install.js';
import { BROKEN_TASKS, PASS_UNTOUCHED } from '../../../benchmarks/webarena-infinity/broken-tasks.js';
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
  expect(ids.filter((id) => !kept.has(id)).sort()).toEqual([...BROKEN_TASKS].sort());
});

test.each(apps)('$name: each task fails untouched, unless listed, and passes once solved', async (app) => {
  const untouched = await stateAfter(app);
  const solve = await loadSolver(app, untouched);
  const [passUntouched, failSolved] = [[], []];
  for (const task of app.tasks) {
    const source = readFileSync(task.verifierFile, 'utf8');
    const before = await verify(python, { source, state: untouched, date: app.date });
    const after = await verify(python, { source, state: await solve(task), date: app.date });
    if (before.passed) passUntouched.push(task.id);
    if (!after.passed) failSolved.push(`${task.id}: ${after.message}`);
  }
  expect(failSolved).toEqual([]);
  expect(passUntouched).toEqual(PASS_UNTOUCHED.filter((id) => id.startsWith(`${app.name}.`)));
});

// Most of the tasks that are left out as impossible need one of these three kinds of control.
test('figma-slides ignores its switches, number fields and typed colours, and takes a preset colour', async () => {
  const app = apps.find(({ name }) => name === 'figma-slides');
  const slidesAfter = async (use) => JSON.parse(await stateAfter(app, use)).slides;
  async function enter(field, text) {
    await field.fill(text);
    await field.press('Enter');
    await field.blur();
  }

  const untouched = await slidesAfter();
  const afterIgnored = await slidesAfter(async (page) => {
    await page.locator('.toggle-slider').first().click();
    await enter(page.locator('.color-input').first(), '#2D1B69');
    await page.locator('.canvas-slide .slide-object').first().click();
    await enter(page.locator('[data-input-id=objFontSize]'), '72');
  });
  expect(afterIgnored).toEqual(untouched);

  const afterPreset = await slidesAfter(async (page) => {
    await page.locator('.color-swatch').first().click();
    await page.locator('.color-preset[data-color="#0052CC"]').first().click();
  });
  expect(afterPreset[0].background.color).toBe('#0052CC');
});
