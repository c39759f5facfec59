// A recording is replayed on an app whose ids, clock and order of rows differ at every visit.
import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { readRun } from '../../src/records/folder.js';
import { startProvider } from '../models/provider-server.js';
import { routebench, scratch } from './command.js';

const cwd = scratch();
const RECORDED = { names: ['Ann', 'Bob'], banner: '', saves: true };
let app = RECORDED;

const server = createServer((_, response) => {
  const rows = app.names.map(
    (
      name,
    ) => `<li style="height: 60px">${name}, build ${randomUUID().slice(0, 7)}1 <input aria-label="Reason">
      <button style="position: absolute; left: 600px; width: 200px; height: 50px"
        onclick="if (${app.saves}) document.title = '${name}: ' + this.previousElementSibling.value">Archive</button></li>`,
  );
  response.setHeader('content-type', 'text/html');
  response.end(
    `<title>List</title><ul style="margin: 0">${rows.join('')}</ul>${app.banner}<p>Served at ${Date.now()}</p>`,
  );
});

const REPLIES = {
  text: 'Action: type(3, "old")\nAction: click(4)',
  pixels: 'Action: type(300, 78, "old")\nAction: click(700, 93)',
};

const run = (out, ...more) => routebench(cwd, ['run', '--suite', 'tasks.yaml', '--out', out, ...more]);
const replay = (out) =>
  run(out, '--replay', 'recording', '--match', 'targets', '--baseline', 'baseline.json');
const episodesOf = (out) => readRun(join(cwd, out)).episodes;

beforeAll(async () => {
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const url = `http://127.0.0.1:${server.address().port}/`;
  const task = {
    id: 'archive',
    url,
    goal: 'Archive Bob as old.',
    check: { js: "document.title === 'Bob: old'" },
  };
  writeFileSync(join(cwd, 'tasks.yaml'), JSON.stringify({ tasks: [task] }));
  const provider = await startProvider({
    reply: ({ text, image }) =>
      !text.includes('Goal:')
        ? 'green'
        : text.includes('Actions so far: none')
          ? REPLIES[image ? 'pixels' : 'text']
          : 'Action: finish("done")',
  });
  const model = ['--model', 'openai:scripted', '--base-url', provider.url];
  await run('recording', ...model, '--route', 'text,pixels', '--save-baseline', 'baseline.json');
  await provider.close();
  expect(episodesOf('recording')).toMatchObject([{ outcome: 'pass' }, { outcome: 'pass' }]);
});
afterAll(() => server.close());
beforeEach(() => void (app = RECORDED));

test('a strict replay misses, and suggests matching targets', async () => {
  const { code } = await run('strict', '--replay', 'recording', '--route', 'text');
  expect(code).toBe(3);
  expect(episodesOf('strict')[0].detail).toContain('--match targets');
});

test('the actions follow their row to another place, and the gate passes', async () => {
  app = { ...RECORDED, names: ['Bob', 'Ann'] };
  const { code, stdout } = await replay('moved');
  expect(episodesOf('moved')).toMatchObject([{ outcome: 'pass' }, { outcome: 'pass' }]);
  expect(stdout).toContain('Replay by targets');
  expect(code).toBe(0);
});

test('a control that comes later than it did is waited for', async () => {
  const banner = `<script>const list = document.querySelector('ul');
    list.hidden = true;
    setTimeout(() => (list.hidden = false), 4000);</script>`;
  app = { ...RECORDED, banner };
  await replay('slow');
  expect(episodesOf('slow')).toMatchObject([{ outcome: 'pass' }, { outcome: 'pass' }]);
});

test('a control that has gone fails the episode and the gate, naming the step', async () => {
  app = { ...RECORDED, names: ['Ann', 'Cy'] };
  const { code, stdout } = await replay('gone');
  expect(code).toBe(1);
  expect(stdout).toMatch(/failed on text\. At step 1, type\(/);
  for (const { reason, detail } of episodesOf('gone')) {
    expect(reason).toBe('replay-diverged');
    expect(detail).toMatch(/^At step 1, type\(.*textbox "Reason" by "Bob.* is no longer shown/);
  }
});

test('a broken app fails the check, and a heavier page raises the tokens of text alone', async () => {
  app = { ...RECORDED, saves: false, banner: `<p>${'Try our new plan today. '.repeat(40)}</p>` };
  expect((await replay('broken')).code).toBe(1);
  expect(episodesOf('broken').map(({ reason }) => reason)).toEqual(['wrong-state', 'wrong-state']);
  const [text, pixels] = episodesOf('broken').map(
    ({ tokens }, index) => tokens.input - episodesOf('recording')[index].tokens.input,
  );
  expect(text).toBeGreaterThan(200);
  expect(Math.abs(pixels)).toBeLessThan(40);
});
