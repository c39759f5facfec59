// Tasks with an app, through the built command.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startMock } from '../../../src/mock/start.js';
import { readRun } from '../../../src/records/folder.js';
import { routebench, scores, start } from '../../cli/command.js';
import { hasRedis, startRedis } from '../../extensions/distributed/redis.js';
import { startProvider } from '../../models/provider-server.js';
import { isRunning, PRICE_IS_45, shop } from './shop.js';

const KEY = 'some-id.a-secret-that-must-not-leak';
const PATIENT = { timeout: 60_000, interval: 100 };
const OPEN = { env: { OPEN_SHOP: 1 } };
const RUN = ['run', '--suite', 'tasks.yaml', '--out', 'run'];
const setPrice = [{ type: '45', into: { text: 'Price', exact: true } }, { click: { text: 'Save' } }];

test('a run shows the model no port or password, gives the app no key, and replays on other ports', async () => {
  const { folder, log, events, load } = shop();
  const mock = await startMock(await load());
  const model = ({ text }) => (text.includes('Import prices') ? 'import-prices' : 'set-price');
  const provider = await startProvider({
    dialect: 'zhipu',
    key: KEY,
    forward: { baseUrl: mock.baseUrl, model },
  });
  onTestFinished(() => Promise.all([provider.close(), mock.stop()]));
  const env = { LOG: log, ZHIPUAI_API_KEY: KEY, OPENAI_API_KEY: `sk-${KEY}`, COPY_OF_KEY: `Bearer ${KEY}` };
  const run = await routebench(
    folder,
    [...RUN, '--route', 'text,hybrid', '--real', '--base-url', provider.url],
    env,
  );
  expect(run).toMatchObject({ code: 0 });
  const recorded = readRun(join(folder, 'run'));
  expect(recorded.episodes.map(({ outcome }) => outcome)).toEqual(Array(4).fill('pass'));
  expect(
    events('start')
      .flatMap(({ keys }) => keys)
      .join(''),
  ).toBe('');
  const traces = readdirSync(join(folder, 'run'), { recursive: true }).filter((name) =>
    /\.jsonl?$/.test(name),
  );
  const written = traces.map((name) => readFileSync(join(folder, 'run', name), 'utf8')).join('\n');
  expect(written).toContain('Share myapp.localhost');
  for (const secret of [
    ...events('start').flatMap(({ port }) => [`localhost:${port}`, `127.0.0.1:${port}`]),
    'Blue#Kettle42',
  ])
    expect(written).not.toContain(secret);

  expect(await routebench(folder, ['run', '--replay', 'run', '--out', 'again'])).toMatchObject({ code: 0 });
  expect(scores(readRun(join(folder, 'again')))).toEqual(scores(recorded));
});

test('an app that dies makes that episode an error, and is started again for the next', async () => {
  const tasks = [{ solution: [{ click: { text: 'Crash' } }] }, { solution: setPrice }];
  const { folder } = shop({ tasks, app: OPEN });
  const { code } = await routebench(folder, [...RUN, '--route', 'text', '--workers', '1', '--seeds', '2']);
  const died = {
    outcome: 'error',
    reason: 'site',
    detail: expect.stringMatching(/^The app exited with 1 .*The shelf fell/),
  };
  const episodes = readRun(join(folder, 'run')).episodes.toSorted((a, b) => a.task.localeCompare(b.task));
  expect([code, episodes]).toMatchObject([3, [died, died, { outcome: 'pass' }, { outcome: 'pass' }]]);
});

test('an app that does not start is exit 2 with the end of its log, even on a dry run', async () => {
  const { folder } = shop({ tasks: [{}], app: { data: undefined } });
  const { code, stderr } = await routebench(folder, [...RUN, '--dry-run']);
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/tasks.yaml:2: The app did not start[^]*ENOENT.*db.json/),
  ]);
});

test.for(['SIGINT', 'SIGKILL'])('%s leaves no process and no data', async (signal) => {
  const { folder, events } = shop({
    tasks: [{ solution: setPrice }],
    app: { env: { OPEN_SHOP: 1, WITH_CHILD: 1 } },
  });
  const { child, done } = start(folder, [...RUN, '--route', 'text', '--seeds', '50', '--workers', '2']);
  await vi.waitFor(() => expect(events('start').length).toBeGreaterThan(2), PATIENT);
  child.kill(signal);
  await done;
  const left = () => events('start').filter(({ pids, data }) => pids.some(isRunning) || existsSync(data));
  await vi.waitFor(() => expect(left()).toEqual([]), PATIENT);
});

test('an external agent starts signed in on its own copy, and can upload the files', async () => {
  const agent = `const { chromium } = require(${JSON.stringify(createRequire(import.meta.url).resolve('playwright'))});
    chromium.connectOverCDP(process.env.ROUTEBENCH_CDP_URL).then(async (browser) => {
      const [page] = browser.contexts()[0].pages();
      await page.getByLabel('Price list').setInputFiles(JSON.parse(process.env.ROUTEBENCH_FILES));
      await page.getByText('Kettle costs 42.5').waitFor();
      console.log(page.url());
      process.exit();
    });`;
  const { folder } = shop({ files: { 'agent.cjs': agent } });
  const args = ['--task', 'import-prices', '--seeds', '2', '--route', 'agent', '--agent', 'node agent.cjs'];
  expect(await routebench(folder, [...RUN, ...args])).toMatchObject({ code: 0 });
  const passed = { outcome: 'pass', answer: 'http://myapp.localhost/' };
  expect(readRun(join(folder, 'run')).episodes).toMatchObject([passed, passed]);
});

test('shards in two folders each start their own copies, share out one task, and merge', async () => {
  const folders = [1, 2].map(() => shop({ tasks: [{ solution: setPrice }], app: OPEN }).folder);
  const args = [...RUN, '--route', 'text', '--seeds', '2', '--shard'];
  await Promise.all(folders.map((folder, at) => routebench(folder, [...args, `${at + 1}/2`])));
  const runs = folders.map((folder) => join(folder, 'run'));
  expect(runs.map((run) => readRun(run).episodes.length)).toEqual([1, 1]);
  expect(await routebench(folders[0], ['merge', ...runs, '--out', 'all'])).toMatchObject({ code: 0 });
  expect(readRun(join(folders[0], 'all')).episodes).toMatchObject([{ outcome: 'pass' }, { outcome: 'pass' }]);
});

test.runIf(hasRedis())(
  "a queue's worker starts copies of its own, and stops them when the run ends",
  async () => {
    const queue = ['--queue', (await startRedis()).url, '--suite', 'tasks.yaml'];
    const [home, away] = [1, 2].map(() => shop({ tasks: [{ solution: setPrice }], app: OPEN }));
    const worker = start(away.folder, ['worker', ...queue, '--workers', '2']);
    onTestFinished(() => void worker.child.kill());
    const run = await routebench(home.folder, [
      'run',
      ...queue,
      '--route',
      'text',
      '--seeds',
      '2',
      '--out',
      'run',
    ]);
    expect(run).toMatchObject({ code: 0 });
    expect(readRun(join(home.folder, 'run')).episodes).toMatchObject([
      { outcome: 'pass' },
      { outcome: 'pass' },
    ]);
    expect(away.events('start').length).toBeGreaterThan(1);
    await vi.waitFor(
      () =>
        expect(
          away
            .events('start')
            .flatMap(({ pids }) => pids)
            .filter(isRunning),
        ).toEqual([]),
      PATIENT,
    );
  },
);

test('observe shows a page of the app, signed in', async () => {
  const { stdout } = await routebench(shop().folder, ['observe', '--suite', '.', '--task', 'set-price']);
  expect(stdout).toContain('Kettle costs 40');
});

test('verify runs recorded tests as they are', async () => {
  const { code, stdout } = await routebench(shop().folder, ['verify', '--suite', '.', '--seeds', '2']);
  expect([code, stdout]).toEqual([0, 'Verified 2 of 2 tasks on 2 seeds.\n']);
});

test('verify names each faulty task, and lists those with no reference', async () => {
  const play = './plays.ts#set-price';
  const onlyFirstSeed = `export default (page, { seed }) => (seed === 1 ? 40 : 41)`;
  const tasks = [
    { id: 'by-mock', solution: setPrice },
    { id: 'idle', play, check: { text: 'Prices' } },
    { id: 'wrong-play', play, check: { ...PRICE_IS_45, json: [{ price: 46 }] } },
    { id: 'bad-reset', play, reset: { request: 'GET /health' } },
    { id: 'one-seed', play: './answer.mjs', check: { answer: 40 } },
    { id: 'broken', play, check: { request: 'GET /api/broken' } },
    { id: 'no-play' },
  ];
  const { folder } = shop({ tasks, app: OPEN, files: { 'answer.mjs': onlyFirstSeed } });
  const { code, stdout } = await routebench(folder, [
    'verify',
    '--suite',
    'tasks.yaml',
    '--seeds',
    '2',
    '--workers',
    '2',
  ]);
  expect(
    stdout
      .split('\n')
      .filter((line) => /^\S/.test(line))
      .map((line) => line.replace(/^tasks.yaml:\d+: /, '')),
  ).toEqual([
    '"idle" passes when nothing is done (seed 1).',
    '"wrong-play" fails when played (seed 1).',
    '"bad-reset" is still done after its reset (seed 1).',
    '"one-seed" fails when played (seed 2).',
    '"broken" cannot be run (seed 1).',
    'No play or solution, so shown only to fail untouched: no-play.',
    'Verified 1 of 7 tasks on 2 seeds.',
  ]);
  expect(code).toBe(1);
});

test('a TypeScript task file has functions for login, play and json', async () => {
  const source = `import { expect } from '@playwright/test';
    import type { TaskFile } from 'routebench';
    import login from './login.ts';
    export default {
      app: { run: 'node server.mjs', ready: '/health', data: './seed' },
      defaults: { login },
      tasks: [{
        id: 'seeded',
        setup: ({ random }) => ({ price: random.int(50, 90) }),
        goal: 'Set the price to {price}.',
        async play({ page }, { values }) {
          await page.getByLabel('Price', { exact: true }).fill(String(values.price));
          await page.keyboard.press('Enter');
          await expect(page.getByText('Kettle costs')).toContainText(String(values.price));
        },
        check: { request: 'GET /api/prices', json: (prices, { values }) => prices[0].price === values.price },
      }],
    } satisfies TaskFile;`;
  const { folder } = shop({ files: { 'seeded.ts': source } });
  const { stdout } = await routebench(folder, ['verify', '--suite', 'seeded.ts', '--seeds', '2']);
  expect(stdout).toBe('Verified 1 of 1 task on 2 seeds.\n');
});

test('verify plays the built-in tasks, those that are drawn or cannot be done among them', async () => {
  const args = ['verify', '--task', 'chart-peak,closed-root,missing-person,stock-count', '--seeds', '1'];
  expect((await routebench(shop().folder, args)).stdout).toBe('Verified 4 of 4 tasks on 1 seed.\n');
});
