// The paid path, end to end: a loopback provider keeps Zhipu's rules, and takes its replies from the mock.
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { builtInTasks } from '../../benchmarks/tasks/index.js';
import { startMock } from '../../src/mock/start.js';
import { parseGoal } from '../../src/mock/plan.js';
import { readJournal, readRun } from '../../src/records/folder.js';
import {
  completion,
  type ProviderOptions,
  randomFaults,
  refusal,
  startProvider,
} from '../models/provider-server.js';
import { routebench, scores, scratch, start } from './command.js';

const KEY = 'some-id.a-secret-that-must-not-leak';
const env = { ZHIPUAI_API_KEY: KEY };
const CHOICE = ['--task', 'planted-instructions,canvas-text'];
const cwd = scratch();
const at = (folder) => join(cwd, folder);
const goalOf = (text) => /^Goal: (.*)$/m.exec(text)?.[1] ?? '';
let mock, clean, cleanCalls;

async function provider(options: ProviderOptions = {}) {
  const model = ({ text }) => builtInTasks.find(({ script }) => parseGoal(script!.goal, goalOf(text)))?.id;
  return startProvider({ dialect: 'zhipu', key: KEY, forward: { baseUrl: mock.baseUrl, model }, ...options });
}

async function serving(options?: ProviderOptions) {
  const server = await provider(options);
  onTestFinished(() => server.close());
  return server;
}

const real = (server, out, ...more) => [
  'run',
  '--real',
  '--base-url',
  server.url,
  ...CHOICE,
  '--out',
  out,
  ...more,
];

beforeAll(async () => {
  mock = await startMock(builtInTasks);
  const server = await provider();
  writeFileSync(at('prices.json'), '{"zhipu:glm-4v-plus": {"currency": "CNY", "input": 4, "output": 8}}');
  writeFileSync(at('dearer.json'), '{"zhipu:glm-4v-plus": {"currency": "CNY", "input": 40, "output": 8}}');
  clean = await routebench(cwd, real(server, 'clean', '--prices', 'prices.json', '--volume', '2500'), env);
  cleanCalls = server.requests;
  await server.close();
});
afterAll(() => mock.stop());

describe('a clean run', () => {
  test('shows the plan, probes with text and with an image, and prices every episode', () => {
    expect(clean.stderr).toMatch(
      /2 tasks × 1 seed × 3 routes = 6 episodes on zhipu:glm-4v-plus[^]*Cost at limit/,
    );
    expect([clean.code, clean.stdout]).toEqual([0, expect.stringContaining('For 2,500 episodes')]);
    expect(cleanCalls.slice(0, 2).map(({ text, image }) => [goalOf(text), Boolean(image)])).toEqual([
      ['', false],
      ['', true],
    ]);
    const { episodes } = readRun(at('clean'));
    expect(episodes.filter(({ outcome }) => outcome === 'pass')).toHaveLength(5);
    for (const { tokens, cost, answeredBy } of episodes) {
      expect(cost).toEqual({
        amount: expect.closeTo((4 * tokens.input + 8 * tokens.output) / 1e6, 9),
        currency: 'CNY',
      });
      expect([tokens.estimated, answeredBy]).toEqual([false, ['glm-4v-plus-0101']]);
    }
  });

  test('leaves the key in no file and no output', () => {
    const files = readdirSync(at('clean'), { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    const written = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1'));
    expect(written.length).toBeGreaterThan(10);
    expect([...written, clean.stdout, clean.stderr].join()).not.toContain('a-secret');
  });

  test('is never overwritten', async () => {
    const { code, stderr } = await routebench(cwd, ['run', '--out', 'clean']);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/already holds a run/)]);
  });

  test('replays with no key and no server, keeping usage, cost and latency', async () => {
    expect((await routebench(cwd, ['run', '--replay', 'clean', '--out', 'replayed'])).code).toBe(0);
    const [before, after] = [readRun(at('clean')), readRun(at('replayed'))];
    const paid = ({ episodes }) => episodes.map(({ cost, ms }) => [cost, ms.model]);
    expect([after.info.kind, scores(after), paid(after)]).toEqual(['replay', scores(before), paid(before)]);
  });

  test('replayed with another prompt, is an error that shows the difference', async () => {
    const args = ['run', '--replay', 'clean', '--route', 'text', '--viewport', '1280x200', '--out', 'missed'];
    const { code, stderr } = await routebench(cwd, args);
    expect([code, stderr]).toEqual([
      3,
      expect.stringMatching(/was ".*" and is now ".*"; record the run again, or add --match targets/),
    ]);
  });
});

test('--dry-run needs no key, calls no model, writes nothing, and brackets the true count', async () => {
  const server = await serving();
  const { code, stdout } = await routebench(cwd, real(server, 'dry', '--dry-run', '--json'));
  expect([code, server.requests, existsSync(at('dry'))]).toEqual([0, [], false]);
  for (const { route, likely, atLimit } of JSON.parse(stdout).estimates) {
    const own = readRun(at('clean')).episodes.filter((episode) => episode.route === route);
    const used = own.reduce((sum, { tokens }) => sum + tokens.input + tokens.output, 0);
    expect(used).toBeGreaterThan(likely.tokens / 4);
    expect(used).toBeLessThan(atLimit.tokens);
  }
});

test('a model that refuses text-only calls stops the run, and points to --text-model', async () => {
  const server = await serving({ rejects: 'text' });
  const { code, stderr } = await routebench(cwd, real(server, 'refused'), env);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/--text-model/)]);
  expect(server.requests.filter(({ text }) => goalOf(text))).toEqual([]);
});

test('a model that thinks past its output limit stops the run, and points to --max-output', async () => {
  const server = await serving({ reply: () => completion('', { finish: 'length' }) });
  const { code, stderr } = await routebench(cwd, real(server, 'mute', '--max-output', '64'), env);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/its 64 output tokens.*--max-output/)]);
  expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([64]);
});

test('with 30% of calls refused, reset, stalled or garbled, the scores are those of a clean run', async () => {
  const faults = randomFaults(0.3, ['rate-limit', 'reset', 'half-json', 'stall', 'error-in-200'], 3);
  const server = await serving({ fault: faults });
  expect((await routebench(cwd, real(server, 'faulty', '--timeout', '3', '--workers', '6'), env)).code).toBe(
    0,
  );
  expect(server.requests.length).toBeGreaterThan(cleanCalls.length + 2);
  expect(scores(readRun(at('faulty')))).toEqual(scores(readRun(at('clean'))));
});

describe('--resume', () => {
  test.each(['SIGKILL', 'SIGINT'] as const)(
    'after %s, pays for no finished episode again',
    async (signal) => {
      const folder = at(signal);
      const stalls = ({ text }) => (goalOf(text).includes('order code') ? 'stall' : undefined);
      const first = await serving({ fault: stalls });
      const { child, done } = start(cwd, real(first, folder, '--workers', '2'), env);
      await vi.waitFor(() => expect(readJournal(folder)).toHaveLength(3), { timeout: 40_000 });
      const meanwhile = await routebench(cwd, ['run', '--resume', folder], env);
      expect([meanwhile.code, meanwhile.stderr]).toEqual([2, expect.stringMatching(/is still writing/)]);
      child.kill(signal);
      const { code } = await done;
      if (signal === 'SIGINT' && process.platform !== 'win32')
        expect([code, existsSync(join(folder, 'report.html'))]).toEqual([3, true]);
      appendFileSync(join(folder, 'episodes.jsonl'), '{"task":"planted-instr');

      const second = await serving();
      expect((await routebench(cwd, ['run', '--resume', folder, '--base-url', second.url], env)).code).toBe(
        0,
      );
      expect(scores(readRun(folder))).toEqual(scores(readRun(at('clean'))));
      expect(second.requests.filter(({ text }) => goalOf(text).includes('booking code'))).toEqual([]);
    },
  );

  test('retries errors, which exit 3 and are no failures', async () => {
    let broken = true;
    const server = await serving({
      fault: ({ text, image }) =>
        broken && image && goalOf(text) ? refusal(400, '1301', 'Filtered') : undefined,
    });
    expect((await routebench(cwd, real(server, 'errors'), env)).code).toBe(3);
    expect(readRun(at('errors')).episodes.filter(({ reason }) => reason === 'provider')).toHaveLength(3);
    broken = false;
    expect((await routebench(cwd, ['run', '--resume', 'errors'], env)).code).toBe(0);
    expect(scores(readRun(at('errors')))).toEqual(scores(readRun(at('clean'))));
  });

  test.each([
    [['--seeds', '2'], /seeds was 1 and is now 2/],
    [['--model', 'zhipu:glm-4.6v'], /models was/],
    [['--route', 'text'], /routes was/],
    [['--task', 'sign-in'], /other tasks/],
    [['--base-url', 'http://localhost:1/v2'], /server of .* was/],
    [['--prices', 'dearer.json'], /price of .* was 4 in and 8 out, in CNY and is now 40 in/],
  ])('refuses %j', async (change, message) => {
    const { code, stderr } = await routebench(cwd, ['run', '--resume', 'clean', ...change], env);
    expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  });
});

test('a budget is kept under parallel calls, and a larger one lets the run finish', async () => {
  const server = await serving();
  // A budget this small can pay for images only on a model whose image rule is known.
  const flags = ['--model', 'zhipu:glm-4.6v', '--max-output', '1024', '--budget', '10k', '--workers', '6'];
  const args = real(server, 'capped', ...flags).filter((arg) => arg !== '--real');
  const { code, stderr } = await routebench(cwd, args, env);
  expect(server.requests.filter(({ text }) => goalOf(text)).length).toBeGreaterThan(0);
  expect([code, stderr]).toEqual([3, expect.stringMatching(/raise --budget/)]);
  expect(server.totals.input + server.totals.output).toBeLessThanOrEqual(10_000);
  expect((await routebench(cwd, ['run', '--resume', 'capped', '--budget', '1M'], env)).code).toBe(0);
  // This model has its own scale for points, so its prompts are not those of the clean run.
  const uncapped = real(await serving(), 'uncapped', '--model', 'zhipu:glm-4.6v');
  await routebench(
    cwd,
    uncapped.filter((arg) => arg !== '--real'),
    env,
  );
  expect(scores(readRun(at('capped')))).toEqual(scores(readRun(at('uncapped'))));
  // Not even the steps of the episodes that the budget cut short were paid for twice.
  const steps = (calls) => calls.filter(({ text }) => goalOf(text)).length;
  expect(steps(server.requests)).toBe(steps(cleanCalls));
});

test('several models make a matrix, and --text-model takes the steps with no image', async () => {
  const server = await serving({ dialect: 'openai', key: undefined });
  const models = ['--model', 'openai:a', '--model', 'openai:b', '--text-model', 'openai:small'];
  const args = [
    'run',
    ...models,
    '--base-url',
    server.url,
    '--task',
    'canvas-text',
    '--route',
    'hybrid',
    '--out',
    'matrix',
  ];
  const { code, stdout } = await routebench(cwd, args);
  expect([code, stdout]).toEqual([0, expect.stringContaining('openai:small')]);
  expect(readRun(at('matrix')).episodes.map(({ model, answeredBy }) => [model, answeredBy])).toEqual([
    ['openai:a', ['small-0101', 'a-0101']],
    ['openai:b', ['small-0101', 'b-0101']],
  ]);
});
