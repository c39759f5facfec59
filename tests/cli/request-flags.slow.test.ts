// --effort, --param, --header and --api, and the probe's dot, from the command line to the stored run and the gate.
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { readRun } from '../../src/records/folder.js';
import { completion, refusal, startProvider } from '../models/provider-server.js';
import { routebench, scratch } from './command.js';

const SECRET = 'header-value-7f3a9c1e';
const cwd = scratch();
const PAGE = `<button style="position: fixed; left: 1000px; top: 100px; width: 200px; height: 100px" onclick="this.after('Lit')">On</button>`;
const EXTRAS = ['--effort', 'low', '--param', 'provider.only=["a"]', '--header', `X-Team: ${SECRET}`];
let server, first;
let dots = 0;

/** A model of an unknown name that writes thousandths, on two hosts. */
function reply({ text, index }) {
  if (text.includes('red dot')) return ['859, 188', '258, 862'][dots++ % 2];
  if (!text.includes('Goal:')) return 'green';
  const action = text.includes('click(859, 188)') ? 'finish("done")' : 'click(859, 188)';
  return completion(`Action: ${action}`, { provider: index % 2 ? 'Alpha' : 'Beta' });
}

const run = (out, ...more) =>
  routebench(cwd, [
    'run',
    ...`--suite tasks.yaml --route pixels --model openai:new --base-url ${server.url} --out ${out}`.split(
      ' ',
    ),
    ...more,
  ]);

beforeAll(async () => {
  writeFileSync(join(cwd, 'page.html'), PAGE);
  const task = { id: 'lamp', url: './page.html', goal: 'Switch it on.', check: { text: 'Lit' } };
  writeFileSync(join(cwd, 'tasks.yaml'), JSON.stringify({ tasks: [task] }));
  writeFileSync(join(cwd, '.env'), `TEAM_TOKEN=${SECRET}`);
  server = await startProvider({ reply });
  first = await run('first', ...EXTRAS, '--save-baseline', 'baseline.json');
});
afterAll(() => server.close());

test('the flags reach every request and are recorded, apart from the value of a header', () => {
  expect(first.code, first.stderr).toBe(0);
  for (const request of server.requests)
    expect(request).toMatchObject({
      headers: { 'x-team': SECRET },
      body: { reasoning_effort: 'low', provider: { only: ['a'] } },
    });
  expect(readRun(join(cwd, 'first')).info.settings).toMatchObject({
    effort: 'low',
    params: { 'provider.only': ['a'] },
    headerNames: ['x-team'],
  });
  const files = readdirSync(cwd, { recursive: true })
    .map((file) => join(cwd, file))
    .filter((file) => statSync(file).isFile() && !file.endsWith('.env'));
  expect(
    [first.stdout, first.stderr, ...files.map((file) => readFileSync(file, 'utf8'))].join(),
  ).not.toContain(SECRET);
});

test('the coordinates that the probe found are used and recorded, and so are the hosts', () => {
  const { info, episodes } = readRun(join(cwd, 'first'));
  expect(info.served['openai:new']).toMatchObject({ api: 'chat', coordinates: 'thousandths' });
  expect([episodes[0].outcome, episodes[0].hosts.toSorted()]).toEqual(['pass', ['Alpha', 'Beta']]);
  expect(first.stderr).toContain('located two dots in thousandths');
  expect(first.stdout).toContain('several hosts');
});

test('a replay and a resumed run keep those coordinates, and only the second needs the header again', async () => {
  expect((await routebench(cwd, ['run', '--replay', 'first', '--out', 'replayed'])).code).toBe(0);
  expect(readRun(join(cwd, 'replayed')).episodes[0].outcome).toBe('pass');
  const resume = (...more) => routebench(cwd, ['run', '--resume', 'first', ...more]);
  expect(await resume()).toMatchObject({ code: 2, stderr: expect.stringContaining('give --header again') });
  expect((await resume('--header', 'x-team=another')).code).toBe(0);
  expect(readRun(join(cwd, 'first')).info.served['openai:new'].coordinates).toBe('thousandths');
});

test('a shard, which cannot change how points are read, stops before it would misread them', async () => {
  const { code, stderr } = await run('shard', '--shard', '1/1');
  expect([code, stderr]).toEqual([2, expect.stringContaining("coordinates: 'thousandths'")]);
  expect(server.requests.at(-1).text).toContain('red dot');
});

test('the gate does not judge a run that asked the model in another way', async () => {
  const baseline = JSON.parse(readFileSync(join(cwd, 'baseline.json'), 'utf8'));
  baseline.served['openai:new'].api = 'responses';
  writeFileSync(join(cwd, 'other.json'), JSON.stringify(baseline));
  const { code, stdout } = await run('second', '--effort', 'high', '--baseline', 'other.json');
  expect(code).toBe(3);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(
    /api of openai:new from responses to chat.*effort from "low" to "high".*params from.*headerNames from/,
  );
});

test.each([
  ['tools', { calls: 'tools' }],
  ['reasoning_effort', { effort: 'max' }],
])('a model that refuses the %s of one variant stops the run before any episode', async (field, options) => {
  const strict = await startProvider({
    fault: ({ body }) => body[field] && refusal(400, null, `This model does not support ${field}.`),
  });
  onTestFinished(() => strict.close());
  const routes = [{ name: 'odd', base: 'text', ...options }];
  writeFileSync(join(cwd, `${field}.mjs`), `export default ${JSON.stringify({ routes })};`);
  const flags = `--suite tasks.yaml --config ${field}.mjs --route text,odd --model openai:new --out ${field}`;
  const { code, stderr } = await routebench(cwd, ['run', ...flags.split(' '), '--base-url', strict.url]);
  expect([code, stderr]).toEqual([2, expect.stringContaining(`does not support ${field}`)]);
  expect(strict.requests.filter(({ text }) => text.includes('Goal:'))).toEqual([]);
});

test('do takes the same flags', async () => {
  const flags = ['--route', 'text', '--model', 'openai:new', '--base-url', server.url, '--max-steps', '1'];
  const before = server.requests.length;
  await routebench(cwd, ['do', 'page.html', 'Switch it on.', ...flags, ...EXTRAS]);
  expect(server.requests[before]).toMatchObject({
    headers: { 'x-team': SECRET },
    body: { reasoning_effort: 'low', provider: { only: ['a'] } },
  });
});

test.each([
  [['--header', `Bearer ${SECRET}`], 'Give --header as NAME=VALUE'],
  [['--param', 'stop=[END]'], 'not valid JSON'],
  [['--param', 'max_tokens=5'], '--max-output'],
  [['--param', `extra.api_key=${SECRET}`], 'send it with --header'],
  [['--param', `user=${SECRET}`], 'send it with --header'],
  [['--effort', 'huge'], 'none, minimal, low'],
])('%j is refused in a sentence', async (flags, words) => {
  const { code, stderr } = await run('refused', ...flags);
  expect([code, stderr]).toEqual([2, expect.stringContaining(words)]);
  expect(stderr).not.toContain(SECRET);
});
