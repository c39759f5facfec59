import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { connect as dial } from 'node:net';
import { once } from 'node:events';
import { describe, expect, test, vi } from 'vitest';
import { readResult } from '../../../src/extensions/external-agent/result.js';
import { environmentFor } from '../../../src/extensions/external-agent/environment.js';
import { CannotPlay } from '../../../src/runner/player.js';
import { failure } from '../../models/set-up.js';
import { agent, play } from './play.js';

/** Starts a child that holds a port for as long as it lives, and writes the port down. */
const startChild = (detached = false) => `
  const code = "const s = require('net').createServer().listen(0, '127.0.0.1', () => console.log(String(s.address().port)))";
  const child = spawn(process.execPath, ['-e', code], { detached: ${detached} });
  writeFileSync('port', await new Promise((resolve) => child.stdout.once('data', resolve)));`;

const expectChildGone = () =>
  vi.waitFor(async () => {
    const socket = dial(Number(readFileSync('port', 'utf8')), '127.0.0.1');
    const error = await failure(once(socket, 'connect').finally(() => socket.destroy()));
    expect(error.code).toBe('ECONNREFUSED');
  }, 10_000);

test('a goal reaches the agent as it is, and no shell reads it', async () => {
  const goal = `Say "hi" $(echo no) \`echo no\` %PATH% ' & 你好\nand more`;
  const { episode } = await play(agent('console.log(JSON.stringify(env.ROUTEBENCH_GOAL));'), {
    scene: { goal },
  });
  expect(JSON.parse(episode.answer)).toBe(goal);
  expect(episode.ms.act).toBeGreaterThan(0);
});

test('a crash fails the episode, ends its children and keeps the output', async () => {
  const { episode, output } = await play(
    agent(`${startChild()} console.log('42'); throw new Error('Oops');`),
  );
  expect(episode).toMatchObject({
    outcome: 'fail',
    reason: 'crash',
    detail: 'It exited with code 1 (Error: Oops).',
  });
  expect(output).toMatch(/42[^]*Oops/);
  await expectChildGone();
});

test('a hang fails the episode', async () => {
  const { episode } = await play(agent('await hang();'), { timeoutMs: 200 });
  expect(episode).toMatchObject({ outcome: 'fail', reason: 'time-limit' });
});

test('a flood fails the episode, and only its end is kept', async () => {
  const { episode, output } = await play(
    agent(`for (;;) await new Promise((resolve) => process.stdout.write('x'.repeat(1e6), resolve));`),
  );
  expect(episode).toMatchObject({ outcome: 'fail', reason: 'flood' });
  expect(output).toHaveLength(16_000);
});

test('an interruption ends the agent, and a child in a group of its own', async () => {
  const interruption = new AbortController();
  const playing = play(agent(`${startChild(true)} await hang();`), { signal: interruption.signal });
  await vi.waitFor(() => expect(existsSync('port')).toBe(true), 50_000);
  interruption.abort();
  expect((await playing).episode.outcome).toBe('error');
  await expectChildGone();
});

test.each(['no-such-program-here', `"${process.execPath}" no-such-file.js`])(
  'a command that cannot start stops the run: %s',
  async (command) => {
    const { episode, error } = await play(command);
    expect(episode).toMatchObject({ outcome: 'error', reason: 'harness' });
    expect(error).toBeInstanceOf(CannotPlay);
    expect(error.message).toMatch(/^The agent cannot start \(.*no-such-.*\); check the --agent command\.$/);
  },
);

describe('the result', () => {
  const tail = (stdout, stderr = '') => ({ stdout, stderr, both: stdout + stderr });

  test.each([
    ['thinking\r\n \u001b[1m42.50\u001b[0m \r\n\r\n', { kind: 'finish', answer: '42.50' }],
    ['', { kind: 'finish', answer: '' }],
    ['FAIL: no such person\n', { kind: 'fail', reason: 'no such person' }],
    ['FAIL: once\nFAILED\n', { kind: 'finish', answer: 'FAILED' }],
  ])('of %j is its last line', (stdout, ending) => {
    expect(readResult(0, tail(stdout, 'a warning'), false)).toEqual(ending);
  });

  test('is a crash if a module is missing from an agent that has run before', () => {
    const missing = tail('', "ModuleNotFoundError: No module named 'x'");
    expect(() => readResult(1, missing, false)).toThrow(CannotPlay);
    expect(() => readResult(1, missing, true)).toThrow(expect.objectContaining({ reason: 'crash' }));
  });
});

test('an agent inherits no key, under any name, and cannot load one from .env', () => {
  const key = 'sk-not-a-real-key-0123';
  const ours = {
    OPENAI_API_KEY: key,
    GROQ_API_KEY: 'other',
    COPY: `Bearer ${key}`,
    ROUTEBENCH_REDIS_PASSWORD: 'a-password',
    HOME: '/home',
    NO_PROXY: 'a',
  };
  const env = environmentFor({ key: 'throwaway', maxSteps: 5 }, ours);
  expect(env).toMatchObject({ OPENAI_API_KEY: 'throwaway', GROQ_API_KEY: '', COPY: '', ZHIPUAI_API_KEY: '' });
  expect(env).toMatchObject({ HOME: '/home', NO_PROXY: 'a,127.0.0.1', ROUTEBENCH_MAX_STEPS: '5' });
  expect(env.ROUTEBENCH_REDIS_PASSWORD).toBe('');
});

test("an agent's clients all point at the proxy, and it has no token that buys model calls elsewhere", () => {
  writeFileSync('.env', 'MISTRAL_API_KEY=only-in-the-file\nSHOP=ours');
  const names = [
    'CLAUDE_CODE_OAUTH_TOKEN',
    'CLAUDE_CODE_USE_BEDROCK',
    'AWS_SECRET_ACCESS_KEY',
    'HF_TOKEN',
    'GOOGLE_APPLICATION_CREDENTIALS',
  ];
  const ours = {
    ...Object.fromEntries(names.map((name) => [name, 'set'])),
    ANTHROPIC_AUTH_TOKEN: 'real',
    MAX_TOKENS: '9',
  };
  const env = environmentFor({ origin: 'http://127.0.0.1:9', key: 'throwaway', api: 'messages' }, ours);
  for (const name of [...names, 'MISTRAL_API_KEY']) expect(env[name], name).toBe('');
  expect(env).not.toHaveProperty('SHOP');
  expect(env).toMatchObject({
    OPENAI_BASE_URL: 'http://127.0.0.1:9/v1',
    ANTHROPIC_BASE_URL: 'http://127.0.0.1:9',
    ANTHROPIC_API_KEY: 'throwaway',
    ANTHROPIC_AUTH_TOKEN: 'throwaway',
    ROUTEBENCH_API: 'messages',
    MAX_TOKENS: '9',
  });
});
