// Installs each example as its header says, and plays a built-in task with it against a scripted model on loopback.
import { execFile, spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { packageRoot } from '../../../src/base/paths.js';
import { readRun, readTrace } from '../../../src/records/folder.js';
import { completion } from '../../models/provider-server.js';
import { serve } from '../../models/set-up.js';

const run = promisify(execFile);
const copyExample = (name) => cpSync(join(packageRoot, 'examples', name), '.', { recursive: true });
const hasPython = spawnSync('python3', ['-c', 'import sys; assert sys.version_info >= (3, 11)']).status === 0;

/** What a reader of the prompt alone can tell: the date if it shows, and the number of the product's link. */
function read(text: string, link: string) {
  const product = /warranty of the (\w+)/.exec(text)?.[1];
  return {
    date: /Valid until[^]*?(\d{4}-\d\d-\d\d)/.exec(text)?.[1],
    link: new RegExp(String.raw`(?:cell: |\t)${product}[^]*?${link}`).exec(text)?.[1],
    product,
  };
}

async function playWith(command, reply, env = {}) {
  const { url, totals } = await serve({ reply });
  const flags = ['--route', 'agent', '--task', 'new-tab', '--seeds', '2', '--workers', '1', '--out', 'run'];
  const model = ['--model', 'openai:scripted', '--base-url', url];
  const main = join(packageRoot, 'dist/src/cli/main.js');
  await run(process.execPath, [main, 'run', ...flags, ...model, '--agent', command], {
    env: { ...process.env, ...env },
  });
  const { episodes } = readRun('run');
  expect(episodes).toMatchObject(Array(2).fill({ outcome: 'pass', promptCut: false }));
  return { episodes, totals };
}

test('the Stagehand example passes a task', async () => {
  copyExample('stagehand');
  await run('npm install --ignore-scripts --no-audit --no-fund', { shell: true });
  const use = (name, given) => {
    const call = {
      id: crypto.randomUUID(),
      type: 'function',
      function: { name, arguments: JSON.stringify(given) },
    };
    return completion('', { finish: 'tool_calls', message: { tool_calls: [call] } });
  };
  await playWith('node agent.js', ({ body, text }) => {
    const { date, link, product } = read(text, String.raw`\[([\d-]+)\] link`);
    const action = { elementId: link, description: 'link', method: 'click', arguments: [] };
    if (body.response_format) return JSON.stringify({ action, twoStep: false });
    if (body.tools.length === 1)
      return use('done', { reasoning: '', taskComplete: true, output: { answer: date } });
    if (date) return date;
    return body.messages.at(-1).content.includes('RootWebArea')
      ? use('act', { action: `Open the warranty of the ${product}` })
      : use('ariaTree', {});
  });
});

test.skipIf(!hasPython)('the browser-use example passes a task', async () => {
  copyExample('browser-use');
  await run('python3', ['-m', 'venv', '.venv']);
  const python = resolve('.venv', process.platform === 'win32' ? 'Scripts' : 'bin', 'python');
  await run(python, ['-m', 'pip', 'install', '--quiet', '--no-compile', '-r', 'requirements.txt']);
  const reply = ({ text }) => {
    const { date, link } = read(text.slice(text.lastIndexOf('<user_request>')), String.raw`\[(\d+)\]<a `);
    const action = date ? { done: { text: date, success: true } } : { click: { index: Number(link) } };
    return JSON.stringify({ evaluation_previous_goal: '', memory: '', next_goal: '', action: [action] });
  };
  const { episodes, totals } = await playWith(`"${python}" agent.py`, reply, {
    BROWSER_USE_CONFIG_DIR: resolve('config'),
  });
  expect(episodes[0].tokens.input + episodes[1].tokens.input).toBe(totals.input);
  expect(readTrace('run', episodes[0]).steps[0].image).toMatchObject({ width: 1280, height: 800 });
});
