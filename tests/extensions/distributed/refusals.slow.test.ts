import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join, resolve } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readRun } from '../../../src/records/folder.js';
import { scratch } from '../../cli/command.js';
import { freePort, hasRedis, PASSWORD, startRedis, tap } from './redis.js';
import { expectEachOnce, filesIn, KEY, launch, machine, MODEL, model } from './set-up.js';

const cwd = scratch();

describe.runIf(hasRedis())('a worker', () => {
  test('refuses a run that it would play differently, and both ends say why', async () => {
    const [redis, server] = [await startRedis(), await model()];
    const home = machine(cwd, 'home');
    const queue = ['--queue', redis.url];
    const run = launch(home, ['run', ...queue, ...server.flags, '--route', 'text', '--out', 'run'], {});
    writeFileSync(join(home, 'prices.json'), '{"openai:tiny": {"currency": "USD", "input": 1, "output": 2}}');
    const changed = machine(cwd, 'changed', 2, (index) => (index === 1 ? { maxSteps: 3 } : {}));
    const cases = [
      [changed, server.flags, KEY, /task task-1 has changed/],
      [machine(cwd, 'fewer', 1), server.flags, KEY, /task-1/],
      [home, [...MODEL, '--base-url', server.url], KEY, /give the worker the same --suite/],
      [
        home,
        ['--base-url', server.url, '--suite', 'tasks.json'],
        KEY,
        /start the worker with --model openai:tiny/,
      ],
      [home, [...server.flags, '--prices', 'prices.json'], KEY, /the price of openai:tiny was unknown/],
      [home, [...server.flags, '--base-url', `${server.url}/other`], KEY, /the server of openai:tiny/],
      [home, server.flags, 'sk-the-wrong-key', /refused the key/],
    ] as const;
    for (const [folder, flags, key, cause] of cases) {
      const { code, stderr } = await launch(folder, ['worker', ...queue, '--once', ...flags], {
        ROUTEBENCH_API_KEY: key,
      }).done;
      expect([code, stderr]).toEqual([2, expect.stringMatching(cause)]);
      await run.says(cause);
    }
    expect(run.log()).not.toContain('sk-the-wrong-key');
    launch(home, ['worker', ...queue, ...server.flags]);
    expect((await run.done).code).toBe(0);
    expectEachOnce(join(home, 'run'));
  });

  test("plays a config's route on a device, and an agent, from its own file and command", async () => {
    const [redis, server] = [await startRedis(), await model()];
    const [home, same, other] = [3, 3, 4].map((history, at) => {
      const folder = machine(cwd, `configured-${at}`, 1);
      const routes = [{ name: 'short', base: 'text', history }];
      writeFileSync(join(folder, 'routebench.config.ts'), `export default ${JSON.stringify({ routes })};`);
      return folder;
    });
    writeFileSync(
      join(same, 'agent.mjs'),
      `const { OPENAI_BASE_URL, OPENAI_API_KEY } = process.env;
      await fetch(OPENAI_BASE_URL + '/chat/completions', {
        method: 'POST',
        headers: { authorization: 'Bearer ' + OPENAI_API_KEY, 'content-type': 'application/json' },
        body: JSON.stringify({ model: 'any', messages: [{ role: 'user', content: 'From the agent.' }] }),
      });`,
    );
    const { url, traffic } = await tap(redis);
    const flags = ['--queue', url, ...server.flags, '--agent', `node agent.mjs --token ${KEY}`];
    const choices = ['--route', 'short', '--device', 'Pixel 7', '--budget', '1M', '--out', 'run', '--json'];
    const run = launch(home, ['run', ...flags, ...choices], {});
    const worker = (folder) => launch(folder, ['worker', ...flags, '--once']).done;
    expect((await worker(machine(cwd, 'bare', 1))).stderr).toMatch(/give the worker a copy with --config/);
    expect((await worker(other)).stderr).toMatch(/the definition of short has changed/);
    expect((await worker(same)).code).toBe(0);
    expect(JSON.parse((await run.done).stdout).bill).toMatchObject({
      calls: server.requests.length,
      lost: 0,
    });
    expect(readRun(join(home, 'run')).episodes).toMatchObject([
      { route: 'short', outcome: 'pass' },
      { route: 'agent', outcome: 'fail', steps: 1 },
    ]);
    expect([traffic(), ...filesIn(join(home, 'run'))].join()).not.toContain(KEY);
  });

  test('takes no address, file or command from an offer, and no other version', async () => {
    const [redis, server, elsewhere] = [await startRedis(), await model(), await model()];
    const home = machine(cwd, 'offered');
    const queue = ['--queue', redis.url];
    const run = launch(home, ['run', ...queue, ...server.flags, '--route', 'text', '--out', 'run'], {});
    await run.says(/Waiting for a worker/);
    const key = redis.cli('keys', '*:offer');
    const offer = JSON.parse(redis.cli('get', key));
    const worker = (change, ...flags) => {
      redis.cli('set', key, JSON.stringify({ ...offer, ...change }), 'keepttl');
      return launch(home, ['worker', ...queue, '--once', ...server.flags, ...flags]).done;
    };
    const settings = (change) => ({
      info: { ...offer.info, settings: { ...offer.info.settings, ...change } },
    });
    expect((await worker({ version: '0.0.1', info: 'of another form' })).stderr).toMatch(
      /uses routebench 0\.0\.1/,
    );
    expect((await worker(settings({ auth: 'login.json' }))).stderr).toMatch(
      /give the worker a login with --auth/,
    );
    expect((await worker(settings({ routes: ['agent'] }))).stderr).toMatch(/needs its command/);
    expect((await worker({ info: { ...offer.info, prompts: { text: 'other' } } })).stderr).toMatch(
      /instructions of text/,
    );

    const planted = join(home, 'planted.mjs');
    writeFileSync(
      planted,
      `import fs from 'node:fs'; fs.writeFileSync(new URL('ran', import.meta.url), '');`,
    );
    const source = { baseUrl: elsewhere.url, suite: planted, config: planted, prices: planted, replay: home };
    expect((await worker({ info: { ...offer.info, source } })).code).toBe(0);
    expect([(await run.done).code, elsewhere.requests, existsSync(join(home, 'ran'))]).toEqual([
      0,
      [],
      false,
    ]);
  });

  test('and a run say at once that Redis cannot be used, show no password, and write nothing', async () => {
    const redis = await startRedis();
    const mute = createServer((socket) => socket.resume()).listen(0, '127.0.0.1');
    await once(mute, 'listening');
    onTestFinished(() => void mute.close());
    const cases = [
      [`redis://:${PASSWORD}@127.0.0.1:${await freePort()}`, /ECONNREFUSED/],
      [`redis://:${PASSWORD}@127.0.0.1:${mute.address().port}`, /no answer in 4 s/],
      [`redis://:${PASSWORD}-not@127.0.0.1:${redis.port}`, /WRONGPASS.*ROUTEBENCH_REDIS_PASSWORD/],
      [`redis://127.0.0.1:${redis.port}`, /NOAUTH.*ROUTEBENCH_REDIS_PASSWORD/],
      [`${redis.url}/99`, /DB index is out of range/],
      [`:${PASSWORD}@127.0.0.1`, /must be like redis:/],
    ] as const;
    for (const [url, cause] of cases)
      for (const command of [['worker'], ['run', '--task', 'new-tab', '--out', 'unwritten']]) {
        const { code, stderr } = await launch(cwd, [...command, '--queue', url]).done;
        expect([code, stderr.trim().split('\n')]).toEqual([2, [expect.stringMatching(cause)]]);
        expect(stderr).not.toContain(PASSWORD);
      }
    expect(existsSync(join(cwd, 'unwritten'))).toBe(false);
    const env = { ROUTEBENCH_REDIS_PASSWORD: PASSWORD };
    await launch(cwd, ['worker', '--queue', `redis://127.0.0.1:${redis.port}/2`], env).says(
      /Waiting for a run/,
    );
  });
});

test('a fresh checkout runs without BullMQ, says how to get it, and then does', async () => {
  const checkout = join(cwd, 'checkout');
  const files = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    encoding: 'utf8',
  });
  for (const file of files.split('\0').filter(existsSync)) cpSync(file, join(checkout, file));
  symlinkSync(resolve('node_modules'), join(checkout, 'node_modules'), 'junction');
  const start = (...args) =>
    spawnSync(process.execPath, ['scripts/start.mjs', ...args], { cwd: checkout, encoding: 'utf8' });
  const worker = async () =>
    start('routebench', 'worker', '--queue', `redis://127.0.0.1:${await freePort()}`);

  expect(readFileSync('package-lock.json', 'utf8')).not.toMatch(/bullmq|ioredis/);
  expect(start('routebench', 'run', '--task', 'new-tab', '--route', 'text').status).toBe(0);
  expect(await worker()).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/^A queue needs .*npm run setup:queue\n$/),
  });
  expect(start('queue').status).toBe(0);
  expect((await worker()).stderr).toMatch(/Cannot use Redis/);
});
