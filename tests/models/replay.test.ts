import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { launchBrowser } from '../../src/browser/launch/launch.js';
import { imageDifference } from '../../src/models/replies/image-difference.js';
import { replayModels } from '../../src/models/replies/replay.js';
import { packageFolder } from '../../src/base/paths.js';
import { call, failure, image, INSTRUCTIONS, setUp } from './set-up.js';

const { episode } = call();
const prompts = [{ text: 'Goal: search\n[1] button "Go"\n[2] link "Help"' }, { text: 'Goal: search', image }];
const [first, second] = prompts.map((prompt, index) => call(prompt, { step: index + 1 }));

/** Plays two steps of two repeats against a server, and writes them as a run folder. */
async function record(ending = {}) {
  writeFileSync('prices.json', '{"openai:small": {"currency": "USD", "input": 1, "output": 2}}');
  const { server, model } = await setUp(
    { reply: ({ index }) => `click(${index})` },
    { prices: 'prices.json' },
  );
  const ms = { observe: 0, model: 0, act: 0, settle: 0, wait: 0 };
  const replies = [];
  for (const repeat of [1, 2]) {
    const [trace, steps] = [`traces/${repeat}`, []];
    mkdirSync(join('run', trace), { recursive: true });
    writeFileSync(join('run', trace, '2.jpg'), image.data);
    for (const prompt of prompts) {
      const reply = await model.complete(call(prompt));
      const shown = prompt.image && { file: '2.jpg', width: 1280, height: 800 };
      const times = { ...ms, model: reply.ms, wait: reply.waitMs };
      steps.push({ prompt: prompt.text, image: shown, reply, result: '', ms: times });
      replies.push(reply);
    }
    steps.push({ prompt: 'Unanswered', result: '', ms });
    writeFileSync(join('run', trace, 'trace.json'), JSON.stringify({ instructions: INSTRUCTIONS, steps }));
    const counts = { steps: 3, images: 1, tokens: { ...replies[0].usage, observation: 0 }, cost: null, ms };
    const flags = {
      escalations: [],
      replies: { bad: 0, repaired: 0, cutOff: 0 },
      promptCut: false,
      answeredBy: [],
    };
    const line = {
      ...episode,
      repeat,
      outcome: 'error',
      detail: '',
      goal: '',
      trace,
      ...counts,
      ...flags,
      ...ending,
    };
    writeFileSync('run/episodes.jsonl', `${JSON.stringify(line)}\n`, { flag: 'a' });
  }
  const page = { scope: 'viewport', viewport: { width: 1280, height: 800 }, locale: 'en-US' };
  const settings = { routes: ['text'], models: [episode.model], seeds: 1, repeats: 2, ...page };
  const tasks = [{ id: episode.task, category: 'dom', visual: false, weight: 1, fingerprint: '' }];
  const rest = { startedAt: '', prompts: {}, volume: 1, margin: 0, workers: 1, versions: {} };
  writeFileSync('run/run.json', JSON.stringify({ format: 1, kind: 'real', settings, tasks, ...rest }));
  await server.close();
  return { replies, model: replayModels('run')[0] };
}

test("each repeat's own replies come back offline, in any order, with their usage, cost and latency", async () => {
  const { replies, model } = await record();
  const again = (step) => ({ ...step, episode: { ...episode, repeat: 2 } });
  const calls = [again(second), again(first), second, first];
  expect(await Promise.all(calls.map((each) => model.complete(each)))).toEqual(replies.toReversed());
  expect(replies[3]).toMatchObject({ text: 'click(3)', cost: { currency: 'USD' } });
  expect(model.name).toBe('openai:small');
});

const patch = { create: { width: 20, height: 20, channels: 3, background: 'black' } } as const;
const spotted = await sharp(image.data)
  .composite([{ input: patch, left: 600, top: 300 }])
  .toBuffer();

test.each([
  [
    call({ text: prompts[0].text.replace('Go"', 'Stop"') }),
    String.raw`line 2 of the prompt was "[1] button \"Go\"" and is now "[1] button \"Stop\""`,
  ],
  [
    call({ text: `${prompts[0].text}\n[3] link` }),
    String.raw`line 4 of the prompt was absent and is now "[3] link"`,
  ],
  [
    call({ instructions: 'Reply.' }),
    'line 1 of the instructions was "Reply with one action." and is now "Reply."',
  ],
  [call({ ...prompts[0], image }), 'it had no image and now has one'],
  [call({ text: 'Goal: search' }, { step: 2 }), 'it had an image and now has none'],
  [
    call({ text: 'Goal: search', image: { ...image, width: 640 } }, { step: 2 }),
    'was 1280×800 and is now 640×800',
  ],
  [call({ text: 'Goal: search', image: { ...image, data: spotted } }, { step: 2 }), '2.jpg near (60'],
  [call({ text: 'Unanswered' }, { step: 3 }), 'the recorded call failed'],
  [call({}, { step: 4 }), 'ended after step 3'],
  [call({}, { episode: { ...episode, seed: 2 } }), 'never recorded'],
])('a miss shows the difference, and says to record again (%#)', async (asked, difference) => {
  const { model } = await record();
  const error = await failure(model.complete(asked));
  expect(error).toMatchObject({
    kind: 'failed',
    message: expect.stringMatching(/; record the run again(, or add --match targets .*)?\.$/),
  });
  expect(error.message).toContain(difference);
});

test('an image that is gone is a miss', async () => {
  const { model } = await record();
  rmSync('run/traces/1/2.jpg');
  await expect(model.complete(second)).rejects.toThrow(/trace cannot be read.*record the run again/);
});

test('a prompt that was too long is too long again', async () => {
  const { model } = await record({ outcome: 'fail', reason: 'prompt-too-long' });
  await expect(model.complete(call({ text: 'Unanswered' }, { step: 3 }))).rejects.toMatchObject({
    kind: 'too-long',
  });
});

describe('screenshots', () => {
  const font = join(packageFolder('@fontsource-variable/inter'), 'files', 'inter-latin-wght-normal.woff2');
  const usual = {
    indent: 20,
    total: '4821',
    status: 'Paid',
    code: 'maple 386',
    dot: '#1a7f37',
    mark: 18,
    left: 300,
  };
  const html = ({ indent, total, status, code, dot, mark, left }) => `
    <style>@font-face { font-family: Inter; src: url(data:font/woff2;base64,${readFileSync(font, 'base64')}) }</style>
    <body style="font: 16px/1.5 Inter; text-rendering: geometricPrecision; color: #1c2430; margin: 20px ${indent}px">
    <p>The quick brown fox jumps over the lazy dog, and then reports its total to the office.
    <p>Total ${total}<p>${status}<p style="font-size: 13px; color: #667">${code}
    <div style="width: 10px; height: 10px; border-radius: 5px; background: ${dot}"></div>
    <div style="position: absolute; left: ${left}px; top: 200px; width: 90px; height: 30px; border: 2px solid #e0007a">
    <b style="background: #e0007a; color: white; font-size: 14px">${mark}</b></div>`;
  let shoot, recorded;

  beforeAll(async () => {
    const browser = await launchBrowser();
    const page = await browser.newPage({ viewport: { width: 800, height: 300 } });
    shoot = async (change = {}, quality = 80) => {
      await page.setContent(html({ ...usual, ...change }));
      await page.evaluate(() => document.fonts.ready);
      return page.screenshot({ type: 'jpeg', quality });
    };
    recorded = await shoot();
    return () => browser.close();
  });

  const soften = { width: 3, height: 3, kernel: [0, 1, 0, 1, 16, 1, 0, 1, 0] };
  test.each([
    ['glyphs on other fractions of a pixel', () => shoot({ indent: 20.3 })],
    ['text a pixel to the right', () => shoot({ indent: 21 })],
    ['coarser compression', () => shoot({}, 55)],
    ['lighter text', () => sharp(recorded).gamma(1, 1.25).toBuffer()],
    ['softer edges', () => sharp(recorded).convolve(soften).toBuffer()],
  ])('match with %s', async (_name, make) => {
    const other = await make();
    expect(other.equals(recorded)).toBe(false);
    expect(await imageDifference(recorded, other)).toBeUndefined();
  });

  test.each([
    { mark: 13 },
    { mark: 16 },
    { mark: 19 },
    { left: 303 },
    { total: '4621' },
    { status: 'Late' },
    { code: 'apple 386' },
    { code: '' },
    { dot: '#c00' },
  ])('differ with %j', async (change) => {
    expect(await imageDifference(recorded, await shoot(change))).toBeDefined();
  });
});
