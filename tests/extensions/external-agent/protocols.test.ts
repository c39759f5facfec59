// Responses and Messages through the proxy, with the vendors' own clients as the agent.
import sharp from 'sharp';
import { describe, expect, test, vi } from 'vitest';
import { warningsOf } from '../../../src/report/analysis/warnings.js';
import { totals } from '../../../src/runner/totals.js';
import { connect, failure, image } from '../../models/set-up.js';
import { syntheticRun } from '../../report/synthetic-run.js';
import { proxyTo, startUpstream, USED } from './upstream.js';

const REAL_KEY = 'sk-real-0123456789';
const base64 = image.data.toString('base64');
const schema = { type: 'object', properties: {} };

/** A conversation in which a tool returned a screenshot, with fields that only the provider knows. */
const BODIES = {
  responses: {
    instructions: 'Be brief.',
    input: [
      { role: 'user', content: 'Buy it.' },
      { type: 'reasoning', id: 'rs_1', summary: [], encrypted_content: 'opaque' },
      { type: 'function_call', call_id: 'a', name: 'look', arguments: '{}' },
      {
        type: 'function_call_output',
        call_id: 'a',
        output: [{ type: 'input_image', image_url: `data:image/jpeg;base64,${base64}` }],
      },
    ],
    tools: [{ type: 'function', name: 'look', parameters: schema }],
    ...{ store: false, reasoning: { effort: 'low' }, max_output_tokens: 500 },
  },
  messages: {
    system: [{ type: 'text', text: 'Be brief.', cache_control: { type: 'ephemeral' } }],
    messages: [
      { role: 'user', content: 'Buy it.' },
      {
        role: 'assistant',
        content: [
          { type: 'thinking', thinking: 'Hmm.', signature: 'opaque' },
          { type: 'tool_use', id: 'a', name: 'look', input: {} },
        ],
      },
      {
        role: 'user',
        content: [
          {
            type: 'tool_result',
            tool_use_id: 'a',
            content: [{ type: 'image', source: { type: 'base64', media_type: 'image/jpeg', data: base64 } }],
          },
        ],
      },
    ],
    tools: [{ name: 'look', input_schema: schema }],
    ...{ context_management: { edits: [{ type: 'clear_thinking_20251015' }] }, max_tokens: 500 },
  },
};
const HELLO = {
  chat: { messages: [{ role: 'user', content: 'Hi' }] },
  responses: { input: 'Hi', max_output_tokens: 50 },
  messages: { messages: [{ role: 'user', content: 'Hi' }], max_tokens: 50 },
};

async function throughProxy(script = {}, options = {}) {
  vi.stubEnv('OPENAI_API_KEY', REAL_KEY);
  const { url, requests } = await startUpstream(script);
  const { model, spent } = connect({ baseUrl: url, ...options });
  const proxy = await proxyTo(model);
  const { openai, anthropic } = proxy;
  const resources = {
    chat: openai.chat.completions,
    responses: openai.responses,
    messages: anthropic.messages,
  };
  const send = (api, body, settings) => resources[api].create({ model: 'costly', ...body }, settings);
  return { ...proxy, requests, spent, model, send };
}

/** A promise, and the function that resolves it. */
function latch() {
  let open;
  return { opened: new Promise((resolve) => (open = resolve)), open };
}

describe.each(['responses', 'messages'])('%s', (api) => {
  test('goes on as it came, under the real key and model, and becomes a step', async () => {
    const { send, requests, steps, spent } = await throughProxy({
      reply: () => ({ name: 'look', input: {} }),
    });
    const headers = { 'anthropic-beta': 'some-feature', 'x-other': 'dropped' };
    const reply = await send(api, BODIES[api], { headers });
    const [{ path, body, headers: received, answer }] = requests;
    expect([path, body]).toEqual([api, { ...BODIES[api], model: 'small' }]);
    expect(reply).toMatchObject(answer);
    expect(received).toMatchObject({ 'anthropic-beta': 'some-feature' });
    expect(JSON.stringify(received)).toContain(REAL_KEY);
    expect(JSON.stringify(received)).not.toMatch(/sk-episode|dropped/);
    expect(steps).toMatchObject([
      {
        prompt: expect.stringMatching(/^\[system\]\nBe brief[^]*Buy it[^]*"look"[^]*\[image\][^]*\[tools\]/),
        image: { width: 1280, type: 'image/jpeg' },
        imageCount: 1,
        result: 'ok',
        reply: { toolCalls: [{ name: 'look' }], usage: { ...USED, estimated: false } },
      },
    ]);
    expect(spent()).toMatchObject({ calls: 1, lost: 0, usage: USED });
  });

  test('streams each event as it comes, and counts the usage in them', async () => {
    const firstSeen = latch();
    const { send, requests, steps, spent } = await throughProxy({ beforeRest: () => firstSeen.opened });
    const events = [];
    for await (const event of await send(api, { ...HELLO[api], stream: true }))
      firstSeen.open(events.push(event));
    expect(events).toEqual(requests[0].answer);
    expect(steps).toMatchObject([{ reply: { text: 'Hi there', usage: USED } }]);
    expect(spent()).toMatchObject({ calls: 1, usage: USED });
  });

  test('a stream that the agent leaves is read to its end, and counted in full', async () => {
    const left = latch();
    const { send, calls, steps, spent, interruptions } = await throughProxy({
      beforeRest: () => left.opened,
    });
    (await send(api, { ...HELLO[api], stream: true })).controller.abort();
    // The agent's own clock runs again once the proxy has seen it leave.
    const { agentMs } = calls;
    await vi.waitFor(() => expect(calls.agentMs).toBeGreaterThan(agentMs));
    left.open();
    await calls.close();
    expect([steps.length, interruptions]).toEqual([1, []]);
    expect(spent()).toMatchObject({ calls: 1, lost: 0, usage: USED });
  });

  test('a stream that the provider cuts is an error for both sides, and is not free', async () => {
    const firstSeen = latch();
    const { send, calls, requests, spent } = await throughProxy({ beforeRest: () => firstSeen.opened });
    const read = async () => {
      for await (const event of await send(api, { ...HELLO[api], stream: true }))
        if (event) firstSeen.open('cut');
    };
    expect((await failure(read())).message).toContain('openai:small');
    expect(await failure(calls.close())).toMatchObject({ kind: 'failed' });
    expect([requests.length, spent().lost]).toEqual([1, 1]);
  });

  test("a refusal reaches the agent in the provider's own words", async () => {
    const body = {
      type: 'error',
      error: { type: 'invalid_request_error', message: 'No such block', code: 'odd' },
    };
    const { send } = await throughProxy({ reply: () => ({ status: 422, body }) });
    const error = await failure(send(api, { ...HELLO[api], stream: true }));
    expect([error.status, error.error.error ?? error.error]).toEqual([422, body.error]);
  });

  test('a call that could pass the budget is not sent', async () => {
    const { send, calls, requests } = await throughProxy({}, { budget: '400tokens' });
    await failure(send(api, BODIES[api]));
    expect(await failure(calls.close())).toMatchObject({ kind: 'budget' });
    expect(requests).toEqual([]);
  });
});

test('a queued call that the agent gives up is never sent, and is no step', async () => {
  const answered = latch();
  const { send, calls, requests, steps, interruptions } = await throughProxy(
    { reply: () => answered.opened },
    { concurrency: 1 },
  );
  const first = send('responses', HELLO.responses).then();
  await vi.waitFor(() => expect(requests).toHaveLength(1));
  const givingUp = new AbortController();
  const second = failure(send('messages', HELLO.messages, { signal: givingUp.signal }));
  await vi.waitFor(() => expect(steps).toHaveLength(2));
  givingUp.abort();
  await vi.waitFor(() => expect(steps).toHaveLength(1));
  answered.open('Hi');
  await Promise.all([first, second]);
  for (let left = 2; left > 0; left--) await send('responses', HELLO.responses);
  await calls.close();
  expect([requests.map(({ path }) => path), interruptions]).toEqual([Array(3).fill('responses'), []]);
});

describe('what the provider holds or runs', () => {
  const inMessage = (block) => ({ messages: [{ role: 'user', content: [block] }] });

  test.each([
    ['responses', { background: true }, '"background"'],
    ['responses', { conversation: 'conv_1' }, '"conversation"'],
    ['responses', { prompt: { id: 'pmpt_1' } }, '"prompt"'],
    ['responses', { previous_response_id: 'resp_other' }, 'resp_other'],
    ['responses', { input: [{ type: 'item_reference', id: 'msg_other' }] }, 'msg_other'],
    ['responses', { input: [{ id: 'msg_other' }] }, 'msg_other'],
    ['responses', { input: [{ role: 'user', content: [{ type: 'input_file', file_id: 'f' }] }] }, 'a file'],
    ['responses', { tools: [{ type: 'web_search' }] }, '"web_search"'],
    ['responses', { tools: [{ type: 'shell', environment: { type: 'container_auto' } }] }, '"shell"'],
    ['responses', { tools: [{ type: 'invented_next_year' }] }, '"invented_next_year"'],
    ['responses', { context_management: [{ type: 'compaction' }] }, 'compaction'],
    ['responses', { service_tier: 'priority' }, '"priority"'],
    ['messages', { tools: [{ type: 'code_execution_20260521', name: 'run' }] }, '"code_execution_20260521"'],
    ['messages', { mcp_servers: [{ name: 'shop' }] }, '"mcp_servers"'],
    ['messages', { context_management: { edits: [{ type: 'compact_20260112' }] } }, 'compaction'],
    [
      'messages',
      inMessage({ type: 'document', source: { type: 'url', url: 'https://example.com/a' } }),
      'a file',
    ],
    ['chat', { web_search_options: {} }, '"web_search_options"'],
    ['chat', { models: ['dearer'] }, '"models"'],
  ])('is refused by name: %s %j', async (api, fields, name) => {
    const { send, calls, requests, steps } = await throughProxy();
    const error = await failure(send(api, { ...HELLO[api], ...fields }));
    expect([error.status, error.message.replaceAll('\\"', '"')]).toEqual([
      400,
      expect.stringContaining(name),
    ]);
    expect([requests, steps]).toEqual([[], []]);
    expect((await failure(calls.close())).message).toContain('does not forward');
  });

  test('tools that the agent runs itself go through', async () => {
    const { send, requests } = await throughProxy();
    await send('responses', {
      ...HELLO.responses,
      tools: [{ type: 'computer' }, { type: 'shell' }],
      background: false,
    });
    await send('messages', {
      ...HELLO.messages,
      tools: [{ type: 'browser_toolset_20260801' }],
      mcp_servers: [],
    });
    expect(requests).toHaveLength(2);
  });

  test.each([false, true])("this episode's own replies may be referred to (stream: %s)", async (stream) => {
    const { send, requests } = await throughProxy();
    const first = await send('responses', { ...HELLO.responses, stream });
    if (stream) for await (const { type } of first) if (type === 'response.completed') break;
    await send('responses', { ...HELLO.responses, previous_response_id: 'resp_n0' });
    await send('responses', { input: [{ type: 'item_reference', id: 'item_n0' }] });
    expect(requests[1].body.previous_response_id).toBe('resp_n0');
    expect(requests).toHaveLength(3);
  });

  test('a budget reserves for the history behind previous_response_id', async () => {
    const { send, calls, requests } = await throughProxy({}, { budget: '7k' });
    // As long as the provider says it is, so that the reserve for a short request stays small.
    await send('responses', { ...HELLO.responses, input: 'word '.repeat(USED.input) });
    await failure(send('responses', { ...HELLO.responses, previous_response_id: 'resp_n0' }));
    expect(requests).toHaveLength(1);
    await send('responses', HELLO.responses);
    expect(await failure(calls.close())).toMatchObject({ kind: 'budget' });
  });
});

test('an image that is sent as text is noticed in the step and the report, and an icon in markup is not', async () => {
  const { send, steps, model } = await throughProxy();
  const icon = await sharp(image.data).resize(16).png().toBuffer();
  for (const data of [icon.toString('base64'), base64])
    await send('chat', { messages: [{ role: 'tool', content: JSON.stringify([{ type: 'media', data }]) }] });
  expect(steps.map(({ result }) => result)).toEqual(['ok', expect.stringContaining('base64 text')]);
  const warningsAfter = (some) => {
    const { imageAsText } = totals(some, model);
    return warningsOf(syntheticRun({ tasks: 1, edit: () => ({ imageAsText }) }), [], null).join();
  };
  expect(warningsAfter(steps)).toContain('sent an image as base64 text');
  expect(warningsAfter(steps.slice(0, 1))).not.toContain('base64');
});

test('the report warns that an agent may go round the pages, except on the sealed built-in tasks', () => {
  const warningsOn = (suite, routes) =>
    warningsOf(syntheticRun({ tasks: 1, routes, info: { source: { suite } } }), [], null).join();
  expect(warningsOn('webarena-infinity', ['text', 'agent'])).toContain("an agent's scripts");
  expect([warningsOn('builtin', ['agent']), warningsOn('miniwob', ['text'])]).toEqual(['', '']);
});
