// What the client does at the limits of a request, a reply and a budget.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { pipeline, Readable } from 'node:stream';
import { createGzip } from 'node:zlib';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { listenOnLoopback } from '../../src/base/loopback.js';
import { countTokens } from '../../src/models/providers/tokens.js';
import { completion, refusal } from './provider-server.js';
import { BOTH, call, connect, failure, image, setUp, signal, ZHIPU_KEY } from './set-up.js';

describe.each(['openai', 'zhipu'] as const)('the %s client', (dialect) => {
  test.each([
    ["a proxy's page", { status: 413, body: '<h1>413 Request Entity Too Large</h1>' }],
    ['a limit on bytes', refusal(413, 'request_too_large', 'Request exceeds the maximum size')],
    ['a status inside a 200', refusal(200, 413, 'Payload too large')],
  ])("takes a 413 with %s for an error, and not for the model's failure", async (_name, raw) => {
    const { server, model } = await setUp({ dialect, fault: () => raw });
    expect(await failure(model.complete(call()))).toMatchObject({
      kind: 'failed',
      message: expect.stringMatching(/refused a request of this size .*proxy/),
    });
    expect(server.requests).toHaveLength(1);
  });

  test('retries a 413 that is a rate limit', async () => {
    const limited = refusal(413, 'rate_limit_exceeded', 'Request too large on tokens per minute');
    const { model } = await setUp({ dialect, fault: ({ index }) => (index < 2 ? limited : undefined) });
    expect((await model.complete(call())).text).toBe('OK');
  });

  test("takes a 413 that names the model's context for a prompt that is too long", async () => {
    const { model } = await setUp({ dialect, fault: () => refusal(413, null, 'The prompt is too long') });
    expect(await failure(model.complete(call()))).toMatchObject({ kind: 'too-long' });
  });

  test.each([
    { status: 200, gzip: false },
    { status: 200, gzip: true },
    { status: 500, gzip: false },
    { status: 400, gzip: true },
  ])('hangs up on an endless body, and does not ask again: %j', async ({ status, gzip }) => {
    const closings = [];
    function* endless() {
      for (;;) yield Buffer.alloc(2 ** 20, ' ');
    }
    const server = await listenOnLoopback(
      createServer((_, response) => {
        closings.push(once(response, 'close'));
        response.writeHead(status, gzip ? { 'content-encoding': 'gzip' } : {});
        pipeline([Readable.from(endless()), ...(gzip ? [createGzip()] : []), response], () => {});
      }),
    );
    onTestFinished(server.close);
    vi.stubEnv('ZHIPUAI_API_KEY', ZHIPU_KEY);
    const { model } = connect({ models: [`${dialect}:small`], baseUrl: server.origin });
    expect(await failure(model.complete(call()))).toMatchObject({
      kind: 'failed',
      message: `${dialect}:small sent a reply that is too large to read (the limit is 16 MB).`,
    });
    expect(await Promise.all(closings)).toHaveLength(1);
  });

  test('sends no half of a surrogate pair, and keeps whole ones', async () => {
    const { server, model } = await setUp({ dialect });
    await model.complete(call({ instructions: '\ude00 Go.', text: '😀 \\ud83d cut \ud83d' }));
    const original = {
      messages: [{ role: 'user', content: 'cut \ud83d' }],
      metadata: { '\ud83d': ['\ude00'] },
    };
    await model.complete(call({}, { request: { messages: [], original: { api: 'chat', body: original } } }));
    expect(server.requests.map(({ text }) => text)).toEqual([
      '\ufffd Go.\n\n😀 \\ud83d cut \ufffd',
      'cut \ufffd',
    ]);
    expect(server.requests[1].body.metadata).toEqual({ '\ufffd': ['\ufffd'] });
  });
});

describe('an unknown model that counts 36,835 tokens an image', () => {
  const reply = (request) =>
    completion('Green', {
      usage: {
        prompt_tokens: countTokens(request.text) + (request.image ? 36_835 : 0),
        completion_tokens: 1,
      },
    });

  test('is sent no image that a budget of 20k could not pay for, and the message says why', async () => {
    const { server, probe } = await setUp({ reply }, { budget: '20k' });
    expect(await failure(probe(BOTH, signal))).toMatchObject({
      kind: 'budget',
      message: expect.stringMatching(
        /^Until openai:small has billed an image.*may take 38,0\d\d tokens; raise --budget\.$/,
      ),
    });
    expect(server.requests.filter((request) => request.image)).toEqual([]);
  });

  test('keeps a budget with no probe, though its first image came with much text', async () => {
    const { model, spent } = await setUp({ reply }, { budget: '110k' });
    await model.complete(call({ text: 'go '.repeat(8000), image }));
    await Promise.allSettled(Array.from({ length: 4 }, () => model.complete(call({ image }))));
    expect(spent().calls).toBe(2);
    expect(spent().usage.input).toBeLessThan(110_000);
  });
});

test('once an unknown model has billed a cheap image, the calls that waited for it need little budget', async () => {
  const { model } = await setUp({}, { budget: '39k' });
  const replies = await Promise.all(Array.from({ length: 6 }, () => model.complete(call({ image }))));
  expect(replies.map(({ text }) => text)).toEqual(Array(6).fill('OK'));
});

test('a model whose image rule is known needs no more budget than that rule asks', async () => {
  const { probe } = await setUp({}, { models: ['openai:qwen3-vl-8b'], budget: '5k' });
  await expect(probe(BOTH, signal)).resolves.toBeUndefined();
});
