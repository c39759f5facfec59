import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../cli/command.js';
import { hasRedis, PASSWORD, startRedis, tap } from './redis.js';
import {
  expectEachOnce,
  filesIn,
  isEpisode,
  isSecondStep,
  KEY,
  launch,
  machine,
  model,
  until,
} from './set-up.js';

const cwd = scratch();

test.runIf(hasRedis())(
  'with a worker killed and Redis wiped, each episode is recorded once, every call is billed, and no key is queued',
  async () => {
    const redis = await startRedis();
    const { url, traffic } = await tap(redis);
    let held = 0;
    const server = await model((request) => isSecondStep(request) && held++ === 0 && new Promise(() => {}));
    const [home, first, second] = ['home', 'first', 'second'].map((name) => machine(cwd, name));
    const queue = ['--queue', url, ...server.flags];
    const choices = [
      '--route',
      'text,vision',
      '--budget',
      '1M',
      '--worker-timeout',
      '6',
      '--out',
      'run',
      '--json',
    ];
    const run = launch(home, ['run', ...queue, ...choices], {});
    const doomed = launch(first, ['worker', ...queue, '--workers', '1']);

    await until(() => expect(held).toBe(1));
    doomed.child.kill('SIGKILL');
    await redis.kill();
    await redis.start();
    const heir = launch(second, ['worker', ...queue, '--once']);
    const [{ code, stdout, stderr }, worker] = await Promise.all([run.done, heir.done]);

    expect([code, worker.code], stderr).toEqual([0, 0]);
    expect(stderr).toMatch(/Lost Redis[^]*silent for 6 s, with 1 episode unfinished/);
    expectEachOnce(join(home, 'run'));
    // The killed episode's first step was not bought again.
    const [firstStep, ...later] = server.requests.filter(isEpisode).map(({ text }) => text);
    expect(later).not.toContain(firstStep);
    const { bill } = JSON.parse(stdout);
    expect(bill.calls).toBeGreaterThanOrEqual(server.requests.length);
    expect(bill.lost).toBeGreaterThan(0);
    expect(redis.cli('dbsize')).toBe('0');

    expect(traffic()).toContain('pressed-once');
    for (const secret of [KEY, server.url, cwd]) expect(traffic()).not.toContain(secret);
    const written = [...filesIn(join(home, 'run')), stdout, stderr, worker.stderr, doomed.log()].join();
    for (const secret of [KEY, PASSWORD]) expect(written).not.toContain(secret);
  },
  180_000,
);
