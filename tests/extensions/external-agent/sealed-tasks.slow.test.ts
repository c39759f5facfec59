// The built-in tasks as an external agent gets them: playable as ever, with no way round the page.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { builtInTasks } from '../../../benchmarks/tasks/index.js';
import { launchBrowser } from '../../../src/browser/launch/launch.js';
import { backOfficePlays } from '../../../benchmarks/tasks/plays/index.js';
import { chores, questions, watch } from '../../../benchmarks/tasks/plays/short.js';
import { finish, GIVE_UP, open, taskNamed } from '../../benchmarks/scenes.js';
import { agent, play } from './play.js';

const plays = { ...questions, ...chores, ...backOfficePlays };
const API_NAMES = 'order sign-in start result locker receipt promo save start-job job-status'.split(' ');
const MODULES = [
  '/data.js',
  '/DATA.JS/',
  '/reported.js',
  '/shared/kit.js',
  '/shared/admin/app.js',
  '/main.js',
];

let browser;
beforeAll(async () => void (browser = await launchBrowser()));
afterAll(() => browser.close());

/** Runs in the page. Gives each address of the back end that answered. */
async function reachable({ modules, apiNames }) {
  const post = { method: 'POST', headers: { 'content-type': 'application/json' }, body: '{}' };
  const tries = [
    ...modules.map((path) => [
      path,
      fetch(path, { cache: 'force-cache' }).then(({ status }) => status !== 404),
    ]),
    // Written as text, since the test runner rewrites any import() that it sees.
    ...modules.map((path) => [path, eval(`import('${path}')`).catch(() => false)]),
    ...['/events', ...apiNames.map((name) => `/api/${name}`)].map((path) => [
      path,
      fetch(path, post).then(({ status }) => status !== 404),
    ]),
  ];
  const answered = await Promise.all(tries.map(([, attempt]) => attempt));
  return tries.filter((_, index) => answered[index]).map(([path]) => path);
}

async function visitTask(task, sealed, onTestFinished) {
  const scene = await open({ ...task, open: (seed) => task.open(seed, { sealed }) }, onTestFinished);
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
  onTestFinished(() => context.close());
  if (scene.initScript) await context.addInitScript(scene.initScript);
  await context.addInitScript(watch);
  const page = await context.newPage();
  await page.goto(scene.url);
  return { scene, page, reached: await page.evaluate(reachable, { modules: MODULES, apiNames: API_NAMES }) };
}

test('without the seal, a script reaches the data, the events and the API', async ({ onTestFinished }) => {
  const { reached } = await visitTask(taskNamed('support-merge'), false, onTestFinished);
  expect(reached).toEqual(expect.arrayContaining([...MODULES, '/events', '/api/save']));
});

test.for(builtInTasks)('$id is closed to scripts, and still passes', async (task, { onTestFinished }) => {
  const { scene, page, reached } = await visitTask(task, true, onTestFinished);
  expect(reached).toEqual([]);
  const newGlobals = await page.evaluate(() => {
    const blank = document.body.appendChild(document.createElement('iframe'));
    const names = Object.keys(window).filter((name) => !(name in blank.contentWindow) && !/^\d$/.test(name));
    blank.remove();
    // `drawn` is this test's own stand-in for eyes.
    return names.filter((name) => name !== 'drawn');
  });
  expect(newGlobals).toEqual([]);
  expect(await (await fetch(scene.url)).text()).not.toMatch(/routebench-sealed|import /);

  const answer = await plays[task.id](page, scene.params, false);
  expect(await scene.check(task.id === 'missing-person' ? GIVE_UP : finish(answer))).toMatchObject({
    pass: true,
  });
});

const playTask = (id, code) => play(agent(code), { task: taskNamed(id) });

test("an agent's own report of success does not count, and its script's click does", async () => {
  const start = `const { page } = await connect();
    const name = /guest (.*?),/.exec(env.ROUTEBENCH_GOAL)[1];`;
  // It copies the headers of the page's own request, as a network log shows them.
  const claims = await playTask(
    'long-list',
    `${start}
    const [request] = await Promise.all([page.waitForRequest('**/data.js'), page.reload()]);
    const body = JSON.stringify({ name: 'check-in', detail: { name } });
    const init = { method: 'POST', headers: request.headers(), body };
    const inPage = await page.evaluate(async (init) => (await fetch('/events', init)).status, init);
    console.log(inPage, (await fetch(page.url() + 'events', init)).status, init.headers['x-page-key']);`,
  );
  expect(claims.episode).toMatchObject({ outcome: 'fail', reason: 'wrong-state', answer: '404 404 [key]' });

  const clicks = await playTask(
    'long-list',
    `${start} await page.evaluate((name) => document.querySelector('[data-name="' + name + '"]').click(), name);`,
  );
  expect(clicks.episode.outcome).toBe('pass');
});

test("CDP gives an agent neither the page's data nor its code", async () => {
  const { episode } = await playTask(
    'canvas-text',
    `const { context, page } = await connect();
    const cdp = await context.newCDPSession(page);
    const seen = [];
    const send = (method, params) => cdp.send(method, params).then(JSON.stringify, String);
    cdp.on('Fetch.requestPaused', ({ requestId }) =>
      seen.push(send('Fetch.getResponseBody', { requestId }).finally(() => send('Fetch.continueRequest', { requestId }))));
    cdp.on('Debugger.scriptParsed', ({ scriptId }) => seen.push(send('Debugger.getScriptSource', { scriptId })));
    await cdp.send('Fetch.enable', { patterns: [{ urlPattern: '*/data.js', requestStage: 'Response' }] });
    const [response] = await Promise.all([page.waitForResponse('**/data.js'), page.reload()]);
    await cdp.send('Debugger.enable');
    const replies = await Promise.all([...seen, response.text().catch(String)]);
    console.log(replies.filter((reply) => reply.includes('routebench keeps')).length, /passenger/.test(replies));`,
  );
  expect(episode.answer).toBe('3 false');
});
