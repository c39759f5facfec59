import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { builtInTasks } from '../../benchmarks/tasks/index.js';
import { routebench, scratch, start } from './command.js';

const cwd = scratch();
// A browser that cannot start shows that each mistake is caught before one is needed.
const noBrowser = { ROUTEBENCH_BROWSER: join(cwd, 'no-such-browser') };

describe('a mistake exits 2 with the way out, before any browser starts', () => {
  test.each([
    [['run', '--route', 'visoin'], /Unknown route "visoin".*text, vision, som, hybrid/],
    [['run', '--task', 'sing-in'], /Unknown task "sing-in".*sign-in/],
    [['run', '--rout', 'text'], /unknown option[^]*--route .*--task/],
    [['bench'], /unknown command[^]*run, compare/],
    [['run', '--seeds', '0'], /whole number from 1/],
    [['run', '--viewport', '1280'], /WIDTHxHEIGHT/],
    [['run', '--real'], /^zhipu:glm-4v-plus needs a key: set ZHIPUAI_API_KEY[^\n]*\n$/],
    [['run', '--base-url', 'http://127.0.0.1:1/v1'], /--base-url is for a real model/],
    [['run', '--resume', 'nowhere'], /not a run folder/],
    [['run', '--seeds', '1000', '--repeats', '100'], /lower --seeds/],
    [['observe', 'missing.html'], /neither a file nor an address/],
  ])('%j', async (args, message) => {
    const { code, stdout, stderr } = await routebench(cwd, args, noBrowser);
    expect(stderr).toMatch(message);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(existsSync(join(cwd, 'results'))).toBe(false);
  });

  test('a flag that npm swallowed', async () => {
    const env = { ...noBrowser, npm_config_user_agent: 'npm/11.0.0', npm_config_real: 'true' };
    expect(await routebench(cwd, ['run'], env)).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/--real/),
    });
  });

  test("an output folder that holds a file of the user's", async () => {
    mkdirSync(join(cwd, 'mine'));
    writeFileSync(join(cwd, 'mine/summary.md'), 'my notes');
    const { code, stderr } = await routebench(cwd, ['run', '--out', 'mine'], noBrowser);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/would be overwritten/)]);
    expect(readFileSync(join(cwd, 'mine/summary.md'), 'utf8')).toBe('my notes');
  });
});

test('list names every task, route and provider within 100 columns', async () => {
  const { stdout } = await routebench(cwd, ['list']);
  for (const name of [...builtInTasks.map(({ id }) => id), 'hybrid', 'zhipu:NAME'])
    expect(stdout).toContain(name);
  expect(Math.max(...stdout.split('\n').map((line) => line.length))).toBeLessThanOrEqual(100);
});

test('serve prints the address and goal of a working page', async () => {
  const { child, done } = start(cwd, ['serve', '--task', 'sign-in']);
  const printed = await new Promise<string>((resolve) => child.stdout.once('data', resolve));
  expect(printed).toContain('Sign in with the username');
  expect(await (await fetch(/http:\S+/.exec(printed)![0])).text()).toContain('Password');
  child.kill();
  await done;
});

test.skipIf(process.platform === 'win32')(
  'serve opens all the tasks of one live site, and resets each at Ctrl-C',
  async () => {
    const reset = { run: `node -e "require('fs').appendFileSync('resets', 'x')"` };
    const tasks = ['a', 'b'].map((id) => ({
      id,
      url: 'http://localhost/',
      goal: 'Go.',
      check: { text: 'Hi' },
      reset,
    }));
    writeFileSync(join(cwd, 'live.json'), JSON.stringify({ tasks }));
    const { child, done } = start(cwd, ['serve', '--suite', 'live.json']);
    child.stderr.once('data', () => child.kill('SIGINT'));
    const { code, stdout } = await done;
    expect([code, stdout.match(/^\w+/gm), readFileSync(join(cwd, 'resets'), 'utf8')]).toEqual([
      0,
      ['a', 'b'],
      'xx',
    ]);
  },
);

describe('observe', () => {
  const page = join(cwd, '页面 #1.html');
  const button = '<button style="position:absolute;left:200px;top:100px;width:80px;height:30px">Pay</button>';
  writeFileSync(page, `<meta charset="utf-8"><p>Total: 42 \u001b[31m</p>${button}`);

  test('gives the text, tokens and boxes of a local file', async () => {
    const seen = JSON.parse((await routebench(cwd, ['observe', page, '--json'])).stdout);
    expect(seen.text).toMatch(/Total: 42[^]*\[1\] button "Pay"/);
    expect(seen.tokens).toBeLessThan(100);
    expect(seen.elements).toMatchObject([
      { id: 1, role: 'button', name: 'Pay', box: { x: 200, y: 100, width: 80, height: 30 } },
    ]);
  });

  test("keeps a page's control characters from the terminal", async () => {
    const { stdout } = await routebench(cwd, ['observe', page]);
    expect(stdout).toContain('Total: 42');
    expect(stdout).not.toContain('\u001b');
  });

  test('on vision, saves the screenshot and shows no page text', async () => {
    const { stdout } = await routebench(cwd, ['observe', page, '--route', 'som', '--image', 'shots/a.png']);
    expect(stdout).not.toMatch(/Total|Pay/);
    expect(await sharp(join(cwd, 'shots/a.png')).metadata()).toMatchObject({
      format: 'png',
      width: 1280,
      height: 800,
    });
  });
});
