import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { packageRoot } from '../../src/base/paths.js';
import { scriptedModel } from '../extensions/library/stage.js';
import { site } from '../runtime/stage.js';
import { routebench, scratch, start } from './command.js';

const folder = scratch();
const PAGE = `<button onclick="fetch('/gone')">Delete \u202e&#27;[31mit</button>`;

async function setUp() {
  const [{ url, asked }, model] = [await site({ '/': PAGE, '/gone': 'Gone' }), await scriptedModel()];
  const flags = ['--model', 'openai:scripted', '--base-url', model.url];
  return { url, model, flags, deletions: () => asked.filter((path) => path === '/gone').length };
}

test('with nobody to ask it refuses; allowed, it acts, and processes share a cache', async () => {
  const { url, model, flags, deletions } = await setUp();
  const args = ['do', url, 'Tidy up', ...flags, '--cache', 'cache.jsonl'];
  model.say('click(1)');
  const refused = await routebench(folder, args);
  expect([refused.code, refused.stdout, deletions()]).toEqual([3, '', 0]);
  expect(refused.stderr).toContain('give --allow delete');
  expect(refused.stderr).not.toContain('\u202e');

  model.say('click(1)');
  expect((await routebench(folder, [...args, '--allow', 'delete'])).code).toBe(0);
  const replays = await Promise.all(
    [1, 2].map(() => routebench(folder, [...args, '--allow', 'delete', '--json'])),
  );
  for (const { stdout } of replays)
    expect(JSON.parse(stdout)).toMatchObject({ outcome: 'done', cache: 'hit', tokens: { input: 0 } });
  expect(deletions()).toBe(3);
});

const hasScript = spawnSync('script', ['--version']).status === 0;

test.skipIf(!hasScript).each([
  ['y\n', 0, 1],
  ['\n', 3, 0],
  ['\x03', 3, 0],
])('a person at a terminal is asked, and answers %j', async (keys, code, deleted) => {
  const { url, model, flags, deletions } = await setUp();
  model.say('click(1)');
  const line = [process.execPath, join(packageRoot, 'dist/src/cli/main.js'), 'do', url, 'Tidy', ...flags]
    .map((word) => `'${word}'`)
    .join(' ');
  const child = spawn('script', ['-qec', `exec ${line}`, '/dev/null'], { cwd: folder });
  child.stdout.on('data', (text) => String(text).includes('[y/N]') && child.stdin.write(keys));
  expect([(await once(child, 'exit'))[0], deletions()]).toEqual([code, deleted]);
});

// On Windows a signal from another process ends a child at once, so its handler never runs.
test.skipIf(process.platform === 'win32')('Ctrl-C ends it with what was spent', async () => {
  const { url, model, flags } = await setUp();
  const { child, done } = start(folder, ['do', url, 'Look', ...flags, '--json']);
  model.say('hover(1)', () => (child.kill('SIGINT'), new Promise(() => {})));
  const { code, stdout } = await done;
  expect([code, JSON.parse(stdout)]).toMatchObject([
    3,
    { outcome: 'aborted', tokens: { input: model.totals.input } },
  ]);
});

test('a local file is played on a device, and giving up exits with 1', async () => {
  const { model, flags } = await setUp();
  writeFileSync(
    join(folder, 'a page.html'),
    '<script>document.write(navigator.maxTouchPoints ? "Touch" : "Mouse")</script>',
  );
  model.say('fail("No such thing")');
  const { code, stderr } = await routebench(folder, [
    'do',
    'a page.html',
    'Find it',
    ...flags,
    '--device',
    'Pixel 7',
  ]);
  expect([code, stderr, model.requests[0]!.text]).toEqual([
    1,
    expect.stringContaining('gave up: No such thing'),
    expect.stringContaining('Touch'),
  ]);
});

test('running out of steps exits with 1 too, and prints no answer', async () => {
  const { url, model, flags } = await setUp();
  model.say('hover(1)');
  const { code, stdout } = await routebench(folder, ['do', url, 'Look', ...flags, '--max-steps', '1']);
  expect([code, stdout]).toEqual([1, '']);
});

test('a file on offer is uploaded', async () => {
  const { model, flags } = await setUp();
  writeFileSync(join(folder, 'cv.txt'), 'Seven years of tea');
  writeFileSync(
    join(folder, 'up.html'),
    '<input type=file onchange="files[0].text().then((text) => this.after(text))">',
  );
  model.say('type(1, "cv.txt")', 'wait("Seven")');
  await routebench(folder, ['do', 'up.html', 'Attach my CV', ...flags, '--file', 'cv.txt']);
  expect(model.requests.at(-1)!.text).toMatch(/type its name.*"cv.txt"[^]*Seven years of tea/);
});

test('bad input exits with 2, and quotes no secret', async () => {
  const { url, flags } = await setUp();
  for (const [args, words] of [
    [[url, 'Go', '--data', 'hunter2!'], '--data number 1'],
    [[`${url}/hunter2`, 'Go', '--data', 'p=hunter2'], 'status 404'],
    [['hunter2.html', 'Go', '--data', 'p=hunter2'], 'neither a file'],
    [[url, 'Go', '--file', 'none.txt'], 'no file none.txt'],
    [[url, ' '], 'Give the goal'],
    [[url, 'Go', '--allow', 'all'], 'Choose from pay'],
  ] as const) {
    const { code, stderr } = await routebench(folder, ['do', ...args, ...flags]);
    expect([code, stderr.includes('hunter2'), stderr]).toEqual([2, false, expect.stringContaining(words)]);
  }
});
