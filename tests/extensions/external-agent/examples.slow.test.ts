// Installs each example as its header says, and plays a built-in task with it against a scripted model on loopback.
import { execFile, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { chromium } from 'playwright';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { packageRoot } from '../../../src/base/paths.js';
import { installedBrowsers } from '../../../src/browser/launch/find.js';
import { readRun, readTrace } from '../../../src/records/folder.js';
import { apiSchema } from '../../../src/records/request-settings.js';
import { startUpstream, USED } from './upstream.js';

const run = promisify(execFile);
const scratch = mkdtempSync(join(tmpdir(), 'routebench-examples-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

function copyExample(name) {
  cpSync(join(packageRoot, 'examples', name), join(scratch, name), { recursive: true });
  return join(scratch, name);
}

/** What a reader of the request alone can tell. */
function read(body) {
  const text = JSON.stringify(body);
  return {
    text,
    product: /warranty of the (\w+)/.exec(text)?.[1],
    date: /Valid until[^]*?(\d{4}-\d\d-\d\d)/.exec(text)?.[1],
  };
}

/** Plays `new-tab`. Each script takes one screenshot, which must reach the model as an image. */
async function expectToPass(command, api, reply, { flags = [], env = {} }) {
  const { url, requests } = await startUpstream({ reply });
  const task = ['--route', 'agent', '--task', 'new-tab', '--agent', command, '--out', 'run'];
  const model = ['--model', 'openai:scripted', '--base-url', url, '--api', api];
  const main = join(packageRoot, 'dist/src/cli/main.js');
  await run(process.execPath, [main, 'run', ...task, ...model, ...flags], {
    env: { ...process.env, ...env },
  });

  const [episode] = readRun('run').episodes;
  const { steps, output } = readTrace('run', episode);
  expect(episode, output).toMatchObject({ outcome: 'pass', tokens: { input: requests.length * USED.input } });
  expect(requests.filter(({ path }) => !path.startsWith(api))).toEqual([]);
  expect(episode.imageAsText).toBeUndefined();
  expect(steps.find(({ image }) => image).image).toMatchObject({ width: 1280, height: 800 });
}

const machine = {
  platform: process.platform,
  env: process.env,
  playwrightChromium: chromium.executablePath(),
};
const [wholeBrowser] = installedBrowsers(true, machine);
const hasNewNode = process.versions.node.localeCompare('22.18', 'en', { numeric: true }) >= 0;

// Stagehand needs Node 22.18, and a browser that loads extensions.
describe.runIf(wholeBrowser && hasNewNode)('the Stagehand example', () => {
  let folder;
  beforeAll(async () => {
    folder = copyExample('stagehand');
    await run('npm install --ignore-scripts --no-audit --no-fund', { cwd: folder, shell: true });
  }, 600_000);

  function reply(body) {
    const { text, product, date } = read(body);
    if (text.includes('twoStep')) {
      const [, elementId] = new RegExp(String.raw`cell: ${product}[^]*?\[([\d-]+)\] link`).exec(text);
      const action = { elementId, description: 'link', method: 'click', arguments: [] };
      return JSON.stringify({ action, twoStep: false });
    }
    if (date) return JSON.stringify({ step: 'finish', text: date });
    if (!text.includes('look : ok')) return JSON.stringify({ step: 'look', text: '' });
    return JSON.stringify({ step: 'act', text: `Open the warranty of the ${product}` });
  }

  test.for(apiSchema.options)('passes a task over %s', (api) =>
    expectToPass(`"${process.execPath}" "${join(folder, 'agent.js')}"`, api, reply, {
      flags: ['--browser', wholeBrowser],
    }),
  );
});

const hasPython = spawnSync('python3', ['-c', 'import sys; assert sys.version_info >= (3, 11)']).status === 0;

describe.runIf(hasPython)('the browser-use example', () => {
  /** BROWSER_USE_PYTHON names a Python that has the requirements already. */
  let python = process.env.BROWSER_USE_PYTHON;
  let folder, unavailable;
  beforeAll(async () => {
    folder = copyExample('browser-use');
    if (python) return;
    await run('python3', ['-m', 'venv', '.venv'], { cwd: folder });
    python = join(folder, '.venv', process.platform === 'win32' ? 'Scripts' : 'bin', 'python');
    const install = ['-m', 'pip', 'install', '--quiet', '--no-compile', '-r', 'requirements.txt'];
    await run(python, install, { cwd: folder }).catch((error) => {
      // browser-use pins each of its dependencies exactly, and a mirror may lag behind one of them.
      unavailable = /No matching distribution found for (?!browser-use\b).*/.exec(error.stderr)?.[0];
      if (!unavailable) throw error;
    });
  }, 900_000);

  function reply(body) {
    const { product, date } = read(body);
    if (date) return { name: 'finish', input: { result: date } };
    const code = `switch_tab(next(tab['targetId'] for tab in list_tabs() if tab['url'].startswith('http')))
screenshot()
x, y = js('''const row = [...document.querySelectorAll('tr')].find((row) => row.innerText.includes('${product}'));
  const box = row.querySelector('a').getBoundingClientRect();
  return [box.x + 5, box.y + 5]''')
click_at_xy(x, y)
import time
while not (opened := [tab for tab in list_tabs() if 'product=' in tab['url']]):
    time.sleep(0.1)
switch_tab(opened[0]['targetId'])
wait_for_element('dd')
print(js('document.body.innerText'))`;
    return { name: 'python', input: { code } };
  }

  test.for(apiSchema.options)('passes a task over %s', (api, { skip }) => {
    skip(Boolean(unavailable), unavailable);
    const env = { BROWSER_USE_CONFIG_DIR: join(folder, 'config'), BH_HOME: join(folder, 'harness') };
    return expectToPass(`"${python}" "${join(folder, 'agent.py')}"`, api, reply, { env });
  });
});
