import { createHash } from 'node:crypto';
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { fileReplyStore, memoryReplyStore, reusingReplies } from '../../src/models/replies/reply-store.js';
import { keyOf } from '../../src/records/episode.js';
import { call, image, INSTRUCTIONS, setUp } from './set-up.js';

const { episode } = call();
const FILE = 'replies.jsonl';
const withData = (data) => ({ ...image, data });
const recompressed = withData(await sharp(image.data).jpeg({ quality: 50 }).toBuffer());
const patch = { create: { width: 20, height: 20, channels: 3, background: 'black' } } as const;
const changed = withData(
  await sharp(image.data)
    .composite([{ input: patch }])
    .toBuffer(),
);

/** Asks through a store, of a model whose replies are numbered in the order that they are paid for. */
async function asker() {
  const { model } = await setUp({ reply: ({ index }) => `paid ${index}` });
  return async (store, prompt, rest?) =>
    (await reusingReplies(model, store).complete(call(prompt, rest))).text;
}

const always = (store) => () => store;

describe.each([
  ['in memory', () => always(memoryReplyStore())],
  ['in a file', () => always(fileReplyStore(FILE))],
  ['in the file of an earlier process', () => () => fileReplyStore(FILE)],
])('a reply that was saved %s', (_where, stores) => {
  test('answers the same request, and one whose image differs only by compression', async () => {
    const [ask, store] = [await asker(), stores()];
    expect(recompressed.data.equals(image.data)).toBe(false);
    const texts = [];
    for (const prompt of [{}, { image }, {}, { image }, { image: recompressed }])
      texts.push(await ask(store(), prompt));
    expect(texts).toEqual(['paid 0', 'paid 1', 'paid 0', 'paid 1', 'paid 1']);
  });

  test('answers no other image, text, instructions, step or episode', async () => {
    const [ask, store] = [await asker(), stores()];
    const calls = [
      [{ image }],
      [{ image: changed }],
      [{}],
      [{ image, text: 'Another page' }],
      [{ image, instructions: 'Other rules' }],
      [{ image }, { step: 2 }],
      [{ image }, { episode: { ...episode, repeat: 2 } }],
    ];
    for (const [index, [prompt, rest]] of calls.entries())
      expect(await ask(store(), prompt, rest)).toBe(`paid ${index}`);
  });
});

test('without its images, a file answers only the identical request', async () => {
  const ask = await asker();
  await ask(fileReplyStore(FILE), { image });
  rmSync('reply-images', { recursive: true });
  expect(await ask(fileReplyStore(FILE), { image })).toBe('paid 0');
  expect(await ask(fileReplyStore(FILE), { image: recompressed })).toBe('paid 1');
});

test('a line of format 1 that has only the digest of its whole request still answers it', async () => {
  const ask = await asker();
  const digest = createHash('sha256')
    .update(JSON.stringify([keyOf(episode), 1, INSTRUCTIONS, 'Page']))
    .update(image.data);
  const usage = { input: 9, output: 1, cached: 0, reasoning: 0, estimated: false };
  const reply = {
    text: 'earlier',
    cutOff: false,
    answeredBy: 'small',
    usage,
    cost: null,
    promptCut: false,
    ms: 1,
    waitMs: 0,
  };
  writeFileSync(FILE, `\n${JSON.stringify({ call: digest.digest('base64'), reply })}`);
  expect(await ask(fileReplyStore(FILE), { text: 'Page', image })).toBe('earlier');
});

test("forgetting an episode removes its images, and keeps another's", async () => {
  const [ask, store] = [await asker(), fileReplyStore(FILE)];
  const other = { episode: { ...episode, seed: 2 } };
  await ask(store, { image });
  await ask(store, { image }, other);
  store.forget(episode);
  expect(readdirSync('reply-images')).toHaveLength(1);
  expect(await ask(store, { image: recompressed }, other)).toBe('paid 1');
});
