import fc from 'fast-check';
import sharp from 'sharp';
import { describe, expect, test, vi } from 'vitest';
import { UsageError } from '../../src/base/errors.js';
import { conventionOf } from '../../src/models/client/find-coordinates.js';
import { measuresOf } from '../../src/models/client/measures.js';
import { connectModels } from '../../src/models/connect.js';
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

describe('the question about a dot', () => {
  const POINTS = { ...BOTH, points: true };
  const screen = { width: 1280, height: 800 };
  const isAboutDot = ({ text }) => text.includes('red dot');

  /** A model that finds the dot in the image's pixels, and writes its place with `write`. */
  const locating = (write) => async (request) => {
    if (!isAboutDot(request)) return 'green';
    const green = await sharp(request.image).extractChannel('green').raw().toBuffer();
    const top = green.findIndex((value) => value < 100);
    return write(top % screen.width, Math.floor(top / screen.width) + 14);
  };
  const thousandths = (x, y) => [Math.round(x / 1.28), Math.round(y / 0.8)];

  test.each([
    ['openai:small', 'thousandths', 2, (x, y) => `(${thousandths(x, y).join(', ')})`],
    [
      'openai:small',
      'thousandths-yx',
      2,
      (x, y) =>
        JSON.stringify({
          box_2d: [...thousandths(x - 9, y - 9).reverse(), ...thousandths(x + 9, y + 9).reverse()],
        }),
    ],
    ['openai:qwen3-vl', 'pixels', 2, (x, y) => `<think>It is 1280 wide.</think>x=${x}, y=${y}.`],
    ['openai:small', 'pixels', 1, (x, y) => `${x}, ${y}`],
    ['openai:qwen2.5-vl', 'resized', 1, (x, y) => `${x + 7}, ${y + 2}`],
  ])('shows that %s writes %s, in %i calls', async (name, coordinates, calls, write) => {
    const server = await serve({ reply: locating(write) });
    const connection = connectModels({ models: [name], baseUrl: server.url, concurrency: 1 });
    await connection.probe(POINTS, signal);
    expect(connection.served[name].coordinates).toBe(coordinates);
    expect(connection.models[0].pointSpace(screen)).toEqual(measuresOf(name, coordinates).pointSpace(screen));
    expect(server.requests.filter(isAboutDot)).toHaveLength(calls);
  });

  test.each([
    ['words', 'I cannot click.'],
    ['the middle of the image', '640, 400'],
    ['fractions', '0.86, 0.19'],
    ['one point for both dots', '1100, 150'],
    ['a rejection', refusal(400, null, 'No')],
    ['an outage', refusal(503, null, 'Down')],
  ])('leaves the convention as it was when the answer is %s', async (_name, answer) => {
    const reply = (request) => (isAboutDot(request) ? answer : 'green');
    const { model, probe } = await setUp({ reply }, { models: ['openai:qwen3-vl'] });
    await probe(POINTS, signal);
    expect(model.pointSpace(screen)).toEqual({ width: 1000, height: 1000, yFirst: false });
  });

  test('finds no convention in text that does not hold the point', () => {
    const holds = (text) => conventionOf(text.replace(/\d{3,}/g, '7'), { x: 1100, y: 150 }) === undefined;
    fc.assert(fc.property(fc.string({ unit: fc.constantFrom(...'0123456789, .x()') }), holds), { seed: 1 });
  });
});
