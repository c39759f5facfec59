// `--until-decided` end to end. A loopback provider has one model that answers rightly and one that does not.
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { readRun } from '../../src/records/folder.js';
import { hasRedis, startRedis } from '../extensions/distributed/redis.js';
import { startProvider } from '../models/provider-server.js';
import { routebench, scores, scratch, start } from './command.js';

const cwd = scratch();
let server, shared, clean;

const run = (out, ...more) => routebench(cwd, ['run', ...shared, '--route', 'text', '--out', out, ...more]);

function outcome(folder) {
  const recorded = readRun(join(cwd, folder));
  return { sequential: recorded.info.sequential, scores: scores(recorded) };
}

beforeAll(async () => {
  server = await startProvider({
    reply: ({ body }) => `Action: finish("${body.model === 'good' ? 18 : 7}")`,
  });
  const task = (_, index) => ({ id: `t${index}`, url: './page.html', goal: 'Price?', check: { answer: 18 } });
  writeFileSync(join(cwd, 'page.html'), '<p>The teapot costs 18.</p>');
  writeFileSync(join(cwd, 'tasks.yaml'), JSON.stringify({ tasks: Array.from({ length: 34 }, task) }));
  shared = ['--suite', 'tasks.yaml', '--model', 'openai:good,openai:bad', '--base-url', server.url];
  clean = await run('clean', '--until-decided');
}, 600_000);
afterAll(() => server.close());

test('it stops at the first look with exit 0, and a later report says the same', async () => {
  expect([clean.code, clean.stderr]).toEqual([
    0,
    expect.stringContaining('dropped text (openai:bad); decided'),
  ]);
  expect(clean.stdout.replace(/\s+/g, ' ')).toMatch(/decided after 24 of 34 tasks.*Use text \(openai:good\)/);
  expect(outcome('clean').scores).toHaveLength(48);
  expect(existsSync(join(cwd, 'clean/replies.jsonl'))).toBe(false);
  expect(await routebench(cwd, ['report', 'clean'])).toMatchObject({ code: 0, stdout: clean.stdout });
});

test('it is no baseline, before or after the run', async () => {
  const save = ['--save-baseline', 'baseline.json'];
  for (const result of [
    await run('no', '--until-decided', ...save),
    await routebench(cwd, ['report', 'clean', ...save]),
  ])
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('is no baseline') });
});

test('a spent budget gives a command that finishes it with the same result', async () => {
  const { code, stderr } = await run('capped', '--until-decided', '--budget', '20k', '--workers', '2');
  const [, hint] = /To finish it: routebench (run --resume capped --budget \d+tokens)$/m.exec(stderr);
  expect([code, (await routebench(cwd, hint.split(' '))).code]).toEqual([3, 0]);
  expect(outcome('capped')).toEqual(outcome('clean'));
});

test('a replay decides the same', async () => {
  expect((await routebench(cwd, ['run', '--replay', 'clean', '--out', 'replayed'])).code).toBe(0);
  expect(outcome('replayed')).toEqual(outcome('clean'));
});

test(
  'the command after "Cannot tell yet" settles it, and a queue changes nothing',
  { skip: !hasRedis() },
  async () => {
    const { stdout } = await run('sample', '--sample', '3');
    const command = stdout.trimEnd().split('\n').at(-1).split(' ').slice(1);
    expect(command.join(' ')).toMatch(/^run --resume sample --sample \d+ --until-decided$/);
    const queue = ['--queue', (await startRedis()).url];
    const worker = start(cwd, ['worker', ...shared, ...queue, '--once']);
    onTestFinished(() => void worker.child.kill());
    const settled = await routebench(cwd, [...command, ...queue]);
    expect([settled.code, settled.stdout]).toEqual([0, expect.stringContaining('Use text (openai:good)')]);

    const second = start(cwd, ['worker', ...shared, ...queue, '--once']);
    onTestFinished(() => void second.child.kill());
    expect((await run('queued', '--until-decided', ...queue)).code).toBe(0);
    expect(outcome('queued')).toEqual(outcome('clean'));
  },
);
