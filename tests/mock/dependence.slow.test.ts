// The mock is worth something only if it fails when the observation is wrong.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { expect, onTestFinished, test } from 'vitest';
import { builtInTasks } from '../../benchmarks/tasks/index.js';
import { singleTurn } from '../../src/models/request.js';
import { startMock } from '../../src/mock/start.js';
import { mockModel } from '../../src/models/mock-model.js';
import { readTrace } from '../../src/records/folder.js';
import { hybrid } from '../../src/routes/hybrid.js';
import { text } from '../../src/routes/text.js';
import { vision } from '../../src/routes/vision.js';
import { routebench, scratch } from '../cli/command.js';
import { playOnMock } from '../runner/play.js';

const cwd = scratch();
const passes = ({ episodes }, name) =>
  episodes.filter(({ route, outcome }) => route === name && outcome === 'pass').map(({ task }) => task);

/** The route as it is, but shown a tampered view. */
function tampered(route, name, change) {
  const create = () => {
    const inner = route.create();
    return { ...inner, observe: async (view, last) => inner.observe(await change(view), last) };
  };
  return { ...route, name, create };
}

const withControls = (change) => (view) => ({
  ...view,
  snapshot: {
    ...view.snapshot,
    controls: view.snapshot.controls.map((control) => change(control, view.snapshot)),
  },
});

test('vision fails with marks that are shifted or renumbered, or a blank image', async () => {
  const white = await sharp({ create: { width: 1280, height: 800, channels: 3, background: 'white' } })
    .png()
    .toBuffer();
  const broken = [
    tampered(
      vision,
      'shifted',
      withControls((control) => ({ ...control, box: { ...control.box, y: control.box.y + 60 } })),
    ),
    tampered(
      vision,
      'renumbered',
      withControls((control, { controls }) => ({ ...control, id: (control.id % controls.length) + 1 })),
    ),
    tampered(vision, 'blank', (view) => ({ ...view, screenshot: async () => white })),
  ];
  const run = await playOnMock(join(cwd, 'marks'), ['sign-in', 'look-alike-buttons'], [vision, ...broken]);
  expect(passes(run, 'vision')).toEqual(['sign-in', 'look-alike-buttons']);
  expect(run.episodes.filter(({ route }) => route !== 'vision').map(({ outcome }) => outcome)).toEqual(
    Array(6).fill('fail'),
  );
});

test('text fails the shadow tasks when what is in shadow roots is dropped, and the gate then fails', async () => {
  const tasks = ['sign-in', 'open-root', 'nested-roots', 'closed-root'];
  const whole = await playOnMock(join(cwd, 'whole'), tasks, [text]);
  expect(passes(whole, 'text')).toEqual(tasks);

  let lightText;
  const keepLight = async (view) => {
    const words = await lightText();
    const isLight = (item) => words.includes(item.name ?? item.text ?? item.cells[0]);
    const blocks = view.snapshot.blocks.map((block) => ({ ...block, items: block.items.filter(isLight) }));
    return { ...view, snapshot: { ...view.snapshot, blocks } };
  };
  const blind = await playOnMock(join(cwd, 'blind'), tasks, [tampered(text, 'text', keepLight)], {
    workers: 1,
    onStart: (browser) => {
      lightText = async () =>
        (await browser.get())
          .contexts()[0]
          .pages()[0]
          .evaluate(() => document.body.innerText);
    },
  });
  expect(passes(blind, 'text')).toEqual(['sign-in']);

  expect((await routebench(cwd, ['compare', 'whole', 'whole'])).code).toBe(0);
  const { code, stdout } = await routebench(cwd, ['compare', 'whole', 'blind']);
  expect([code, stdout]).toEqual([1, expect.stringContaining('closed-root')]);
});

test('any request, sent out of turn to a fresh mock, gets the reply that it got in its episode', async () => {
  const folder = join(cwd, 'alone');
  const [episode] = (await playOnMock(folder, ['image-code'], [hybrid])).episodes;
  const { instructions, steps } = readTrace(folder, episode);
  expect([episode.outcome, episode.images]).toEqual(['pass', 1]);
  const mock = await startMock(builtInTasks);
  onTestFinished(() => mock.stop());
  for (const { prompt, image, reply } of steps.toReversed()) {
    const sent = image && {
      ...image,
      type: 'image/jpeg',
      data: readFileSync(join(folder, episode.trace, image.file)),
    };
    const call = {
      episode,
      step: 1,
      request: singleTurn(instructions, prompt, sent),
      signal: new AbortController().signal,
    };
    expect((await mockModel(mock.baseUrl).complete(call)).text).toBe(reply.text);
  }
});
