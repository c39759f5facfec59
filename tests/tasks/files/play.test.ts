import { mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { visit } from '../../../src/runtime/visit.js';
import { forEachJob } from '../../../src/runner/backends.js';
import { refuseIdleChecks } from '../../../src/runner/preflight/check-tasks.js';
import { loadSuite } from '../../../src/tasks/files/load.js';
import { folderWith, options, sharedBrowser, site } from '../../runtime/stage.js';
import { linesOf } from '../../../src/routes/text/page-text.js';

const browser = await sharedBrowser();
const suite = (tasks, files = {}, defaults = {}) => {
  const named = tasks.map((task, at) => ({ id: `t${at}`, goal: 'Do it.', ...task }));
  return folderWith({ 'tasks.json': JSON.stringify({ defaults, tasks: named }), ...files });
};

test('idle checks, dead pages and bad masks are each named, and sound tasks are not', async () => {
  const { url } = await site({ '/': '<p>11 items</p><p hidden>Saved</p><input value="Saved">' });
  const tasks = [
    { check: { text: '11 items', url: '/' } },
    { check: { text: '1 items' } },
    { check: { text: 'Saved' } },
    { check: { js: 'document.querySelector("nav").id' } },
    { check: { js: '() => document.body' } },
    { check: { answer: 1 }, url: `${url}/lost` },
    { check: { answer: 1 }, mask: '..a' },
    { check: { answer: { run: 'exit 4' } } },
    { check: { answer: { js: 'document.querySelector("#later").textContent' } } },
    { check: { js: "documnet.title == ''" } },
    { check: { js: '(await (await fetch("/api/lost")).json()).done' } },
    { check: { url: '/done', answer: { js: 'document.querySelectr("p").id' } } },
    { check: { js: 'JSON.parse(localStorage.cart).length' } },
    { check: { js: 'getComputedStyle(document.querySelector("nav")).color' } },
  ];
  const error = await refuseIdleChecks(await loadSuite(suite(tasks, {}, { url })), browser, options).catch(
    (e) => e,
  );
  expect(error.message.split('\n')).toEqual([
    expect.stringMatching(/tasks.json:1: task "t0": .*doing nothing.*check.text, check.url/),
    expect.stringMatching(/"t4": .*doing nothing.*check.js/),
    expect.stringMatching(/"t5": .*status 404/),
    expect.stringMatching(/"t6": mask/),
    expect.stringMatching(/"t7": check.answer could not be computed: the command exited with 4/),
    expect.stringMatching(/"t9": check.js cannot run \(ReferenceError: documnet/),
    expect.stringMatching(/"t10": check.js cannot run \(SyntaxError/),
    expect.stringMatching(/"t11": check.answer cannot run \(TypeError/),
  ]);
});

test('hooks run round each episode, one episode at a time, and give it values', async () => {
  vi.stubEnv('ROUTEBENCH_TOKEN', 'tok-1234');
  const log: unknown[] = [];
  const { url } = await site({
    '/': 'Orders',
    '/seed': (request, response) => (
      log.push(request.headers.authorization),
      response.json({ order: 'A&7' })
    ),
    '/reset': (request, response) => (log.push(request.body), response.end()),
  });
  const entry = {
    url: `${url}/?order={order}`,
    goal: 'Report the total of {order}.',
    setup: { request: 'POST /seed', headers: { authorization: '${ROUTEBENCH_TOKEN}' } },
    reset: { request: 'POST /reset', body: { order: '{order}' } },
    check: {
      answer: { run: 'node total.cjs' },
      js: 'location.search.endsWith(encodeURIComponent(values.order))',
    },
  };
  const [task] = await loadSuite(
    suite([entry], { 'total.cjs': 'console.log(process.env.ROUTEBENCH_SEED + ".50")' }),
  );
  const play = async (seed) => {
    const scene = await task.open(seed);
    expect(scene.goal).toBe('Report the total of A&7.');
    return visit(browser, scene, options, ({ page }) =>
      scene.check({ kind: 'finish', answer: '$2.5' }, page),
    ).finally(scene.close);
  };
  const results: unknown[] = [];
  const jobs = [1, 2].map((seed) => ({ task, seed }));
  await forEachJob(jobs, 2, async ({ seed }) => void results.push(await play(seed)));
  expect(results).toMatchObject([{ reason: 'wrong-answer' }, { pass: true }]);
  expect(log).toEqual(['tok-1234', { order: 'A&7' }, 'tok-1234', { order: 'A&7' }]);
});

test('an episode that was not reset is undone before the next, with its values', async () => {
  const log: string[] = [];
  let isDown = false;
  const { url } = await site({
    '/seed': (_, response) => (log.push('setup'), response.end('{"order":"A7"}')),
    '/reset': ({ body }, response) => {
      log.push(`reset ${body.order}`);
      response.writeHead(isDown ? 500 : 200).end();
    },
  });
  const entry = (order) => ({
    ...{ url, check: { answer: 1 }, setup: { request: 'POST /seed' } },
    reset: { request: 'POST /reset', body: { order } },
  });
  const [whole, named] = await loadSuite(suite([entry('all'), entry('{order}')]));
  for (const task of [whole, named]) {
    task.markDirty(1);
    await (await task.open(1)).close();
  }
  expect(log.splice(0).join()).toBe('reset all,setup,reset all,setup,reset A7,setup,reset A7');

  isDown = true;
  await expect((await named.open(1)).close()).rejects.toThrow('status 500');
  isDown = false;
  await (await named.open(2)).close();
  expect(log.join()).toBe('setup,reset A7,reset A7,setup,reset A7');
});

test('a set-up that fails says why without its secret, and is undone', async () => {
  const entry = {
    url: 'index.html',
    secrets: 'PIN',
    setup: { run: 'node a.cjs' },
    reset: { run: 'node b.cjs' },
    check: { answer: 1 },
  };
  const folder = suite([entry], {
    '.env': 'PIN=tok-1234',
    'index.html': '',
    'a.cjs': 'throw new Error("refused " + process.env.PIN)',
    'b.cjs': 'require("fs").writeFileSync("undone", "yes")',
  });
  await expect((await loadSuite(folder))[0].open(1)).rejects.toThrow(
    'setup failed: the command exited with 1: Error: refused ${PIN}',
  );
  expect(readFileSync(join(folder, 'undone'), 'utf8')).toBe('yes');
});

test('only the pages of the folder are served', async () => {
  const outside = folderWith({ 'out.html': 'x' });
  const pages = { 'index.html': 'x', 'shop/index.html': 'x', 'data.json': '{"tasks":[]}', '商 店.css': 'x' };
  const kept = {
    ...{
      '.env': 'A=1',
      '.git/a.html': 'x',
      'tasks.json.bak': 'x',
      'key.pem': 'x',
      'total.js': 'console.log(1)',
    },
    ...{
      'old.yaml': '# json-schema.org\ntasks:\n\t- goal: Go.',
      'me.json': '{"cookies":[],"origins":[]}',
      'r/run.json': '{}',
      'r/episodes.jsonl': '',
      'r/report.html': 'x',
    },
  };
  const folder = suite([{ url: 'index.html', check: { answer: { run: 'node total.js' } } }], {
    ...pages,
    ...kept,
  });
  mkdirSync(join(folder, 'empty'));
  symlinkSync(outside, join(folder, 'link'), 'junction');
  const scene = await (await loadSuite(join(folder, 'tasks.json')))[0].open(1);
  const { port } = new URL(scene.url);
  const status = (path) =>
    new Promise((done) =>
      get({ host: '127.0.0.1', port, path: `/${path}` }, (reply) => done(reply.resume().statusCode)),
    );
  const up = `${outside.split(/[\\/]/).at(-1)}/out.html`;
  try {
    for (const path of [...Object.keys(pages), 'shop/'])
      expect(await status(encodeURI(path)), path).toBe(200);
    expect(await status('shop')).toBe(302);
    for (const path of [
      ...Object.keys(kept),
      'tasks.json',
      'link/out.html',
      `../${up}`,
      `%2e%2e%2f${up}`,
      '%00',
      'empty/',
    ])
      expect(await status(path), path).toBe(404);
  } finally {
    await scene.close();
  }
});

test('a task file is withheld even if nothing in it looks like one', async () => {
  const code = `const [id, url, goal, check] = ['a', 'index.html', 'Go.', { answer: 7 }];
    export default { tasks: [{ id, url, goal, check }] };`;
  const [task] = await loadSuite(join(folderWith({ 'mine.mjs': code, 'index.html': 'x' }), 'mine.mjs'));
  const scene = await task.open(1);
  expect((await fetch(new URL('mine.mjs', scene.url)).finally(scene.close)).status).toBe(404);
});

test('a secret that one task leaves on a site is hidden from another, which cannot type it', async () => {
  const { url } = await site({ '/': 'Saved tok-1234' });
  const tasks = [{ check: { answer: 1 } }, { goal: 'Save ${PIN}.', check: { answer: 1 } }];
  const [other] = await loadSuite(suite(tasks, { '.env': 'PIN=tok-1234' }, { url }));
  const scene = await other.open(1);
  const snapshot = await visit(browser, scene, options, (driver) => driver.snapshot('page')).finally(
    scene.close,
  );
  expect(linesOf(snapshot)).toEqual(['Saved ${PIN}']);
  expect(scene.policy.secrets.reveal('${PIN}')).toBe('${PIN}');
});

test('a forgotten login is caught before play, unless the task signs in itself', async () => {
  const { url } = await site({ '/': (_request, response) => response.redirect('/login'), '/login': 'Who?' });
  const folder = suite(
    [{ check: { answer: 1 } }, { goal: 'Sign in as ann.', check: { answer: 1 } }],
    {},
    { url },
  );
  await expect(refuseIdleChecks(await loadSuite(folder), browser, options)).rejects.toThrow(
    /^.*"t0": Nobody is signed in.*$/,
  );
});
