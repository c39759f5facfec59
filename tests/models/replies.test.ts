import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseFirst } from '../../scripts/reply-properties.js';
import { replyText } from '../../src/records/trace.js';
import { selectRoutes } from '../../src/routes/index.js';
import { countTokens } from '../../src/models/providers/tokens.js';
import { completion } from './provider-server.js';
import { call, image, setUp } from './set-up.js';

async function replyTo(raw, prompt = {}) {
  const { model } = await setUp({ reply: () => raw });
  return model.complete(call(prompt));
}
const counts = (prompt_tokens, completion_tokens, rest = {}) => ({
  prompt_tokens,
  completion_tokens,
  ...rest,
});
const cachedIn = (cached_tokens) => ({ prompt_tokens_details: { cached_tokens } });
const reasoned = (reasoning_tokens) => ({ completion_tokens_details: { reasoning_tokens } });

test.each([
  [
    'nested details',
    counts(100, 50, { total_tokens: 150, ...cachedIn(60), ...reasoned(30) }),
    [100, 50, 60, 30],
  ],
  [
    'null details',
    counts(100, 50, { prompt_tokens_details: null, completion_tokens_details: null }),
    [100, 50, 0, 0],
  ],
  ['thinking only in the total', counts(100, 10, { total_tokens: 400 }), [100, 300, 0, 290]],
  ['reasoning beside the output', counts(100, 10, { total_tokens: 115, ...reasoned(5) }), [100, 15, 0, 5]],
  ['reasoning beside the output, with no total', counts(100, 10, reasoned(40)), [100, 50, 0, 40]],
  [
    'cached tokens beside the input',
    counts(20, 10, { total_tokens: 110, ...cachedIn(80) }),
    [100, 10, 80, 0],
  ],
  ['cache hits under their own name', counts(100, 10, { prompt_cache_hit_tokens: 64 }), [100, 10, 64, 0]],
])('usage with %s counts each token once', async (_name, usage, [input, output, cached, reasoning]) => {
  const reply = await replyTo(completion('click(1)', { usage }));
  expect(reply.usage).toEqual({ input, output, cached, reasoning, estimated: false });
});

test.each([undefined, null, {}, counts(0, 0), counts(-1, 'many')])(
  'usage of %j is estimated',
  async (usage) => {
    const reply = await replyTo(completion('click(1)', { usage, message: { reasoning: 'hello world' } }), {
      image,
    });
    const input = countTokens('Reply with one action.\n\n[1] button "Go"') + 1334;
    expect(reply.usage).toEqual({
      input,
      output: countTokens('click(1)') + 2,
      cached: 0,
      reasoning: 2,
      estimated: true,
    });
    expect(reply).toMatchObject({ promptCut: false, answeredBy: 'small' });
  },
);

test('whatever usage a server sends, the parts fit within wholes that are not zero', async () => {
  let usage;
  const { model } = await setUp({ reply: () => completion('click(1)', { usage }) });
  const value = fc.oneof(fc.nat(300), fc.jsonValue({ maxDepth: 1 }));
  const holds = async ([prompt, output, total_tokens, cached, reasoning]) => {
    usage = counts(prompt, output, { total_tokens, ...cachedIn(cached), ...reasoned(reasoning) });
    const got = (await model.complete(call())).usage;
    return got.input > 0 && got.output > 0 && got.cached <= got.input && got.reasoning <= got.output;
  };
  await fc.assert(fc.asyncProperty(fc.tuple(value, value, value, value, value), holds), { seed: 1 });
});

test.each([
  ['reasoning_content', completion('', { message: { reasoning_content: 'maybe click(9)' } }), ''],
  ['reasoning', completion(null, { message: { reasoning: 'maybe click(9)' } }), ''],
  [
    'a part of its own',
    completion([
      { type: 'thinking', thinking: 'maybe click(9)' },
      { type: 'reasoning', text: 'or click(8)' },
      { type: 'text', text: 'click' },
      { type: 'text', text: '(1)' },
    ]),
    'click(1)',
  ],
])('reasoning in %s is never the reply', async (_where, raw, text) => {
  expect((await replyTo(raw)).text).toBe(text);
});

test.each([
  ['finish', '{"answer":"42"}', null, 'finish("42")'],
  ['finish', '{"answer":42.50}', 'I have found it.', 'finish("42.50")'],
  ['finish', { answer: 'a "b" (c)' }, '', String.raw`finish("a \"b\" (c)")`],
  ['goto', '{"url":"/a"}', null, 'goto("/a")'],
  ['click', '{"id":3}', 'Opening the cart.', 'click(3)'],
  ['type', '{"id":3,"text":"tea"}', null, 'type(3, "tea")'],
])('a tool call to %s with %j is data, and is read as that action', async (name, given, content, action) => {
  const tool_calls = [{ id: 'c1', type: 'function', function: { name, arguments: given } }];
  const reply = await replyTo(completion(content, { finish: 'tool_calls', message: { tool_calls } }));
  const written = typeof given === 'string' ? given : JSON.stringify(given);
  expect(reply).toMatchObject({ text: content ?? '', toolCalls: [{ id: 'c1', name, arguments: written }] });
  const [{ actions }] = selectRoutes(['text']);
  expect(parseFirst(replyText(reply), { actions, cutOff: false }).actionText).toBe(action);
});

test("a reply that hit the user's output limit is marked, and its tokens count", async () => {
  const raw = completion('type(1, "hel', { finish: 'length', usage: counts(20, 1024) });
  const { model } = await setUp({ reply: () => raw }, { maxOutput: 1024 });
  const reply = await model.complete(call());
  expect(reply).toMatchObject({ text: 'type(1, "hel', cutOff: true, usage: { output: 1024 } });
});

const links = Array.from({ length: 470 }, (_, index) => `[${index}] link "Order number ${index}"`).join('\n');
const chinese = '请在搜索框中输入商品名称，然后点击下一页查看订单详情。\n'.repeat(200);

test.each([
  ['far fewer tokens than were sent', links, 1500, true],
  ['exactly a context size', links, 4096, true],
  ['a little fewer', links, Math.round(countTokens(links) * 0.9), false],
  ['more', links, 6144, false],
  ['Chinese more compactly', chinese, Math.round(countTokens(chinese) * 0.6), false],
])('a server that counts %s is judged rightly', async (_name, text, counted, promptCut) => {
  const reply = await replyTo(completion('click(1)', { usage: counts(counted, 4) }), { text });
  expect(reply.promptCut).toBe(promptCut);
});
