import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeEach, describe, expect, test, vi } from 'vitest';
import { UsageError } from '../../src/base/errors.js';
import { parseBudget } from '../../src/models/spending/budget.js';
import { completion } from './provider-server.js';
import { BOTH, call, connect, image, setUp, signal } from './set-up.js';

const prices = 'prices.json';
const usage = { input: 10_000, output: 1000, cached: 4000, reasoning: 500, estimated: false };
const money = (amount, currency) => ({ amount: expect.closeTo(amount, 9), currency });
const billed = (prompt_tokens, completion_tokens, rest = {}) =>
  completion('OK', { usage: { prompt_tokens, completion_tokens, ...rest } });

beforeEach(() => {
  for (const vendor of ['ZHIPUAI', 'OPENAI', 'ANTHROPIC', 'GEMINI', 'OPENROUTER', 'DASHSCOPE'])
    vi.stubEnv(`${vendor}_API_KEY`, 'made.up-key');
  const rates = {
    'openai:small': { currency: 'eur', input: 100, output: 200, cached: 10 },
    'openai:cheap': { currency: 'EUR', input: 1, output: 1 },
  };
  writeFileSync(prices, `\ufeff${JSON.stringify(rates)}\r\n`);
});

describe('prices', () => {
  // Looking up a price makes no call.
  test.each([
    ['openai:gpt-4o', undefined, money(0.015 + 0.005 + 0.01, 'USD')],
    ['anthropic:claude-sonnet-4-5', undefined, money(0.018 + 0.0012 + 0.015, 'USD')],
    ['gemini:gemini-2.5-flash', undefined, money(0.0018 + 0.00012 + 0.0025, 'USD')],
    ['zhipu:glm-4v-plus-0111', undefined, money(0.044, 'CNY')],
    ['zhipu:glm-4.6v', undefined, money(0.013, 'CNY')],
    ['zhipu:glm-4.6v', 'https://api.z.ai/api/paas/v4', money(0.0018 + 0.0002 + 0.0009, 'USD')],
    ['zhipu:glm-4v-flash', undefined, money(0, 'CNY')],
    ['zhipu:glm-4v-plus', undefined, null],
    ['zhipu:glm-4.6v', 'http://127.0.0.1:1/v4', null],
    ['openai:gpt-4o', 'http://127.0.0.1:1/v1', null],
    ['openai:no-such-model', undefined, null],
    ['dashscope:qwen-vl-max', undefined, null],
    ['ollama:qwen2.5vl', undefined, null],
  ])('%s at %s', (name, baseUrl, price) => {
    expect(connect({ models: [name], baseUrl }).model.price(usage)).toEqual(price);
  });

  test('a long prompt pays the higher tier', () => {
    const { model } = connect({ models: ['zhipu:glm-4.6v'] });
    expect(model.price({ ...usage, input: 40_000 })).toEqual(money(0.086, 'CNY'));
  });

  test("the user's own price a reply, and each kind of step", async () => {
    const reply = () => billed(1000, 10, { prompt_tokens_details: { cached_tokens: 400 } });
    const { model } = await setUp({ reply }, { prices, textModel: 'openai:cheap' });
    expect((await model.complete(call({ image }))).cost).toEqual(money(0.066, 'EUR'));
    expect((await model.complete(call())).cost).toEqual(money(0.00101, 'EUR'));
    expect(model.price(usage, { image: false })).toEqual(money(0.011, 'EUR'));
  });

  test('estimated usage has no cost', async () => {
    const { model } = await setUp({ reply: () => completion('OK') }, { prices });
    expect((await model.complete(call())).cost).toBeNull();
  });

  test("OpenRouter's own bill is the cost, and nobody else's is", async () => {
    const reply = () => billed(10, 1, { cost: 0.25 });
    const { models, spent } = await setUp({ reply }, { models: ['openrouter:a/b', 'openai:b'] });
    expect((await models[0].complete(call())).cost).toEqual(money(0.25, 'USD'));
    expect((await models[1].complete(call())).cost).toBeNull();
    expect(spent().cost).toBeNull();
  });

  test.each([
    ['{"small": {"currency": "USD", "input": 1, "output": 1}}', /PROVIDER:NAME/],
    ['{"openai:a": {"currency": "$", "input": 1, "output": 1}}', /currency: expected a three-letter code/],
    ['{"openai:a": {"currency": "USD", "input": "1,5", "output": 1}}', /openai:a.input/],
    ['{"openai:a": {"currency": "USD", "input": 1, "output": 1, "cache": 1}}', /cache/],
    ['{', /not valid JSON/],
  ])('the file %s is refused', (text, message) => {
    writeFileSync(prices, text);
    expect(() => connect({ prices })).toThrow(message);
  });
});

describe('a budget', () => {
  test.each([
    ['$5', 5, 'USD'],
    ['2.50 usd', 2.5, 'USD'],
    ['￥２０', 20, 'CNY'],
    ['20元', 20, 'CNY'],
    ['10MXN', 10, 'MXN'],
    ['500k', 500_000, 'tokens'],
    ['1.1M tokens', 1_100_000, 'tokens'],
    ['2,000,000 tokens', 2_000_000, 'tokens'],
  ])('may be %s', (text, amount, unit) => {
    expect(parseBudget(text)).toEqual({ amount, unit });
  });

  test.each(['', '5', '.50', '0USD', '-5USD', '1,500EUR', '1.500 tokens', '$5CNY', 'lots'])(
    'may not be %j',
    (text) => {
      expect(() => parseBudget(text)).toThrow(UsageError);
    },
  );

  test('in money needs a price in its currency', () => {
    expect(() => connect({ models: ['zhipu:glm-4v-plus'], budget: '5CNY' })).toThrow(/unknown.*--prices/);
    expect(() => connect({ models: ['zhipu:glm-4.6v'], budget: '$5' })).toThrow(/priced in CNY/);
  });

  /** Sixteen workers call until they are stopped. */
  async function exhaust(model, prompt = {}) {
    const work = async () => {
      for (;;) await model.complete(call(prompt));
    };
    for (const result of await Promise.allSettled(Array.from({ length: 16 }, work)))
      expect(result).toMatchObject({ reason: { kind: 'budget' } });
  }

  test.each(['20k', '3.9EUR'])(
    'of %s is kept, and used, by parallel calls at the output limit',
    async (budget) => {
      const reply = () => sleep(10, billed(20, 1024));
      const { server, model, spent } = await setUp({ reply }, { budget, prices, concurrency: 16 });
      await exhaust(model);
      // A call is 1044 tokens and 0.2068 EUR, and the last must leave a margin.
      expect(server.requests).toHaveLength(budget === '20k' ? 19 : 18);
      expect(spent().cost).toEqual([money(server.requests.length * 0.2068, 'EUR')]);
    },
  );

  test('is kept when the probe shows that images cost far more than estimated', async () => {
    const reply = (request) => billed(request.image ? 30_000 : 20, 5);
    const { model, probe, spent } = await setUp({ reply }, { budget: '200k', concurrency: 16 });
    await probe(BOTH, signal);
    await exhaust(model, { image });
    expect(spent().usage.input).toBeGreaterThan(150_000);
    expect(spent().usage.input).toBeLessThan(200_000);
  });

  test('pays for lost and failed replies, and not for refusals', async () => {
    const cut = completion('', {
      finish: 'network_error',
      usage: { prompt_tokens: 100, completion_tokens: 7 },
    });
    const fault = ({ index }) => (['rate-limit', 'overloaded', 'reset', cut] as const)[index];
    const { model, spent } = await setUp({ fault });
    const { input } = (await model.complete(call())).usage;
    expect(spent()).toMatchObject({
      calls: 3,
      lost: 1,
      usage: { input: 100 + 2 * input, output: 8, estimated: true },
    });
  });

  test('counts a lost call as the most that it can have cost', async () => {
    const { server, model } = await setUp({ fault: () => 'reset' }, { budget: '4k', maxOutput: 1024 });
    await expect(model.complete(call())).rejects.toMatchObject({ kind: 'budget' });
    expect(server.requests).toHaveLength(3);
  });

  test('holds across a restart, with a call in flight and a line half written', async () => {
    const options = { budget: '10k', maxOutput: 1024, ledger: 'run/ledger.jsonl' };
    const fault = ({ index }) => (index === 3 ? 'stall' : undefined);
    const { server, model } = await setUp({ fault, reply: () => billed(20, 1024) }, options);
    mkdirSync('run');
    for (let calls = 0; calls < 3; calls++) await model.complete(call());
    const stop = new AbortController();
    const abandoned = model.complete(call({}, { signal: stop.signal })).catch(() => {});
    await vi.waitUntil(() => server.requests.length === 4, 30_000);
    appendFileSync(options.ledger, '\n{"format":1,"id":"');

    const again = () => connect({ ...options, baseUrl: server.url });
    expect(again().spent()).toMatchObject({ calls: 4, lost: 1 });
    await exhaust(again().model);
    expect(server.requests).toHaveLength(9);
    expect(again().spent()).toMatchObject({ calls: 9, usage: { output: 8 * 1024 } });
    stop.abort();
    await abandoned;
  });

  test('in money covers what was spent before the price was known', async () => {
    const { server, model } = await setUp({ reply: () => billed(20, 1024) }, { ledger: 'ledger' });
    await model.complete(call());
    await exhaust(connect({ baseUrl: server.url, ledger: 'ledger', prices, budget: '0.3EUR' }).model);
    expect(server.requests).toHaveLength(1);
  });
});
