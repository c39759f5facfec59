import sharp from 'sharp';
import { expect, test, vi } from 'vitest';
import { completion, refusal } from '../../models/provider-server.js';
import { failure, image, setUp, ZHIPU_KEY } from '../../models/set-up.js';
import { proxyTo } from './upstream.js';

const HELLO = { model: 'any', messages: [{ role: 'user', content: 'Hello' }] };
const usage = { prompt_tokens: 900, completion_tokens: 12, total_tokens: 912 };
const tools = [{ type: 'function', function: { name: 'click', parameters: { type: 'object' } } }];
const toolCall = { id: 'a', type: 'function', function: { name: 'click', arguments: '{"id":3}' } };
const callsATool = () =>
  completion(null, { finish: 'tool_calls', message: { tool_calls: [toolCall] }, usage });
const picture = (data, type) => ({
  type: 'image_url',
  image_url: { url: `data:image/${type};base64,${data.toString('base64')}`, detail: 'high' },
});

/** OpenAI's own client, talking through the proxy to a chat server on loopback. */
async function throughProxy(provider = {}, options = {}) {
  const { server, model, spent } = await setUp(provider, options);
  const proxy = await proxyTo(model);
  return { server, spent, ...proxy, client: proxy.openai, chat: proxy.openai.chat.completions };
}

test('a request goes on as it came, under the real key and model, and becomes a step', async () => {
  vi.stubEnv('OPENAI_API_KEY', 'sk-real-0123456789');
  const { server, chat, steps, spent } = await throughProxy({ key: 'sk-real-0123456789', reply: callsATool });
  const webp = await sharp(image.data).resize(200).webp().toBuffer();
  const request = {
    messages: [
      { role: 'system', content: 'Be brief.' },
      { role: 'user', content: [{ type: 'text', text: 'Buy it.' }, picture(webp, 'webp')] },
      { role: 'assistant', content: '', tool_calls: [toolCall] },
      { role: 'tool', tool_call_id: 'a', content: 'Clicked.' },
      { role: 'user', content: [picture(image.data, 'jpeg')] },
    ],
    ...{ tools, tool_choice: 'auto', response_format: { type: 'json_object' }, temperature: 0.7, seed: 1 },
  };
  expect(await chat.create({ ...request, model: 'costly' })).toEqual(callsATool().body);
  expect(server.requests[0].body).toEqual({ ...request, model: 'small' });
  expect(steps).toMatchObject([
    {
      prompt: expect.stringMatching(/Be brief[^]*Buy it[^]*Clicked[^]*\[tools\]/),
      image: { width: 1280, type: 'image/jpeg' },
      earlierImages: [{ width: 200, type: 'image/webp' }],
      imageCount: 2,
      reply: {
        text: '',
        toolCalls: [{ id: 'a', name: 'click', arguments: '{"id":3}' }],
        usage: { input: 900, output: 12, estimated: false },
      },
    },
  ]);
  expect(spent()).toMatchObject({ calls: 1, usage: { input: 900, output: 12 } });
});

test('a streaming client gets the reply, its tool calls and its usage', async () => {
  const { chat } = await throughProxy({ reply: ({ body }) => (body.tools ? callsATool() : 'Hi there') });
  const stream = (more) => chat.stream({ ...HELLO, ...more }).finalChatCompletion();
  expect(await stream({ tools, stream_options: { include_usage: true } })).toMatchObject({
    choices: [{ finish_reason: 'tool_calls', message: { tool_calls: [toolCall] } }],
    usage,
  });
  expect((await stream()).choices[0].message.content).toBe('Hi there');
});

test("a request is put in Zhipu's dialect, and an echoed key is hidden", async () => {
  const { server, chat } = await throughProxy({ dialect: 'zhipu', reply: () => `Key: ${ZHIPU_KEY}` });
  const messages = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: [picture(image.data, 'jpeg'), { type: 'text', text: 'What is it?' }] },
  ];
  expect((await chat.create({ messages })).choices[0].message.content).toBe('Key: [key]');
  expect(server.requests[0]).toMatchObject({ text: 'Be brief.\n\nWhat is it?', image: image.data });
});

test('a request with no image goes to the text model', async () => {
  const { server, chat } = await throughProxy({}, { textModel: 'openai:cheap' });
  await chat.create(HELLO);
  await chat.create({
    messages: [{ role: 'user', content: [picture(image.data, 'jpeg'), { type: 'text', text: 'Hi' }] }],
  });
  expect(server.requests.map(({ body }) => body.model)).toEqual(['cheap', 'small']);
});

test('a passing fault is retried out of sight', async () => {
  const { chat, steps, calls } = await throughProxy({
    fault: ({ index }) => (index < 2 ? 'overloaded' : undefined),
  });
  await chat.create(HELLO);
  await calls.close();
  expect(steps).toMatchObject([{ result: 'ok' }]);
});

test('a rejection goes back to the agent, and is an error only if no reply follows it', async () => {
  const fault = ({ body }) => (body.tools ? refusal(400, null, 'No tools here') : undefined);
  for (const mends of [true, false]) {
    const { chat, calls, interruptions } = await throughProxy({ fault });
    expect(await failure(chat.create({ ...HELLO, tools }))).toMatchObject({
      status: 400,
      message: expect.stringContaining('No tools'),
    });
    if (mends) await chat.create(HELLO);
    expect(await calls.close().catch(({ kind }) => kind)).toBe(mends ? undefined : 'failed');
    expect(interruptions).toEqual([]);
  }
});

test('calls past the step limit are refused, those made at once too', async () => {
  const { server, chat, interruptions } = await throughProxy();
  await Promise.allSettled(Array.from({ length: 4 }, () => chat.create(HELLO)));
  expect(server.requests).toHaveLength(3);
  expect(interruptions).toMatchObject([{ reason: 'step-limit' }]);
});

test('a budget limits the output, and refuses a call that could pass it', async () => {
  const { server, chat, calls } = await throughProxy({}, { budget: '6k' });
  await chat.create(HELLO);
  await chat.create({ ...HELLO, max_completion_tokens: 50 });
  await failure(chat.create({ ...HELLO, n: 2 }));
  expect(server.requests.map(({ body }) => body.max_tokens)).toEqual([4096, 50]);
  expect(await failure(calls.close())).toMatchObject({ kind: 'budget' });
});

test.each([
  ['openai:gpt-5', 'openai', { max_completion_tokens: 8192 }],
  ['zhipu:glm-4v-plus', 'zhipu', { max_tokens: 1024 }],
])("a budget's output limit is one that %s takes", async (name, dialect, limit) => {
  const { server, chat } = await throughProxy({ dialect }, { models: [name], budget: '50k' });
  await chat.create(HELLO);
  expect(server.requests.at(-1).body).toMatchObject(limit);
});

test('a wrong key, path or body reaches no model and costs no step', async () => {
  const { server, client, chat, steps } = await throughProxy();
  const stranger = client.withOptions({ apiKey: 'sk-episode-other' });
  expect((await failure(stranger.chat.completions.create(HELLO))).status).toBe(401);
  expect((await failure(client.embeddings.create({ input: 'Hi' }))).message).toContain(
    '/v1/chat/completions',
  );
  expect((await failure(chat.create({ messages: 'Hi' }))).status).toBe(400);
  expect([server.requests, steps]).toEqual([[], []]);
});
