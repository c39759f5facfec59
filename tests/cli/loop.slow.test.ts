// A paid run with tool calls in a conversation, against a loopback provider that has a small context and a cache.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { builtInTasks } from '../../benchmarks/tasks/index.js';
import { startMock } from '../../src/mock/start.js';
import { requestOf } from '../../src/models/conversation.js';
import { messageTexts } from '../../src/models/request.js';
import { readRun, readTrace } from '../../src/records/folder.js';
import { completion, refusal, startProvider } from '../models/provider-server.js';
import { routebench, scores, scratch } from './command.js';

const TASK = 'support-log-call';
const MOST_MESSAGES = 12;
const cwd = scratch();
const at = (...path) => join(cwd, ...path);
const answered = [];
let mock, server;

async function reply({ body }) {
  if (!body.messages.some(({ content }) => JSON.stringify(content).includes('Goal: '))) return undefined;
  if (body.messages.length > MOST_MESSAGES)
    return refusal(400, 'context_length_exceeded', "This model's maximum context length is 8192 tokens.");
  answered.push(body);
  const response = await fetch(`${mock.baseUrl}/chat/completions`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ ...body, model: TASK }),
  });
  const { message } = (await response.json()).choices[0];
  const details = { cached_tokens: 40_000, cache_write_tokens: 10_000 };
  const usage = { prompt_tokens: 50_000, completion_tokens: 100, prompt_tokens_details: details };
  return completion(message.content, { message, usage });
}

beforeAll(async () => {
  [mock, server] = await Promise.all([startMock(builtInTasks), startProvider({ reply })]);
  const variant = { name: 'chat', base: 'both', calls: 'tools', effort: 'low' };
  writeFileSync(at('routebench.config.mjs'), `export default { routes: [${JSON.stringify(variant)}] };`);
  const model = ['--model', 'openai:small', '--base-url', server.url];
  const loop = ['--config', 'routebench.config.mjs', '--route', 'chat', '--memory', 'conversation'];
  const { code, stderr } = await routebench(cwd, ['run', '--task', TASK, ...model, ...loop, '--out', 'paid']);
  expect(code, stderr).toBe(0);
});
afterAll(() => Promise.all([mock.stop(), server.close()]));

test('the episode outlasts a full context, and its trace gives back every request that was answered', () => {
  const [episode] = readRun(at('paid')).episodes;
  const trace = readTrace(at('paid'), episode);
  expect(episode).toMatchObject({ outcome: 'pass', tokens: { cacheWrites: 10_000 * episode.steps } });
  expect(episode.actions).toBeGreaterThan(episode.steps);
  expect(trace.steps.map(({ restart }) => restart)).toContain('refused');

  const textOf = ({ content }) => (Array.isArray(content) ? content.at(-1).text : (content ?? ''));
  const rebuilt = trace.steps.map((_, index) => requestOf(trace, trace.steps.slice(0, index + 1)));
  expect(rebuilt.map(messageTexts)).toEqual(answered.map(({ messages }) => messages.map(textOf)));
  expect(answered[0].tools.map((tool) => tool.function)).toMatchObject(trace.tools);
  expect(new Set(answered.map((body) => body.reasoning_effort))).toEqual(new Set(['low']));
});

test('a replay takes the loop from the recording, and notices another one', async () => {
  expect((await routebench(cwd, ['run', '--replay', 'paid', '--out', 'again'])).code).toBe(0);
  expect(scores(readRun(at('again')))).toEqual(scores(readRun(at('paid'))));
  await routebench(cwd, ['run', '--replay', 'paid', '--memory', 'note', '--out', 'other']);
  expect(readRun(at('other')).episodes[0].detail).toMatch(/^Step 1 does not match the recording/);
});

test('a stored run without the loop settings had one action a reply, for --resume and for the gate', async () => {
  const run = (...flags) => routebench(cwd, ['run', '--task', 'sign-in', '--route', 'text', ...flags]);
  await run('--actions', '1', '--out', 'old');
  const { settings, ...info } = JSON.parse(readFileSync(at('old', 'run.json'), 'utf8'));
  const unset = { actions: undefined, calls: undefined, memory: undefined };
  writeFileSync(at('old', 'run.json'), JSON.stringify({ ...info, settings: { ...settings, ...unset } }));

  const { stdout } = await run('--baseline', 'old', '--out', 'new');
  expect(stdout.replace(/\s+/g, ' ')).toContain('Settings changed: actions from 1 to 5.');
  const refused = await routebench(cwd, ['run', '--resume', 'old', '--actions', '5']);
  expect(refused.stderr).toContain('actions was 1 and is now 5');
  expect((await routebench(cwd, ['run', '--resume', 'old'])).code).toBe(0);
});
