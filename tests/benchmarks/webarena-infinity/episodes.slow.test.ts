// Installs Pyodide from npm, and plays the stand-in app with it.
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { installSuite } from '../../../benchmarks/public/install.js';
import { pyodideFolder, webarenaInfinity } from '../../../benchmarks/webarena-infinity/index.js';
import { PythonSandbox } from '../../../benchmarks/webarena-infinity/python/sandbox.js';
import { verify } from '../../../benchmarks/webarena-infinity/verifier.js';
import { listenOnLoopback } from '../../../src/base/loopback.js';
import { agentPlayer } from '../../../src/extensions/external-agent/player.js';
import { measuresOf } from '../../../src/models/client/measures.js';
import { selectRoutes } from '../../../src/routes/index.js';
import { BrowserSupervisor } from '../../../src/runner/browser-supervisor.js';
import { playEpisode } from '../../../src/runner/episode.js';
import { routePlayer } from '../../../src/runner/player.js';
import { visit } from '../../../src/runtime/visit.js';
import { newFolder, standIn, verifierOf } from './stand-in.js';

const SETTINGS = { scope: 'viewport', viewport: { width: 800, height: 600 }, locale: 'en-US' };
const browser = new BrowserSupervisor({});
let installed, starTask, unloadableTask;

beforeAll(async () => {
  vi.stubEnv('ROUTEBENCH_CACHE_DIR', newFolder());
  installed = await installSuite(webarenaInfinity, { copy: standIn() });
  [starTask, unloadableTask] = await webarenaInfinity.load(installed);
}, 300_000);
afterAll(() => browser.close());

describe('an episode', () => {
  /** Plays with a model that takes these actions in turn. */
  async function play(task, actions, { maxSteps, player = routePlayer(selectRoutes(['text'])[0]) } = {}) {
    const usage = { input: 100, output: 10, cached: 0, reasoning: 0, estimated: false };
    const model = {
      ...measuresOf('mock'),
      name: 'mock',
      isReal: true,
      price: () => ({ amount: 0, currency: 'USD' }),
      complete: async ({ step }) => ({
        text: `Action: ${actions[step - 1]}`,
        usage,
        original: {},
        ms: 1,
        waitMs: 0,
      }),
    };
    const key = { task: task.id, seed: 1, repeat: 1, route: player.name, model: 'mock' };
    const job = { key, task, player, model, settings: { ...SETTINGS, maxSteps } };
    return (await playEpisode(job, browser, new AbortController().signal)).episode;
  }

  async function opened(use) {
    const scene = await starTask.open(1);
    return visit(browser, scene, SETTINGS, ({ page }) => use(page, scene)).finally(() => scene.close());
  }

  test('is scored by its own state, while others play the same task', async () => {
    const episodes = await Promise.all([
      play(starTask, ['click(1)', 'finish("done")']),
      play(starTask, ['finish("done")']),
      play(starTask, ['fail("no star")']),
    ]);
    expect(episodes).toMatchObject([
      { outcome: 'pass', goal: 'Star the note.', detail: 'starred is True' },
      { outcome: 'fail', reason: 'wrong-state', detail: 'starred is False' },
      { outcome: 'fail', reason: 'gave-up' },
    ]);
  });

  test('passes on the right state even if the model gives up or runs out of steps', async () => {
    expect(await play(starTask, ['click(1)', 'fail("unsure")'])).toMatchObject({ outcome: 'pass' });
    expect(await play(starTask, ['click(1)'], { maxSteps: 1 })).toMatchObject({ outcome: 'pass' });
    expect(await play(starTask, ['press("Tab")'], { maxSteps: 1 })).toMatchObject({ reason: 'step-limit' });
  });

  test("of an external agent is checked when the agent's model calls run out", async () => {
    const program = join(newFolder(), 'agent.mjs');
    writeFileSync(
      program,
      `import { createRequire } from 'node:module';
      const { chromium } = createRequire(${JSON.stringify(import.meta.url)})('playwright');
      const { ROUTEBENCH_CDP_URL, OPENAI_BASE_URL, OPENAI_API_KEY } = process.env;
      const browser = await chromium.connectOverCDP(ROUTEBENCH_CDP_URL);
      await browser.contexts()[0].pages()[0].click('button');
      const body = JSON.stringify({ messages: [{ role: 'user', content: 'Hello' }] });
      const headers = { authorization: 'Bearer ' + OPENAI_API_KEY };
      for (;;) await fetch(OPENAI_BASE_URL + '/chat/completions', { method: 'POST', headers, body });`,
    );
    const player = agentPlayer(`"${process.execPath}" "${program}"`);
    expect(await play(starTask, [], { maxSteps: 1, player })).toMatchObject({ outcome: 'pass', steps: 1 });
  });

  test('is an error if its verifier cannot run', async () => {
    expect(await play(unloadableTask, ['finish("done")'])).toMatchObject({
      outcome: 'error',
      reason: 'harness',
      detail: expect.stringMatching(/verifier could not run: NameError/),
    });
  });

  test('is checked on a state that is still on its way', () =>
    opened(async (page, scene) => {
      await page.route('**/api/state', (route) => setTimeout(() => route.fallback(), 500));
      await page.click('button');
      expect(await scene.check({ kind: 'over' }, page)).toMatchObject({ pass: true });
    }));

  test("sees the app's date, and draws icons with the installed fonts", () =>
    opened(async (page) => {
      expect(await page.evaluate(() => new Date().toISOString())).toMatch(/^2026-03-08T12:/);
      await page.evaluate(() => document.fonts.ready);
      expect(await page.locator('.material-icons').boundingBox()).toMatchObject({ width: 24 });
      const emojiFaces = await page.evaluate(async () => {
        const faces = await document.fonts.load(`16px ${getComputedStyle(document.body).fontFamily}`, '🗑');
        return faces.map(({ family, status }) => `${family} ${status}`);
      });
      expect(emojiFaces).toContainEqual(expect.stringMatching(/Noto Emoji Variable"? loaded/));
      const digitFaces = await page.evaluate(() => document.fonts.load("16px 'Noto Emoji Variable'", '19 #'));
      expect(digitFaces).toEqual([]);
    }));
});

describe('a verifier', () => {
  let python;
  const run = (source, { state = '{}', sandbox = python } = {}) =>
    verify(sandbox, { source, state, date: '2026-03-02T12:00:00Z' });

  beforeAll(() => {
    vi.stubEnv('TZ', 'Asia/Tokyo');
    vi.stubEnv('TEST_SECRET', 'hunter2');
    python = new PythonSandbox(pyodideFolder(installed.built));
  });
  afterAll(() => python.stop());

  test('gets any text of the state as it is, and may print', async () => {
    const text = 'é 中 😀 " \' \\ \\u0041 \\N{DASH} \n \u2028 \0 {x}';
    const source = verifierOf('print(state)', 'return True, "—" + state["text"]');
    expect(await run(source, { state: JSON.stringify({ text }) })).toEqual({
      passed: true,
      message: `—${text}`,
    });
  });

  test("sees the app's date in UTC", async () => {
    const { message } = await run(verifierOf('import datetime', 'return True, datetime.datetime.now()'));
    expect(message).toBe('2026-03-02 12:00:00');
  });

  test('that throws on a wrong state fails the task', async () => {
    expect(await run(verifierOf('return state["notes"][0], ""'))).toEqual({
      passed: false,
      message: "Verifier exception: KeyError: 'notes'",
    });
  });

  test.each([
    ['does not parse', 'def verify(:', /SyntaxError/],
    ['lacks a module', verifierOf('import numpy'), /could not run/],
    ['makes another request', verifierOf('requests.post(server_url)'), /requests.post is not available/],
  ])('that %s is an error', async (_name, source, cause) => {
    await expect(run(source)).rejects.toThrow(cause);
  });

  test('that hangs is an error, leaves the event loop free, and spoils no later check', async () => {
    const sandbox = new PythonSandbox(pyodideFolder(installed.built), 3000);
    const hung = run(verifierOf('while True: pass'), { sandbox });
    const next = run(verifierOf('return True, "fine"'), { sandbox });
    const first = await Promise.race([hung, run(verifierOf('return True, "elsewhere"'))]);
    expect(first.message).toBe('elsewhere');
    await expect(hung).rejects.toThrow('did not end within 3 s');
    expect(await next).toEqual({ passed: true, message: 'fine' });
    sandbox.stop();
  });

  test('whose process dies is an error', async () => {
    const child = python.start();
    const running = run(verifierOf('while True: pass'));
    child.kill('SIGKILL');
    await expect(running).rejects.toThrow('could not run');
  });

  test("cannot reach the user's files, environment or network", async () => {
    const file = join(newFolder(), 'private.txt');
    writeFileSync(file, 'private');
    let connections = 0;
    const server = await listenOnLoopback(createServer().on('connection', () => connections++));
    const valueOf = (expression) =>
      python.run(
        `import js, os, socket\ntry: value = str(${expression})\nexcept Exception: value = "refused"\nvalue`,
        '2026-03-02T12:00:00Z',
      );

    expect(await valueOf('6 * 7')).toBe('42');
    for (const expression of [
      `open(${JSON.stringify(file)}).read()`,
      'os.environ["TEST_SECRET"]',
      `socket.socket().connect(("127.0.0.1", ${server.port}))`,
      'js.process',
      'js.require',
      'js.constructor.constructor("return process")()',
    ])
      expect(await valueOf(expression), expression).toBe('refused');
    await valueOf(`js.fetch("${server.origin}/").catch(lambda error: None)`);
    await server.close();
    expect(connections).toBe(0);
  });
});
