// What `run` and `do` write and send holds no secret, masked text, password or header value.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readRun } from '../../src/records/folder.js';
import { routebench } from '../cli/command.js';
import { startProvider } from '../models/provider-server.js';
import { folderWith, site } from './stage.js';

const env = { CUSTOMER: 'Zelda Quux', GATEWAY: 'gateway-77f3a1' };
const PRIVATE = /.{0,60}(Zelda|Quux|Marchetti|sunshine|77f3a1).{0,20}/gi;
const SIGN_IN = `<form action=/in><input name=user aria-label=User><input name=word type=password aria-label=Password><button>Sign in</button></form>`;
const rows = (action) => `<ul><li>Zelda Quux <span id=who class=private>Marchetti</span>
  <button onclick="document.title = prompt('Why ' + who.textContent + '?', 'Zelda Quux')">${action}</button></li>
  <li>Bob <button>${action}</button></li></ul>`;

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/jpeg|png|webp/.test(entry.name))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));

/** Gives the replies in turn, and passes the run's probe. */
async function scripted(replies, onTestFinished) {
  const provider = await startProvider({
    reply: ({ text }) =>
      text.includes('Goal:') ? `Action: ${replies.shift() ?? 'finish("done")'}` : 'green',
  });
  onTestFinished(() => provider.close());
  const flags = ['--model', 'openai:scripted', '--base-url', provider.url, '--route', 'text'];
  const sent = () => provider.requests.map(({ text }) => text).join('\n');
  return { sent, flags: [...flags, '--header', 'X-Gateway=${GATEWAY}', '--memory', 'conversation'] };
}

async function suite(user, password, body) {
  const { url } = await site({
    '/': (request, response) => response.send(request.headers.cookie ? body() : SIGN_IN),
    '/in': (_request, response) => response.cookie('session', '1').redirect('/'),
  });
  const task = { id: 'archive', url, goal: 'Archive ${CUSTOMER}.', login: './login.mjs', mask: ['.private'] };
  return folderWith({
    'tasks.yaml': JSON.stringify({ tasks: [{ ...task, check: { js: "document.title === 'old'" } }] }),
    'login.mjs': `export default async (page) => {
      await page.getByLabel('User').fill('${user}');
      await page.getByLabel('Password').fill('${password}');
      await page.getByText('Sign in').click();
    }`,
  });
}
const run = (cwd, out, ...flags) =>
  routebench(cwd, ['run', '--suite', 'tasks.yaml', '--out', out, ...flags], env);

test('a run, and a replay that misses its target, keep nothing private', async ({ onTestFinished }) => {
  let action = 'Archive';
  const cwd = await suite('ann', 'sunshine', () => `<p>Your password is sunshine</p>${rows(action)}`);
  const { flags, sent } = await scripted(['click(1)', 'answer_prompt("old")'], onTestFinished);
  const recorded = await run(cwd, 'out/recording', ...flags);
  action = 'Restore';
  const replayed = await run(cwd, 'out/replay', '--replay', 'out/recording', '--match', 'targets');
  const [[first], [second]] = ['recording', 'replay'].map((name) => readRun(join(cwd, 'out', name)).episodes);
  expect([first.outcome, second.outcome]).toEqual(['pass', 'fail']);
  expect(second.detail).toContain('${CUSTOMER}');
  expect(sent()).toContain('Your password is ${LOGIN_PASSWORD}');
  const everything = [sent(), JSON.stringify([recorded, replayed]), ...filesIn(join(cwd, 'out'))];
  expect(everything.join('\n').match(PRIVATE)).toBeNull();
});

test('a password that is also the user name leaves that word on the page', async ({ onTestFinished }) => {
  const cwd = await suite('admin', 'admin', () => '<a href=/panel>Admin panel</a>');
  const { flags, sent } = await scripted([], onTestFinished);
  await run(cwd, 'out', ...flags);
  expect(sent()).toContain('link "Admin panel"');
});

test('do holds a form that is posted into a new tab, and prints nothing private', async ({
  onTestFinished,
}) => {
  const form = '<form method=post action=/deploy><button autofocus>Roll out</button></form>';
  const { url, asked } = await site({ '/': form + rows('Archive'), '/deploy': 'Rolled out' });
  const { flags, sent } = await scripted(['click(2)', 'click(1, hold="Control")'], onTestFinished);
  const cwd = folderWith();
  const args = ['do', url, 'Archive ${name}', '--data', 'name=Zelda Quux', '--mask', '.private', ...flags];
  const { stdout, stderr } = await routebench(cwd, args, env);
  expect(stdout + stderr).toContain('Refused to click button "Roll out" (POST /deploy)');
  expect(asked).not.toContain('/deploy');
  expect([sent(), stdout, stderr, ...filesIn(cwd)].join('\n').match(PRIVATE)).toBeNull();
});
