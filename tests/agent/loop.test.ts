import { describe, expect, test } from 'vitest';
import { ModelError } from '../../src/models/model.js';
import { playWith, url } from './scripted.js';

const COUNTER = `<p>Secret words</p><button onclick="n.textContent++">Add</button><button>Idle</button><p id="n">0</p>`;
const TOGGLE = '<input type="checkbox" aria-label="Agree">';
const CHART = `${COUNTER}<canvas width="300" height="120" style="background:teal"></canvas>`;

test('a prompt has the goal, the results so far, the latest note and the page as it is now', async () => {
  const { episode, steps } = await playWith('text', COUNTER, [
    'Note: one done\nclick(1)',
    'click(9)',
    'Hm.',
    'finish("42")',
  ]);
  expect(steps[3].prompt).toMatch(
    /^Goal: Count\.\n\nActions so far:\n1\. click\(1\) -> ok\n2\. click\(9\) -> failed: There is no element 9/,
  );
  expect(steps[3].prompt).toMatch(
    /3\. \(no action\) -> .+\n\nYour note: one done\n\nPage: \/shop\?page=2\n[^]*\n1\n\nEnd of the page\./,
  );
  expect(steps[3].prompt).not.toContain(new URL(url).port);
  expect(episode).toMatchObject({ outcome: 'pass', answer: '42', steps: 4, images: 0, replies: { bad: 1 } });
  expect(episode).toMatchObject({
    tokens: { input: 400, output: 40 },
    cost: { amount: 1 },
    ms: { model: 28, wait: 12 },
  });
});

test('vision is sent an image and none of the words of the page', async () => {
  const { steps } = await playWith('vision', COUNTER, ['click(1)', 'type(2, "x")', 'finish("42")']);
  expect(steps.map(({ image }) => [image?.width, image?.height])).toEqual(Array(3).fill([1280, 800]));
  expect(steps.map(({ prompt }) => prompt).join()).not.toMatch(/Secret|Add|Idle/);
});

describe('an episode ends', () => {
  test.each([
    ['when one action changes nothing again and again', COUNTER, ['click(2)'], 'fail', 'loop', 4],
    ['when it goes round in circles', TOGGLE, ['click(1)'], 'fail', 'loop', 7],
    [
      'at the step limit, if a repeated action does change the page',
      COUNTER,
      ['click(1)'],
      'fail',
      'step-limit',
      12,
    ],
    ['after three replies with no action', COUNTER, ['I wonder.'], 'fail', 'bad-replies', 3],
    [
      'when the prompt is too long',
      COUNTER,
      [new ModelError('too-long', 'Long.')],
      'fail',
      'prompt-too-long',
      1,
    ],
    [
      'as an error when the provider fails',
      COUNTER,
      [new ModelError('failed', 'Down.')],
      'error',
      'provider',
      1,
    ],
  ])('%s', async (_, page, replies, outcome, reason, steps) => {
    expect((await playWith('text', page, replies)).episode).toMatchObject({ outcome, reason, steps });
  });

  test('at no cost, not an unknown one, when no call was answered', async () => {
    const { episode } = await playWith('text', COUNTER, [new ModelError('too-long', 'Long.')]);
    expect(episode.cost).toEqual({ amount: 0, currency: 'USD' });
  });

  test('when the task says that it is over', async () => {
    const isOver = async (page) => (await page.textContent('#n')) === '2';
    expect((await playWith('text', COUNTER, ['click(1)'], { isOver })).episode).toMatchObject({
      outcome: 'pass',
      steps: 2,
    });
  });

  test('as an error when the check breaks, keeping what was paid for', async () => {
    const check = () => Promise.reject(new Error('Broken check.'));
    const { episode } = await playWith('text', COUNTER, ['click(1)', 'finish("42")'], { check });
    expect(episode).toMatchObject({ outcome: 'error', reason: 'harness', tokens: { input: 200 } });
  });
});

describe('hybrid', () => {
  test.each([
    ['none while text serves', CHART, ['click(1)', 'click(1)', 'finish("42")'], []],
    ['one when asked', CHART, ['look()', 'click(1)', 'finish("42")'], [[2, 'look']]],
    [
      'the same one after a reply with no action',
      CHART,
      ['look()', 'Hm.', 'finish("42")'],
      [
        [2, 'look'],
        [3, 'look'],
      ],
    ],
    ['none while the keyboard moves the focus', CHART, ['press("Tab")', 'press("Tab")', 'finish("42")'], []],
    ['one when an action changes nothing', CHART, ['click(2)', 'finish("42")'], [[2, 'no-change']]],
    ['one when a target fails', CHART, ['click(9)', 'finish("42")'], [[2, 'failed-target']]],
    [
      'one when an action is repeated',
      TOGGLE,
      ['click(1)', 'click(1)', 'click(1)', 'finish("42")'],
      [[4, 'repeat']],
    ],
    ['one before giving up on a page with a picture', CHART, ['fail("no")'], [[2, 'give-up']]],
    ['no second one before giving up', CHART, ['look()', 'fail("no")'], [[2, 'look']]],
    ['none before giving up on a page of text', COUNTER, ['fail("no")'], []],
  ])('sends images: %s', async (_, page, replies, expected) => {
    const { episode } = await playWith('hybrid', page, replies);
    expect(episode.escalations.map(({ step, cause }) => [step, cause])).toEqual(expected);
    expect(episode.images).toBe(expected.length);
  });

  test('crops to the element that the model asks to see', async () => {
    const { steps } = await playWith('hybrid', CHART, ['look(3)', 'finish("42")']);
    expect(steps[1].image!.width).toBeGreaterThan(300);
    expect(steps[1].image!.width).toBeLessThan(400);
  });
});
