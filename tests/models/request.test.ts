import { expect, test, vi } from 'vitest';
import { mockModel } from '../../src/models/mock-model.js';
import { call, connect, image, serve, setUp, ZHIPU_KEY } from './set-up.js';

test('Zhipu gets a bearer key, one user turn, bare base64 and greedy sampling', async () => {
  const { server, model } = await setUp({ dialect: 'zhipu', key: ZHIPU_KEY });
  expect(await model.complete(call({ image }))).toMatchObject({ text: 'OK', answeredBy: 'glm-4v-plus-0101' });
  const content = [
    { type: 'image_url', image_url: { url: image.data.toString('base64') } },
    { type: 'text', text: 'Reply with one action.\n\n[1] button "Go"' },
  ];
  expect(server.requests[0].body).toEqual({
    model: 'glm-4v-plus',
    do_sample: false,
    temperature: 0.01,
    max_tokens: 1024,
    messages: [{ role: 'user', content }],
  });
});

test.each([
  ['openai:Qwen/Qwen3-VL-2B:Q4_K_M', 'OPENAI_API_KEY'],
  ['dashscope:qwen-vl-max', 'DASHSCOPE_API_KEY'],
  ['anthropic:claude-sonnet-4-5', 'ANTHROPIC_API_KEY'],
  ['gemini:gemini-2.5-flash', 'GEMINI_API_KEY'],
  ['openrouter:qwen/qwen3-vl-8b:free', 'OPENROUTER_API_KEY'],
  ['ollama:qwen2.5vl:3b', 'ROUTEBENCH_API_KEY'],
])('%s is asked by its whole name, with %s', async (name, variable) => {
  vi.stubEnv(variable, 'made-up-key-1234');
  const provider = { key: 'made-up-key-1234', models: [name.slice(name.indexOf(':') + 1)] };
  const { server, model } = await setUp(provider, { models: [name] });
  await model.complete(call({ image }));
  expect(model.name).toBe(name);
  expect(server.requests[0].image).toEqual(image.data);
  expect(server.requests[0].body.temperature).toBe(0);
  expect(server.requests[0].body.messages[0]).toEqual({ role: 'system', content: 'Reply with one action.' });
});

test('tools, earlier calls and their results go in the chat form', async () => {
  const { server, model } = await setUp();
  const said = (text) => [{ type: 'text', text }];
  const tool = { name: 'click', parameters: { type: 'object' } };
  const messages = [
    { role: 'user', content: said('Buy it.') },
    { role: 'assistant', content: [], toolCalls: [{ id: 'c1', name: 'click', arguments: '{"id":3}' }] },
    { role: 'tool', content: said('ok'), toolCallId: 'c1' },
  ];
  await model.complete(call({}, { request: { messages, tools: [tool] } }));
  const sentCall = { id: 'c1', type: 'function', function: { name: 'click', arguments: '{"id":3}' } };
  expect(server.requests[0].body).toMatchObject({
    messages: [
      { role: 'user', content: 'Buy it.' },
      { role: 'assistant', tool_calls: [sentCall] },
      { role: 'tool', content: 'ok', tool_call_id: 'c1' },
    ],
    tools: [{ type: 'function', function: tool }],
  });
});

test('a field that the server rejects is dropped or renamed once, for every later call', async () => {
  const { server, model } = await setUp({}, { models: ['openai:o9-future'] });
  await Promise.all([model.complete(call()), model.complete(call())]);
  const before = server.requests.length;
  await model.complete(call());
  expect(server.requests).toHaveLength(before + 1);
  expect(Object.keys(server.requests[before].body).sort()).toEqual([
    'max_completion_tokens',
    'messages',
    'model',
  ]);
});

test.each(['/', '/chat/completions', '/chat/completions/'])('a base URL may end in %s', async (ending) => {
  const server = await serve();
  expect((await connect({ baseUrl: server.url + ending }).model.complete(call())).text).toBe('OK');
});

test('the text model takes the steps with no image, for every model', async () => {
  const { server, models } = await setUp({}, { models: ['openai:a', 'openai:b'], textModel: 'openai:cheap' });
  for (const model of models) for (const prompt of [{}, { image }]) await model.complete(call(prompt));
  expect(models.map(({ name }) => name)).toEqual(['openai:a', 'openai:b']);
  expect(server.requests.map(({ body }) => body.model)).toEqual(['cheap', 'a', 'cheap', 'b']);
});

test('the mock is asked by task with no key or proxy, and its usage is an estimate with no cost', async () => {
  const [server, proxy] = [await serve(), await serve()];
  vi.stubEnv('HTTP_PROXY', `http://127.0.0.1:${proxy.port}`);
  vi.stubEnv('OPENAI_API_KEY', 'sk-made-up-key');
  const model = mockModel(server.url);
  const reply = await model.complete(call({ image }));
  expect(reply).toMatchObject({ text: 'OK', answeredBy: 'mock', cost: null, usage: { estimated: true } });
  expect(reply.usage.input).toBe(model.estimate(server.requests[0].text) + 46 * 29);
  expect(server.requests[0].body.model).toBe('search');
  expect(server.requests[0].headers.authorization).toBeUndefined();
});

test('the loopback provider passes a Zhipu request on to a compatible server', async () => {
  const behind = await serve({ models: ['search'], reply: (request) => `saw ${request.image?.length}` });
  const { model } = await setUp({
    dialect: 'zhipu',
    forward: { baseUrl: behind.url, model: () => 'search' },
  });
  expect((await model.complete(call({ image }))).text).toBe(`saw ${image.data.length}`);
});
