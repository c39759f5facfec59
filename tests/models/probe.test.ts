import { expect, test, vi } from 'vitest';
import { UsageError } from '../../src/base/errors.js';
import { completion, randomFaults, refusal } from './provider-server.js';
import { BOTH, connect, failure, serve, setUp, signal } from './set-up.js';

const counted = (text, prompt_tokens) => completion(text, { usage: { prompt_tokens, completion_tokens: 1 } });
const kinds = ({ requests }) =>
  requests.map(({ body, image }) => `${body.model} ${image ? 'image' : 'text'}`);

test.each([
  [BOTH, ['small text', 'small image']],
  [{ text: true, image: false }, ['small text']],
  [{ text: false, image: true }, ['small image']],
])('a run that needs %j is probed for just that, and pays for it', async (needs, calls) => {
  const { server, probe, spent } = await setUp();
  await probe(needs, signal);
  expect(kinds(server)).toEqual(calls);
  expect(spent()).toMatchObject({ calls: calls.length, usage: { input: server.totals.input } });
});

test.each([
  [
    { dialect: 'zhipu', key: 'another.key' },
    /^zhipu:glm-4v-plus refused the key .*; check ZHIPUAI_API_KEY in the env/,
  ],
  [{ dialect: 'zhipu', fault: () => refusal(429, '1113', '余额不足') }, /has no balance/],
  [{ dialect: 'zhipu', models: [] }, /is not a model that the server offers/],
  [{ dialect: 'zhipu', rejects: 'image' }, /does not take images .*1210.*--route text/],
  [{ dialect: 'zhipu', rejects: 'text' }, /refuses calls with no image .*--text-model/],
  [{ key: 'some-key' }, /wants a key .*; set OPENAI_API_KEY/],
  [{ models: [] }, /is not a model that the server offers/],
  [{ rejects: 'image' }, /does not take images/],
  [{ reply: () => counted('None.', 30) }, /does not take images \(it neither counted nor saw/],
  [
    { fault: () => refusal(403, null, 'Not in your region') },
    /rejected the request \(HTTP 403: Not in your region\)\.$/,
  ],
  [{ fault: () => 'html' }, /not a whole reply/],
])('%j stops the run in one sentence: %s', async (provider, message) => {
  const { probe } = await setUp(provider);
  const error = await failure(probe(BOTH, signal));
  expect(error).toBeInstanceOf(UsageError);
  expect(error.message).toMatch(message);
  expect(error.message).toMatch(/^.*\.$/);
});

test.each([
  ['names the wrong colour of an image that was counted', counted('Blue', 1400)],
  ['sees an image that it counts as little', counted('Green', 30)],
])('a model that %s is allowed to run', async (_name, raw) => {
  const { probe } = await setUp({ reply: () => raw });
  await expect(probe(BOTH, signal)).resolves.toBeUndefined();
});

test('with a text model, a model that needs an image is never asked without one', async () => {
  const fault = ({ body, image }) =>
    body.model === 'small' && !image ? refusal(400, null, 'No image') : undefined;
  const { server, probe } = await setUp({ fault }, { textModel: 'openai:cheap' });
  await probe(BOTH, signal);
  expect(kinds(server)).toEqual(['small image', 'cheap text']);
});

test('passing faults do not fail the probe', async () => {
  const { server, probe } = await setUp({ fault: randomFaults(0.6, ['reset', 'overloaded', 'html']) });
  await probe(BOTH, signal);
  expect(server.requests.length).toBeGreaterThan(2);
});

test.each(['openai', 'zhipu'])(
  'a wrong path or a server that is down is named by %s, and costs nothing',
  async (id) => {
    vi.stubEnv('ZHIPUAI_API_KEY', 'made.up');
    const server = await serve();
    const { probe, spent } = connect({ models: [`${id}:small`], baseUrl: server.url.replace('/v1', '') });
    await expect(probe(BOTH, signal)).rejects.toThrow(/404 page not found.*base URL/);
    expect(spent().calls).toBe(0);

    await server.close();
    const later = connect({ models: [`${id}:small`], baseUrl: server.url });
    await expect(later.probe(BOTH, signal)).rejects.toThrow(
      `cannot be reached at http://127.0.0.1:${server.port}`,
    );
    expect(later.spent().calls).toBe(0);
  },
);
