import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { ModelError } from '../../src/models/model.js';
import { completion, FAULT_NAMES, randomFaults, refusal } from './provider-server.js';
import { call, failure, setFirstBackoff, setUp } from './set-up.js';

const times = <T>(count: number, make: (index: number) => Promise<T>) =>
  Promise.all(Array.from({ length: count }, (_, index) => make(index)));

describe.each(['openai', 'zhipu'] as const)('the %s client', (dialect) => {
  test.each(FAULT_NAMES)('recovers from %s', async (name) => {
    const fault = ({ index }) => (index === 0 ? name : undefined);
    const { server, model } = await setUp({ dialect, fault }, { timeoutMs: 400 });
    expect((await model.complete(call())).text).toBe('OK');
    expect(server.requests.length).toBeGreaterThan(1);
  });

  test('gives the same replies and usage when three calls in ten are broken', async () => {
    const play = async (fault?) => {
      const reply = ({ text }) => `finish("${text.split('\n').at(-1)}")`;
      const { server, model } = await setUp({ dialect, fault, reply }, { timeoutMs: 1500, concurrency: 32 });
      const replies = await times(100, (index) => model.complete(call({ text: `page ${index}` })));
      return { sent: server.requests.length, got: replies.map(({ text, usage }) => ({ text, usage })) };
    };
    const [clean, faulty] = [await play(), await play(randomFaults(0.3))];
    expect(faulty.got).toEqual(clean.got);
    expect(faulty.sent).toBeGreaterThan(125);
  });

  test.each(['stall', 'trickle'] as const)('stops when told to, during a %s', async (name) => {
    const stop = new AbortController();
    const { server, model } = await setUp({ dialect, fault: () => name });
    const pending = failure(model.complete(call({}, { signal: stop.signal })));
    await vi.waitUntil(() => server.requests.length > 0, 30_000);
    stop.abort(new Error('Interrupted'));
    expect(await pending).toBe(stop.signal.reason);
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    ['fatal', /no balance/, refusal(429, '1113', '余额不足或无可用资源包,请充值。')],
    ['fatal', /no balance/, { status: 429, body: { code: 1113, msg: '余额不足' } }],
    ['fatal', /no balance/, refusal(429, 'insufficient_quota', 'You exceeded your current quota')],
    ['fatal', /no balance/, refusal(200, 402, 'Out of credit')],
    ['fatal', /no balance/, refusal(400, null, 'Your credit balance is too low')],
    ['fatal', /wait 60 minutes/, refusal(429, null, 'Slow down', { 'retry-after': '3600' })],
    [
      'fatal',
      /key.*API key not valid/,
      { status: 400, body: [{ error: { code: 400, message: 'API key not valid.' } }] },
    ],
    ['fatal', /not a model/, refusal(400, '1214', '模型不存在')],
    [
      'fatal',
      /not take images/,
      refusal(500, 500, 'image input is not supported - hint: provide the mmproj'),
    ],
    ['too-long', /too long/, refusal(400, '1261', 'Prompt 超长')],
    [
      'too-long',
      /too long/,
      { status: 400, body: { error: { code: 400, type: 'exceed_context_size_error' } } },
    ],
    [
      'too-long',
      /too long/,
      { status: 400, body: { message: "This model's maximum context length is 4096" } },
    ],
    ['too-long', /too long/, completion('', { finish: 'model_context_window_exceeded' })],
    ['too-long', /too long/, refusal(400, 'InvalidParameter', 'Range of input length should be [1, 30720]')],
    [
      'too-long',
      /too long/,
      refusal(400, 400, 'The decoder prompt (length 9000) is longer than the maximum model length of 8192.'),
    ],
    [
      'failed',
      /content filter/,
      { body: { choices: [{ finish_reason: 'content_filter: PROHIBITED_CONTENT' }] } },
    ],
    ['failed', /content filter/, refusal(400, '1301', '不安全或敏感内容')],
    ['failed', /content filter/, completion('click(', { finish: 'sensitive' })],
    ['failed', /\(HTTP 400: one two\)\.$/, { status: 400, body: { error: '\u001b[31mone\n\u0007two.' } }],
  ])('does not repeat a call that is %s: %s', async (kind, message, raw) => {
    const { server, model } = await setUp({ dialect, fault: () => raw });
    const error = await failure(model.complete(call()));
    expect(error).toBeInstanceOf(ModelError);
    expect(error).toMatchObject({ kind, message: expect.stringMatching(message) });
    expect(server.requests).toHaveLength(1);
  });

  test.each([
    refusal(
      429,
      'insufficient_quota',
      'You exceeded your current quota. See https://help.aliyun.com/zh/model-studio/error-code#token-limit',
    ),
    refusal(
      402,
      402,
      'This request would exceed your available credits given your current in-flight requests.',
    ),
  ])('retries a passing limit that is coded as no balance: %j', async (raw) => {
    const { model } = await setUp({ dialect, fault: ({ index }) => (index < 2 ? raw : undefined) });
    expect((await model.complete(call())).text).toBe('OK');
  });

  test('waits as Retry-After asks, and counts that apart from the model’s time', async () => {
    const fault = ({ index }) =>
      index === 0 ? refusal(429, null, 'Busy', { 'retry-after': '1' }) : undefined;
    const { server, model } = await setUp({ dialect, fault, reply: () => sleep(50, 'OK') });
    const { ms, waitMs } = await model.complete(call());
    const [first, second] = server.requests;
    expect(second.at - first.at).toBeGreaterThan(990);
    expect(waitMs).toBeGreaterThan(990);
    expect(ms).toBeGreaterThan(45);
    expect(ms).toBeLessThan(performance.now() - first.at - 990);
  });
});

test('Retry-After may be a date', async () => {
  const headers = { 'retry-after': new Date(Date.now() + 7_200_000).toUTCString() };
  const { model } = await setUp({ fault: () => refusal(503, null, 'Later', headers) });
  await expect(model.complete(call())).rejects.toThrow(/wait 1(19|20) minutes/);
});

test('waits between attempts double, and are stretched at random', async () => {
  vi.spyOn(Math, 'random').mockReturnValue(0.99);
  setFirstBackoff(40);
  const { server, model } = await setUp({ fault: ({ index }) => (index < 3 ? 'overloaded' : undefined) });
  await model.complete(call());
  for (const [index, least] of [75, 150, 300].entries())
    expect(server.requests[index + 1].at - server.requests[index].at).toBeGreaterThan(least);
});

test('a call fails after ten attempts, and sooner while the server stays down', async () => {
  let down = true;
  const { server, model } = await setUp({ fault: () => (down ? 'overloaded' : undefined) });
  const attempts: number[] = [];
  for (const state of [true, true, true, true, false, true]) {
    down = state;
    const result = await model.complete(call()).catch((error) => error);
    expect(result).toMatchObject(
      down ? { kind: 'failed', message: expect.stringContaining('HTTP 503') } : { text: 'OK' },
    );
    attempts.push(server.requests.splice(0).length);
  }
  expect(attempts).toEqual([10, 10, 10, 3, 1, 10]);
});

test('concurrency falls to what the server allows, and rises again when that is lifted', async () => {
  const provider = { concurrency: 2, reply: () => sleep(15, 'OK') };
  const { server, model } = await setUp(provider, { concurrency: 16 });
  await times(60, () => model.complete(call()));
  expect(server.requests.length).toBeLessThan(60 + 45);

  // It answers only when four calls are waiting, or after a while.
  provider.concurrency = Infinity;
  provider.reply = () => sleep(server.totals.peak >= 4 ? 0 : 60, 'OK');
  await times(100, () => model.complete(call()));
  expect(server.totals.peak).toBeGreaterThanOrEqual(4);
});
