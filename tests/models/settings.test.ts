// The settings of a request: those that the user gives, and those that the client adjusts to a server.
import { describe, expect, test, vi } from 'vitest';
import { UsageError } from '../../src/base/errors.js';
import { singleTurn } from '../../src/models/request.js';
import { completion, refusal } from './provider-server.js';
import { call, connect, failure, scripted, ZHIPU_KEY } from './set-up.js';

const OK = completion('OK');
const ask = (model, rest = {}) =>
  model.complete(call({}, { request: { ...singleTurn('Act.', 'Go.'), ...rest } }));
const limits = (requests) => requests.map(({ body }) => body.max_tokens);
const asAgent = (fields) => ({
  original: { api: 'chat', body: { messages: [{ role: 'user', content: 'Go.' }], ...fields } },
});

/** A model that thinks for this many tokens before it answers. */
const thinking =
  (tokens) =>
  ({ body }) => {
    const usage = { prompt_tokens: 10, completion_tokens: Math.min(tokens, body.max_tokens) };
    return tokens > body.max_tokens
      ? completion('', { finish: 'length', usage })
      : completion('OK', { usage });
  };

describe('the output limit', () => {
  test('is raised when it cuts a reply off, and both calls are paid for', async () => {
    const { model, requests, spent } = await scripted(thinking(10_000));
    expect(await ask(model)).toMatchObject({ text: 'OK', cutOff: false, usage: { output: 10_000 } });
    expect(spent().usage.output).toBe(18_192);
    await ask(model);
    expect(limits(requests)).toEqual([8192, 32_768, 32_768]);
  });

  test("makes an error, and not the model's failure, of a reply that outgrows it again", async () => {
    const { model, requests } = await scripted(thinking(50_000));
    expect(await failure(ask(model))).toMatchObject({
      kind: 'failed',
      message: expect.stringMatching(/own limit.*--max-output/),
    });
    expect(requests).toHaveLength(2);
  });

  test('is not blamed for a reply that stops far short of it', async () => {
    const usage = { prompt_tokens: 4000, completion_tokens: 96 };
    const { model } = await scripted(() => completion('and', { finish: 'length', usage }));
    expect(await ask(model)).toMatchObject({ cutOff: true });
  });

  test.each([
    ["the user's", { maxOutput: 500 }, {}, 500],
    ["an agent's", {}, asAgent({ max_completion_tokens: 300 }), 300],
    ["the model's own", { models: ['zhipu:glm-4v-plus'] }, {}, 1024],
    [
      "the model's own, under an agent's",
      { models: ['zhipu:glm-4v-plus'] },
      asAgent({ max_tokens: 4096 }),
      1024,
    ],
  ])('stands when it is %s', async (_name, options, request, limit) => {
    vi.stubEnv('ZHIPUAI_API_KEY', ZHIPU_KEY);
    const { model, requests } = await scripted(thinking(2000), options);
    expect(await ask(model, request)).toMatchObject({ cutOff: true });
    expect(limits(requests)).toEqual([limit]);
  });

  test('is lowered to what the server allows, once', async () => {
    const tooHigh = refusal(400, 'InvalidParameter', 'Range of max_tokens should be [1, 2048]');
    const { model, requests } = await scripted(({ body }) => (body.max_tokens > 2048 ? tooHigh : OK));
    await ask(model);
    await ask(model);
    expect(limits(requests)).toEqual([8192, 4096, 2048, 2048]);
  });

  test.each([
    "'max_tokens' or 'max_completion_tokens' is too large. This model's maximum context length is 8192 tokens",
    "This model's maximum context length is 8192 tokens. However, you requested 8200 tokens (8 in the messages, 8192 in the completion).",
    'Input validation error: `inputs` tokens + `max_new_tokens` must be <= 8192',
  ])(
    'gives way to the prompt, which is too long only if the lowest limit does not fit: %s',
    async (words) => {
      let prompt = 8;
      const { model, requests } = await scripted(({ body }) =>
        prompt + body.max_tokens > 8192 ? refusal(400, '1210', words) : OK,
      );
      expect((await ask(model)).text).toBe('OK');
      prompt = 8000;
      expect(await failure(ask(model))).toMatchObject({ kind: 'too-long' });
      expect(limits(requests)).toEqual([8192, 4096, 8192, 4096, 2048, 1024]);
    },
  );

  test('is lowered to fit a small budget, which is then to blame for a reply that is cut off', async () => {
    const { model, requests } = await scripted(thinking(3000), { budget: '3k' });
    expect(await failure(ask(model))).toMatchObject({ kind: 'budget' });
    expect(limits(requests)).toEqual([2048]);
  });
});

describe('a field that the server rejects', () => {
  const rejecting =
    (isRefused, words) =>
    ({ body }) =>
      isRefused(body) ? refusal(400, null, words) : OK;

  test('is dropped only at the effort that it was rejected at', async () => {
    const answer = rejecting(
      (body) => body.reasoning_effort && body.tool_choice,
      'Thinking may not be enabled when tool_choice forces tool use.',
    );
    const { model, requests } = await scripted(answer);
    for (const effort of ['high', undefined, 'high']) await ask(model, { effort, toolChoice: 'required' });
    expect(requests.map(({ body }) => body.tool_choice)).toEqual([
      'required',
      undefined,
      'required',
      undefined,
    ]);
  });

  test.each([
    [{ effort: 'max' }, 'reasoning_effort'],
    [{ params: { temperature: 0.7 } }, 'temperature'],
    [{ maxOutput: 5000 }, 'max_tokens'],
  ])("is an error if it is the user's: %j", async (options, field) => {
    const { model, requests } = await scripted(
      rejecting((body) => field in body, `Unsupported value: ${field}`),
      options,
    );
    await expect(ask(model)).rejects.toThrow(`Unsupported value: ${field}`);
    expect(new Set(requests.map(({ body }) => body[field])).size).toBe(1);
  });

  test("is dropped from an agent's body if it only affects sampling", async () => {
    const { model } = await scripted(({ body }) => {
      const field = ['temperature', 'tool_choice'].find((name) => name in body);
      return field ? refusal(400, null, `Unsupported: ${field}`) : OK;
    });
    expect((await ask(model, asAgent({ temperature: 0.2 }))).text).toBe('OK');
    await expect(ask(model, asAgent({ tool_choice: 'required' }))).rejects.toThrow('tool_choice');
  });

  test('may be the reasoning of an earlier turn', async () => {
    const { model } = await scripted(
      rejecting((body) => body.messages[0].reasoning_details, 'Invalid `signature` in `thinking` block'),
    );
    const reasoning = { model: 'openai:small', items: [{ reasoning_details: ['stale'] }] };
    expect((await ask(model, { messages: [{ role: 'assistant', content: [], reasoning }] })).text).toBe('OK');
  });
});

describe('params', () => {
  const params = { top_k: 5, temperature: null, 'provider.only': ['a'], 'provider.allow_fallbacks': false };

  test("add, nest and remove fields, and a request's effort outranks the run's", async () => {
    const { model, requests } = await scripted(() => OK, { params, effort: 'low' });
    await ask(model);
    await ask(model, { effort: 'high' });
    expect(requests[0].body).toEqual({
      model: 'small',
      messages: expect.any(Array),
      max_tokens: 8192,
      reasoning_effort: 'low',
      top_k: 5,
      provider: { only: ['a'], allow_fallbacks: false },
    });
    expect(requests[1].body.reasoning_effort).toBe('high');
  });

  test('fill in only what an agent leaves unset', async () => {
    const { model, requests } = await scripted(() => OK, { params, effort: 'low' });
    await ask(model, asAgent({ top_k: 1, temperature: 1 }));
    expect(requests[0].body).toMatchObject({
      top_k: 1,
      temperature: 1,
      reasoning_effort: 'low',
      provider: { only: ['a'] },
    });
  });

  test.each([
    ['model', /writes that field itself/],
    ['messages.0', /writes that field itself/],
    ['max_tokens', /--max-output/],
    ['top p', /name a field/],
  ])('cannot set %s', (key, message) => {
    expect(() => connect({ dryRun: true, params: { [key]: 1 } })).toThrow(message);
  });
});

describe('headers', () => {
  const headers = {
    'X-Team': 'Team literal-8c1f7e2d',
    'Api-Key': '${GATEWAY_KEY}',
    Referer: 'https://example.com',
  };

  test.each(['openai:small', 'zhipu:glm-4v-plus'])(
    'reach %s, and an error that quotes them is redacted',
    async (name) => {
      vi.stubEnv('ZHIPUAI_API_KEY', ZHIPU_KEY);
      vi.stubEnv('GATEWAY_KEY', 'variable-5b9a3c4e');
      const echo = ({ headers }) =>
        refusal(400, null, `Bad: '${headers['x-team'].split(' ')[1]}' or ${headers['api-key']}`);
      const { model, requests } = await scripted(echo, { models: [name], headers });
      const { message, response } = await failure(ask(model));
      expect(requests[0].headers).toMatchObject({
        'x-team': headers['X-Team'],
        'api-key': 'variable-5b9a3c4e',
      });
      for (const text of [message, response.body.error.message])
        expect(text).toContain("Bad: '[key]' or [key]");
    },
  );

  test("do not damage a reply that shares a header's words", async () => {
    vi.stubEnv('GATEWAY_KEY', 'variable-5b9a3c4e');
    const { model } = await scripted(() => completion('goto("https://example.com") variable-5b9a3c4e'), {
      headers,
    });
    expect((await ask(model)).text).toBe('goto("https://example.com") [key]');
  });

  test.each([
    [{ 'X-A': '${NOT_SET}' }, /needs the variable NOT_SET/],
    [{ 'X-A': 'secret\nX-B: 1' }, /not plain ASCII on one line/],
    [{ 'X-A': '' }, /is empty/],
    [{ 'Bearer secret': '1' }, /a name may hold only/],
    [{ Host: 'secret' }, /Host cannot be set/],
  ])('%j are refused, and no value is quoted', async (headers, message) => {
    const error = await failure(scripted(() => OK, { headers }));
    expect(error).toBeInstanceOf(UsageError);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain('secret');
  });
});
