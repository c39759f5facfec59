// What is written and read on each protocol. The bodies here follow the types in OpenAI's and Anthropic's SDKs.
import { writeFileSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { readEnvironment } from '../../src/base/environment.js';
import { EventStream } from '../../src/models/client/event-stream.js';
import { resolveEndpoint } from '../../src/models/providers/endpoint.js';
import { requestBody } from '../../src/models/providers/request-body.js';
import { singleTurn } from '../../src/models/request.js';
import { pricerFor } from '../../src/models/spending/prices.js';
import { completion, refusal } from './provider-server.js';
import { call, connect, failure, image, scripted } from './set-up.js';

const said = (role, text, rest = {}) => ({ role, content: text ? [{ type: 'text', text }] : [], ...rest });
const ask = (model, request) => model.complete(call({}, { request }));
const click = { name: 'click', parameters: { type: 'object' } };
const base64 = image.data.toString('base64');

const OUTPUT = [
  { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'sealed' },
  {
    type: 'message',
    role: 'assistant',
    phase: 'commentary',
    content: [{ type: 'output_text', text: 'Going.' }],
  },
  { type: 'function_call', id: 'fc_1', call_id: 'c1', name: 'click', arguments: '{"id":3}' },
];
const response = (rest = {}) => ({
  model: 'small-1',
  status: 'completed',
  error: null,
  incomplete_details: null,
  output: OUTPUT,
  usage: {
    input_tokens: 1000,
    input_tokens_details: { cached_tokens: 600, cache_write_tokens: 300 },
    output_tokens: 50,
    output_tokens_details: { reasoning_tokens: 30 },
    total_tokens: 1050,
  },
  ...rest,
});
const CONTENT = [
  { type: 'thinking', thinking: 'Three.', signature: 'sealed' },
  { type: 'text', text: 'Going.' },
  { type: 'tool_use', id: 'c1', name: 'click', input: { id: 3 } },
];
const message = (rest = {}) => ({
  model: 'small-1',
  content: CONTENT,
  stop_reason: 'tool_use',
  usage: {
    input_tokens: 100,
    cache_read_input_tokens: 600,
    cache_creation_input_tokens: 300,
    output_tokens: 50,
    output_tokens_details: { thinking_tokens: 30 },
  },
  ...rest,
});
const chat = completion('Going.', {
  model: 'small-1',
  finish: 'tool_calls',
  message: {
    reasoning_details: [{ data: 'sealed' }],
    tool_calls: [
      { id: 'c1', function: { name: 'click', arguments: '{"id":3}' }, extra_content: { google: 'signed' } },
    ],
  },
  usage: {
    prompt_tokens: 1000,
    prompt_tokens_details: { cached_tokens: 600, cache_write_tokens: 300 },
    completion_tokens: 50,
    completion_tokens_details: { reasoning_tokens: 30 },
  },
}).body;
const BODIES = { chat, responses: response(), messages: message() };
const REPLY = {
  text: 'Going.',
  toolCalls: [{ id: 'c1', name: 'click', arguments: '{"id":3}' }],
  answeredBy: 'small-1',
  cutOff: false,
  usage: { input: 1000, cached: 600, cacheWrites: 300, output: 50, reasoning: 30, estimated: false },
};

/** The second request of a conversation, whose first reply called a tool. */
async function secondRequest(api, change = (turn) => turn) {
  const { model, requests } = await scripted(() => ({ body: BODIES[api] }), { api });
  const messages = [said('system', 'Act.', { cacheMark: true }), said('user', 'Buy it.')];
  const { text, toolCalls, reasoning } = await ask(model, { messages });
  messages.push(
    change(said('assistant', text, { toolCalls, reasoning })),
    said('tool', 'ok', { toolCallId: 'c1' }),
    {
      role: 'user',
      content: [
        { type: 'image', image },
        { type: 'text', text: 'Now?' },
      ],
      cacheMark: true,
    },
  );
  await ask(model, { messages, tools: [click], toolChoice: 'required' });
  return requests[1];
}

test('a conversation is written in the Responses form', async () => {
  const { path, body } = await secondRequest('responses');
  const text = (text) => ({ type: 'input_text', text });
  const picture = { type: 'input_image', image_url: `data:image/jpeg;base64,${base64}`, detail: 'auto' };
  expect(path).toBe('/v1/responses');
  expect(body).toEqual({
    model: 'small',
    max_output_tokens: 8192,
    temperature: 0,
    store: false,
    input: [
      { type: 'message', role: 'system', content: [text('Act.')] },
      { type: 'message', role: 'user', content: [text('Buy it.')] },
      ...OUTPUT,
      { type: 'function_call_output', call_id: 'c1', output: 'ok' },
      { type: 'message', role: 'user', content: [picture, text('Now?')] },
    ],
    tools: [{ type: 'function', ...click, strict: false }],
    tool_choice: 'required',
  });
});

test('a conversation is written in the Messages form', async () => {
  const { path, headers, body } = await secondRequest('messages');
  const cache_control = { type: 'ephemeral' };
  expect([path, headers['anthropic-version']]).toEqual(['/v1/messages', expect.stringMatching(/^20\d\d-/)]);
  expect(body).toEqual({
    model: 'small',
    max_tokens: 8192,
    temperature: 0,
    system: [{ type: 'text', text: 'Act.', cache_control }],
    messages: [
      { role: 'user', content: [{ type: 'text', text: 'Buy it.' }] },
      { role: 'assistant', content: CONTENT },
      {
        role: 'user',
        content: [
          { type: 'tool_result', tool_use_id: 'c1', content: 'ok' },
          { type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data: base64 } },
          { type: 'text', text: 'Now?', cache_control },
        ],
      },
    ],
    tools: [{ name: 'click', input_schema: click.parameters }],
    tool_choice: { type: 'any' },
  });
});

test('on chat completions, reasoning goes back on the message and on its call', async () => {
  expect((await secondRequest('chat')).body.messages[2]).toMatchObject({
    reasoning_details: [{ data: 'sealed' }],
    tool_calls: [{ id: 'c1', extra_content: { google: 'signed' } }],
  });
});

describe.each(['chat', 'responses', 'messages'] as const)('on %s', (api) => {
  const body = BODIES[api];

  test('text, calls and usage are read alike, and cache reads and writes have their own prices', async () => {
    const price = { currency: 'USD', input: 1000, cached: 100, cacheWrite: 2000, output: 10_000 };
    writeFileSync('prices.json', JSON.stringify({ 'openai:small': price }));
    const { model } = await scripted(() => ({ body: { ...body, provider: 'Hostco' } }), {
      api,
      prices: 'prices.json',
    });
    expect(await model.complete(call())).toMatchObject({ ...REPLY, host: 'Hostco', cost: { amount: 1.26 } });
  });

  test("one model's reasoning is not sent to another, and the call still is", async () => {
    const fromAnother = (turn) => ({ ...turn, reasoning: { ...turn.reasoning, model: 'openai:other' } });
    const sent = JSON.stringify((await secondRequest(api, fromAnother)).body);
    expect(sent).not.toMatch(/sealed|signed/);
    expect(sent.match(/"c1"/g)).toHaveLength(2);
  });

  test('a failure is tried ten times, so the SDK adds no tries of its own', async () => {
    const { model, requests } = await scripted(() => refusal(500, null, 'Oops'), { api });
    await expect(model.complete(call())).rejects.toThrow('HTTP 500: Oops');
    expect(requests).toHaveLength(10);
  });

  test("nothing in the SDKs' own variables reaches the server", async () => {
    for (const name of [
      'API_KEY',
      'AUTH_TOKEN',
      'ORG_ID',
      'PROJECT_ID',
      'ADMIN_KEY',
      'WORKSPACE_ID',
      'PROFILE',
      'BASE_URL',
    ])
      for (const vendor of ['OPENAI', 'ANTHROPIC']) vi.stubEnv(`${vendor}_${name}`, 'private');
    for (const vendor of ['OPENAI', 'ANTHROPIC'])
      vi.stubEnv(`${vendor}_CUSTOM_HEADERS`, 'X-Api-Key: private\nAuthorization: private');
    const { model, requests } = await scripted(() => ({ body }), { api, models: ['ollama:small'] });
    await model.complete(call());
    expect(JSON.stringify(requests)).not.toMatch(/private|authorization|x-api-key/);
  });

  test('a request goes through the proxy, with the key', async () => {
    const proxy = await scripted(() => ({ body }));
    await proxy.model.complete(call()).catch(() => {});
    vi.stubEnv('HTTP_PROXY', `http://${proxy.requests[0].headers.host}`);
    vi.stubEnv('ROUTEBENCH_API_KEY', 'made-up-key');
    await connect({ api, baseUrl: 'http://models.invalid/v1' }).model.complete(call());
    expect(proxy.requests.at(-1)).toMatchObject({
      path: expect.stringMatching(/^http:\/\/models\.invalid\/v1\//),
      headers: { authorization: 'Bearer made-up-key' },
    });
  });

  test('a reply over the size limit is refused, and a redirect is not followed', async () => {
    const answers = [
      { body: ' '.repeat(17 * 2 ** 20) },
      { status: 307, headers: { location: '/v2' }, body: '' },
    ];
    const { model, requests } = await scripted(({ index }) => answers[index], { api });
    await expect(model.complete(call())).rejects.toThrow('too large to read');
    await expect(model.complete(call())).rejects.toThrow('is not served at that address');
    expect(requests).toHaveLength(2);
  });
});

test.each([
  ['responses', response({ status: 'incomplete', incomplete_details: { reason: 'max_output_tokens' } }), 60],
  ['responses', response(), 50],
  ['messages', message({ stop_reason: 'max_tokens' }), 50],
])('a reply on %s that stopped at the limit is marked', async (api, body, maxOutput) => {
  const { model } = await scripted(() => ({ body }), { api, maxOutput });
  expect((await model.complete(call())).cutOff).toBe(true);
});

const anthropicError = (status, type, message) => ({
  status,
  body: { type: 'error', error: { type, message } },
});

test.each([
  [
    'responses',
    'filtered',
    { body: response({ status: 'incomplete', incomplete_details: { reason: 'content_filter' } }) },
  ],
  [
    'responses',
    'too-long',
    { body: response({ status: 'failed', error: { code: 'context_length_exceeded', message: 'No' } }) },
  ],
  ['responses', 'server', { body: response({ status: 'in_progress' }) }],
  ['responses', 'garbled', { body: chat }],
  ['messages', 'filtered', { body: message({ stop_reason: 'refusal' }) }],
  [
    'messages',
    'too-long',
    anthropicError(400, 'invalid_request_error', 'prompt is too long: 210000 tokens > 200000 maximum'),
  ],
  ['messages', 'key', anthropicError(401, 'authentication_error', 'Invalid bearer token')],
  [
    'messages',
    'balance',
    anthropicError(400, 'invalid_request_error', 'You have reached your specified API usage limits.'),
  ],
  ['messages', 'limited', anthropicError(529, 'overloaded_error', 'Overloaded')],
  ['messages', 'garbled', { body: chat }],
])('a failure on %s is sorted as %s', async (api, reason, raw) => {
  const { model } = await scripted(() => raw, { api });
  expect(await failure(model.complete(call()))).toMatchObject({ reason });
});

describe("at a vendor's own address, which these tests never call", () => {
  const endpointOf = (name, url?) => resolveEndpoint(name, url, readEnvironment());
  const bodyFor = (name, request) =>
    JSON.parse(JSON.stringify(requestBody(endpointOf(name), request, { limitField: 'limit', dropped: [] })));
  const single = singleTurn('Act.', 'Go.');
  const marked = { messages: [said('user', 'Go.', { cacheMark: true })] };

  test.each([
    ['openai:gpt-6-luna', undefined, 'responses'],
    ['openai:gpt-6-luna', 'https://eu.api.openai.com/v1', 'responses'],
    ['openai:gpt-6-luna', 'http://127.0.0.1:8080/v1', 'chat'],
    ['anthropic:claude-sonnet-5-5', undefined, 'messages'],
    ['anthropic:claude-sonnet-5-5', 'https://gateway.example/v1', 'chat'],
    ['openrouter:anthropic/claude-sonnet-5.5', undefined, 'chat'],
    ['zhipu:glm-4v-plus', undefined, 'chat'],
  ])('%s at %s speaks %s', (name, url, api) => {
    expect(endpointOf(name, url).api).toBe(api);
  });

  test('a run that began on chat completions stays on them', () => {
    const earlier = { 'openai:small': { server: '', price: '' } };
    const apis = [{}, { earlier }].map((options) => connect({ dryRun: true, ...options }).model.api);
    expect(apis).toEqual(['responses', 'chat']);
  });

  test('OpenAI is told to write no cache for a prompt that will not come again', () => {
    expect(bodyFor('openai:gpt-6-luna', single).prompt_cache_options).toEqual({ mode: 'explicit' });
    expect(bodyFor('openai:gpt-6-luna', marked)).not.toHaveProperty('prompt_cache_options');
  });

  test('on OpenRouter, only Claude is sent cache marks', () => {
    const contents = ['anthropic/claude-sonnet-5.5', 'qwen/qwen3.7-plus'].map(
      (name) => bodyFor(`openrouter:${name}`, marked).messages[0].content,
    );
    expect(contents).toEqual([[{ type: 'text', text: 'Go.', cache_control: { type: 'ephemeral' } }], 'Go.']);
  });

  test.each(['anthropic:claude-haiku-4-5', 'openrouter:anthropic/claude-opus-5.5', 'gemini:gemini-3-pro'])(
    '%s is sent no temperature',
    (name) => {
      expect(bodyFor(name, single)).not.toHaveProperty('temperature');
    },
  );

  test.each([
    ['openai:gpt-6-luna', 'low', { reasoning: { effort: 'low' } }],
    [
      'anthropic:claude-sonnet-5-5',
      'low',
      { thinking: { type: 'adaptive' }, output_config: { effort: 'low' } },
    ],
    ['anthropic:claude-sonnet-5', 'none', { thinking: { type: 'disabled' } }],
    ['zhipu:glm-5.3-flash', 'low', { thinking: { type: 'enabled' }, reasoning_effort: 'low' }],
    ['zhipu:glm-4.6v', 'none', { thinking: { type: 'disabled' } }],
    ['dashscope:qwen3.7-plus', 'none', { enable_thinking: false }],
    ['openrouter:qwen/qwen3.7-plus', 'high', { reasoning: { effort: 'high' } }],
    ['gemini:gemini-3-pro', 'high', { reasoning_effort: 'high' }],
  ])('%s is asked for effort %s in its own form', (name, effort, fields) => {
    expect(bodyFor(name, { ...single, effort })).toEqual({ ...bodyFor(name, single), ...fields });
  });

  test("a regional address gets the vendor's key, and OpenAI's costs a tenth more", () => {
    vi.stubEnv('DASHSCOPE_API_KEY', 'made-up-key');
    expect(endpointOf('dashscope:a', 'https://dashscope-us.aliyuncs.com/compatible-mode/v1').key.value).toBe(
      'made-up-key',
    );
    const [usual, regional] = [undefined, 'https://eu.api.openai.com/v1'].map(
      (url) => pricerFor(endpointOf('openai:gpt-6-luna', url), {})(REPLY.usage).amount,
    );
    expect(regional / usual).toBeCloseTo(1.1);
  });

  test("Claude's cache writes cost more when they are kept for an hour", () => {
    const price = pricerFor(endpointOf('anthropic:claude-sonnet-5-5'), {});
    const usage = { ...REPLY.usage, input: 1000, cached: 0, cacheWrites: 1000, output: 0 };
    expect(price(usage, 1000).amount / price(usage).amount).toBeCloseTo(2 / 1.25);
  });
});

const asEvent = (data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;
const delta = (index, delta) => ({ type: 'content_block_delta', index, delta });
const STREAMS = {
  responses: [
    { type: 'response.created', response: response({ status: 'in_progress', output: [], usage: null }) },
    { type: 'response.output_text.delta', delta: 'Going.' },
    { type: 'response.completed', response: response() },
  ],
  messages: [
    {
      type: 'message_start',
      message: message({ content: [], stop_reason: null, usage: { ...message().usage, output_tokens: 1 } }),
    },
    { type: 'content_block_start', index: 0, content_block: { type: 'text', text: '' } },
    ...['Go', 'ing.'].map((text) => delta(0, { type: 'text_delta', text })),
    { type: 'content_block_start', index: 1, content_block: { ...CONTENT[2], input: {} } },
    ...['{"id"', ':3}'].map((partial_json) => delta(1, { type: 'input_json_delta', partial_json })),
    {
      type: 'message_delta',
      delta: { stop_reason: 'tool_use' },
      usage: { input_tokens: null, output_tokens: 50 },
    },
    { type: 'message_stop' },
  ],
};

describe.each(['responses', 'messages'] as const)("an agent's stream on %s", (api) => {
  const [first, ...rest] = STREAMS[api].map(asEvent);
  const overloaded = asEvent({ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } });

  async function stream(write) {
    const events = [];
    const open = (response) => response.writeHead(200, { 'content-type': 'text/event-stream' });
    const connection = await scripted((request, response) => void write(open(response), request, events));
    const original = {
      api,
      body: { stream: true },
      headers: { 'anthropic-beta': 'x' },
      onEvent: (text) => events.push(text),
    };
    const result = await ask(connection.model, { messages: [], original }).catch((error) => error);
    return { ...connection, events, result };
  }

  test('is passed on unchanged as it comes, and is billed', async () => {
    const { events, result, spent, requests } = await stream(async (response, _, events) => {
      response.write(first);
      await vi.waitUntil(() => events.length > 0, 30_000);
      response.end(rest.join(''));
    });
    expect(events).toEqual([first, ...rest]);
    expect(result).toMatchObject(REPLY);
    expect(spent()).toMatchObject({ calls: 1, lost: 0, usage: REPLY.usage });
    expect(requests[0]).toMatchObject({ path: `/v1/${api}`, headers: { 'anthropic-beta': 'x' } });
  });

  test('is tried again if it opens with an error', async () => {
    const { events } = await stream((response, { index }) =>
      response.end(index === 0 ? overloaded : first + rest.join('')),
    );
    expect(events).toEqual([first, ...rest]);
  });

  test.each([
    ['an error', overloaded],
    ['an early end', ''],
  ])('is not repeated after %s part-way, and counts as a lost call', async (_name, ending) => {
    const { result, requests, spent } = await stream((response) => response.end(first + ending));
    expect(result).toMatchObject({ kind: 'failed' });
    expect([requests.length, spent().lost]).toEqual([1, 1]);
  });
});

test('a stream gives the same events wherever its chunks end', () => {
  const text =
    ': ping\r\n\r\nevent: a\r\ndata: {"type":"a",\r\ndata: "text":"one\u2028two"}\r\n\r\ndata: [DONE]\n\n';
  for (let at = 0; at <= text.length; at++) {
    const passed = [];
    const stream = new EventStream((event) => passed.push(event));
    for (const chunk of [text.slice(0, at), text.slice(at)]) stream.add(chunk);
    expect([stream.events, passed.length]).toEqual([[{ type: 'a', text: 'one\u2028two' }], 3]);
  }
});
