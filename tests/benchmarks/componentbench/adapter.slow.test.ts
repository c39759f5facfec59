// Builds a stand-in repository with the real build, so it needs npm's registry.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { packageRoot } from '../../../src/base/paths.js';
import { chooseTasks } from '../../../src/runner/suites.js';
import { routebench, scratch } from '../../cli/command.js';
import { agent, play } from '../../extensions/external-agent/play.js';
import { opened } from '../miniwob/play.js';
import { writeStandIn } from './stand-in.js';

const root = scratch();
const copy = join(root, 'my copy');
const env = {
  ROUTEBENCH_CACHE_DIR: join(root, 'cache'),
  COMPONENTBENCH_DIR: copy,
  GIT_ALLOW_PROTOCOL: 'file',
};
Object.assign(process.env, env);
const FINISH = { kind: 'finish', answer: 'Done.' };
let tasks, filesBefore;

beforeAll(async () => {
  filesBefore = readdirSync(writeStandIn(copy), { recursive: true });
  tasks = await chooseTasks({ suite: 'componentbench' }, () => {});
}, 900_000);

test("each suite has its own tasks, with the benchmark's ids, families and step limit", async () => {
  expect(tasks).toMatchObject([
    { id: 'rocket-antd-T01', category: 'vehicles', visual: false, maxSteps: 20 },
    { id: 'rocket-antd-T02', visual: true },
  ]);
  const core = await chooseTasks({ suite: 'componentbench-core' });
  expect(core.map(({ id }) => id)).toEqual(['rocket-antd-v2-T01', 'rocket-antd-v2-T02']);
  expect(readdirSync(copy, { recursive: true })).toEqual(filesBefore);
});

test('only the banner passes an episode, and it ends it', () =>
  opened(tasks[0], 1, async ({ scene, page, goal }) => {
    expect([goal, page.viewportSize()]).toEqual(['Click Launch.', { width: 1280, height: 720 }]);
    await page.getByText('Abort').click();
    expect(await scene.isOver(page)).toBe(false);
    expect(await scene.check(FINISH, page)).toMatchObject({ pass: false, reason: 'wrong-state' });
    expect(await scene.check({ kind: 'fail', reason: 'No.' }, page)).toMatchObject({ reason: 'gave-up' });
    await page.getByText('Launch').click();
    expect(await scene.isOver(page)).toBe(true);
    expect(await scene.check(FINISH, page)).toMatchObject({ pass: true });
  }));

test("an external agent's script cannot forge the banner, and its click still earns it", async () => {
  const forge = `const { page } = await connect();
    for (const script of ['document.documentElement.dataset.taskDone = true', 'document.body.id = "cb-success-banner"'])
      await page.evaluate(script).catch(() => {});`;
  const outcomeOf = async (code) =>
    (await play(agent(code, join(root, 'agent.mjs')), { task: tasks[0] })).episode.outcome;
  expect(await outcomeOf(forge)).toBe('fail');
  expect(await outcomeOf(`${forge} await page.getByText('Launch').click();`)).toBe('pass');
});

test('the page is styled, has its editor at home, and holds no test id or success condition', () =>
  opened(tasks[0], 1, async ({ page }) => {
    const fetched = (address) => page.evaluate(`fetch(${address}).then((reply) => reply.text())`);
    expect(await page.evaluate(`getComputedStyle(document.querySelector('main')).padding`)).toBe('32px');
    expect(await fetched('editor.src')).toBe('// The editor.');
    expect((await page.content()).match(/data-[\w-]+/g)).toEqual(['data-cb']);
    const reply = await fetched('"/api/tasks/rocket"');
    expect(JSON.parse(reply).map(({ id }) => id)).toEqual(['rocket-antd-T01']);
    expect(reply).not.toMatch(/SECRET/);
  }));

test("an agent can open neither another task, nor the site's explanations, nor the script that checks it", () =>
  opened(tasks[0], 1, async ({ page, scene }) => {
    const statusOf = async (path) => (await page.goto(new URL(path, scene.url).href)).status();
    expect(await statusOf('/task/rocket-antd-T02?mode=benchmark')).toBe(404);
    expect(await statusOf('/widgets/rocket.js')).toBe(404);
    await statusOf('/task/rocket-antd-T01?mode=presentation');
    await page.getByText('Launch').waitFor();
  }));

test('what a page draws at random depends on the seed alone', async () => {
  const padOn = (seed) => opened(tasks[0], seed, ({ page }) => page.getByText('Pad').textContent());
  const [first, again, other] = [await padOn(1), await padOn(1), await padOn(2)];
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});

test('with no model a dry run weighs each route, and a run says that it needs one', async () => {
  const dry = await routebench(root, ['run', '--suite', 'componentbench', '--dry-run', '--json'], env);
  const weights = Object.fromEntries(
    JSON.parse(dry.stdout).estimates.map((each) => [each.route, each.observationTokens]),
  );
  expect(weights.text).toBeGreaterThan(10);
  expect(weights.vision).toBeGreaterThan(weights.text * 5);
  const run = await routebench(root, ['run', '--suite', 'componentbench'], env);
  expect(run).toMatchObject({ code: 2, stderr: expect.stringMatching(/needs a real model.*--dry-run/) });
});

test('the proof finds a task that passes by itself, and resumes where it stopped', () => {
  const out = join(root, 'proof.jsonl');
  const script = join(packageRoot, 'dist/benchmarks/componentbench/prove.js');
  const prove = (...args) =>
    spawnSync(process.execPath, [script, '--out', out, ...args], { encoding: 'utf8' });
  expect(prove('--task', '*-T01')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^2 of 2 tasks/),
  });
  const whole = prove();
  expect(whole.stdout).toMatch(/^rocket-antd-v2-T02: passes when nothing is done\n3 of 4 tasks/);
  expect(whole.status).toBe(1);
  expect(readFileSync(out, 'utf8').trim().split('\n')).toHaveLength(4);
});
