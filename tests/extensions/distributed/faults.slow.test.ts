import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { readJournal, readRun } from '../../../src/records/folder.js';
import { scores, scratch } from '../../cli/command.js';
import { hasRedis, startRedis } from './redis.js';
import { expectEachOnce, isEpisode, isSecondStep, launch, machine, model, until } from './set-up.js';

const cwd = scratch();
const never = () => new Promise(() => {});
let tests = 0;

/** A Redis, a model, and ways to start a run and its workers, each in a folder of its own. */
async function setUp({ persistent = false, before = undefined, tasks = 3, more = undefined } = {}) {
  const [redis, server] = [await startRedis({ persistent }), await model(before)];
  const parent = join(cwd, String(tests++));
  const home = machine(parent, 'home', tasks, more);
  const queue = ['--queue', redis.url];
  let workers = 0;
  return {
    ...{ redis, server, parent, home, folder: join(home, 'run') },
    run: (...flags) =>
      launch(
        home,
        [
          'run',
          ...queue,
          ...server.flags,
          '--route',
          'text,vision',
          '--out',
          'run',
          '--worker-timeout',
          '6',
          ...flags,
        ],
        {},
      ),
    resume: (...flags) => launch(home, ['run', ...queue, '--resume', 'run', ...flags], {}),
    worker: (...flags) =>
      launch(machine(parent, `worker-${workers++}`, tasks, more), [
        'worker',
        ...queue,
        ...server.flags,
        '--workers',
        '2',
        ...flags,
      ]),
    isClean: () => until(() => expect(redis.cli('keys', '*')).toBe('')),
  };
}

async function succeeds({ done }) {
  const { code, stderr, stdout } = await done;
  expect(code, stderr).toBe(0);
  return stdout;
}

describe.runIf(hasRedis())('a queued run', () => {
  test.each([
    ['with persistence, briefly', true, 500],
    ['with persistence, for longer than a worker waits', true, 7000],
    ['without persistence, for longer than a worker waits', false, 7000],
  ])('outlives Redis going down %s', async (_, persistent, downMs) => {
    const { redis, server, folder, run, worker, isClean } = await setUp({
      persistent,
      before: () => sleep(300),
    });
    await Promise.all([worker(), worker()].map(({ says }) => says(/Waiting for a run/)));
    const coordinator = run('--seeds', '3');
    await until(() => expect(readJournal(folder).length).toBeGreaterThan(1));
    await redis.kill();
    await sleep(downMs);
    await redis.start();
    await succeeds(coordinator);
    expectEachOnce(folder);
    // At most the calls that were in flight are made again.
    expect(server.requests.filter(isEpisode).length).toBeLessThanOrEqual(18 * 2 + 4);
    await isClean();
  });

  test('counts nothing from a worker that froze, was given up, and woke', async () => {
    let frozen;
    const before = (request) => isSecondStep(request) && (frozen ??= sleeper.child.kill('SIGSTOP'));
    const { folder, run, worker, isClean } = await setUp({ before });
    const [coordinator, sleeper] = [run(), worker()];
    await coordinator.says(/was silent/);
    worker();
    sleeper.child.kill('SIGCONT');
    await succeeds(coordinator);
    expectEachOnce(folder);
    await isClean();
  });

  test("keeps one budget for all workers, with a killed worker's call at its ceiling", async () => {
    let held = 0;
    const { server, folder, run, resume, worker } = await setUp({
      before: (call) => isEpisode(call) && held++ === 0 && never(),
    });
    const [coordinator, doomed] = [
      run('--seeds', '4', '--budget', '20k', '--json'),
      worker('--workers', '1'),
    ];
    await until(() => expect(held).toBe(1));
    doomed.child.kill('SIGKILL');
    [1, 2].forEach(() => worker());
    const { code, stdout, stderr } = await coordinator.done;
    expect([code, stderr]).toEqual([
      3,
      expect.stringMatching(/The budget of 20,000 tokens[^]*giving --queue again/),
    ]);
    expect(JSON.parse(stdout).bill).toMatchObject({ calls: server.requests.length, lost: 1 });

    const lines = readFileSync(join(folder, 'spending.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    const ceilings = [...new Map(lines.map(({ id, ceiling }) => [id, ceiling])).values()].filter(Boolean);
    expect(ceilings).toHaveLength(1);
    const [{ usage }] = ceilings;
    expect(server.totals.input + server.totals.output + usage.input + usage.output).toBeLessThanOrEqual(
      20_000,
    );
    expect(readJournal(folder).filter(({ outcome }) => outcome === 'pass').length).toBeGreaterThan(1);

    await succeeds(resume('--budget', '1M'));
    expectEachOnce(folder, { afterErrors: true });
  });

  test('keeps one rate limit for all workers, through an outage too', async () => {
    const { redis, server, folder, run, worker } = await setUp();
    await Promise.all([1, 2, 3].map(() => worker('--workers', '4').says(/Waiting for a run/)));
    const coordinator = run('--seeds', '2', '--rate-limit', '60/min', '--worker-timeout', '60');
    await until(() => expect(server.requests.filter(isEpisode).length).toBeGreaterThan(4));
    await redis.kill();
    await sleep(8000);
    await redis.start();
    await succeeds(coordinator);
    expectEachOnce(folder);
    // Four calls fit in any four seconds. A busy machine may hold some back into the next window.
    const times = server.requests.map(({ at }) => at);
    const crowds = times.map((start) => times.filter((at) => at >= start && at < start + 4000).length);
    expect(Math.max(...crowds)).toBeLessThanOrEqual(6);
  });

  test("plays a shared back end one episode at a time, and resets it after a worker's death", async () => {
    const log = join(cwd, 'back-end.log');
    const hook = (word) => ({
      run: `node -e "require('fs').appendFileSync(process.argv[1], '${word} '); console.log('{}')" "${log}"`,
    });
    const more = () => ({ shares: 'shop', setup: hook('setup'), reset: hook('reset') });
    let held = 0;
    const { folder, run, worker } = await setUp({
      more,
      tasks: 2,
      before: (call) => isEpisode(call) && held++ === 0 && never(),
    });
    const [coordinator, doomed] = [run(), worker()];
    await until(() => expect(held).toBe(1));
    doomed.child.kill('SIGKILL');
    [1, 2].forEach(() => worker());
    await succeeds(coordinator);
    expectEachOnce(folder);
    expect(readFileSync(log, 'utf8')).toMatch(/^(setup reset ){5,}$/);
  });

  test.each(['SIGINT', 'SIGKILL'])(
    'resumes after its coordinator gets %s, with the same workers',
    async (signal) => {
      const { server, folder, run, resume, worker, isClean } = await setUp({ before: () => sleep(300) });
      const first = run('--seeds', '2');
      await first.says(/Waiting for a worker/);
      worker();
      await until(() => expect(readJournal(folder).length).toBeGreaterThan(1));
      first.child.kill(signal);
      expect((await first.done).code).toBe(signal === 'SIGINT' ? 3 : null);
      if (signal === 'SIGINT') await isClean();
      const { bill } = JSON.parse(await succeeds(resume('--json')));
      expectEachOnce(folder);
      expect(bill.calls).toBeGreaterThanOrEqual(server.requests.length);
      expect(server.requests.filter(isEpisode).length).toBeLessThanOrEqual(12 * 2 + 2);
      await isClean();
    },
  );

  test('is cleared from Redis by a worker if its coordinator never comes back', async () => {
    const { redis, run, worker, isClean } = await setUp();
    const coordinator = run();
    await coordinator.says(/Waiting for a worker/);
    coordinator.child.kill('SIGKILL');
    expect(redis.cli('dbsize')).not.toBe('0');
    worker();
    await isClean();
  });

  test("gives an interrupted worker's episodes to others without waiting for its silence", async () => {
    let held = 0;
    const { folder, run, worker } = await setUp({
      before: (call) => isEpisode(call) && held++ === 0 && never(),
    });
    const [coordinator, leaver] = [run('--worker-timeout', '3600'), worker('--workers', '1')];
    await until(() => expect(held).toBe(1));
    leaver.child.kill('SIGINT');
    await succeeds(leaver);
    await coordinator.says(/left, with 1 episode unfinished/);
    worker();
    await succeeds(coordinator);
    expectEachOnce(folder);
  });

  test('lets a worker and its coordinator exit when they are interrupted during a long outage', async () => {
    const { redis, server, run, worker } = await setUp({
      before: (call) => isEpisode(call) && never(),
      tasks: 1,
    });
    const both = [run('--worker-timeout', '3600'), worker('--workers', '4')];
    await until(() => expect(server.requests.filter(isEpisode)).toHaveLength(2));
    await redis.kill();
    // BullMQ gives up on a blocking read after at most 11 s, and then waits to open its connection again.
    await sleep(12_000);
    for (const { child } of both) child.kill('SIGINT');
    try {
      await until(() => expect(both.map(({ child }) => child.exitCode)).toEqual([3, 0]));
    } finally {
      for (const { child } of both) child.kill('SIGKILL');
    }
  });

  test('shares a Redis with another run, and scores as a local run does', async () => {
    const { redis, home, folder, run, worker, isClean } = await setUp();
    const mock = ['run', '--task', 'canvas-text,new-tab'];
    const runs = [
      run(),
      launch(home, [...mock, '--out', 'queued', '--queue', redis.url]),
      launch(home, [...mock, '--out', 'local']),
    ];
    worker();
    launch(home, ['worker', '--queue', redis.url]);
    await Promise.all(runs.map(succeeds));
    expectEachOnce(folder);
    expect(scores(readRun(join(home, 'queued')))).toEqual(scores(readRun(join(home, 'local'))));
    await isClean();
  });
});
