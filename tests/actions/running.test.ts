import { expect, test } from 'vitest';
import { look, standardActions } from '../../src/actions/index.js';
import { byNumber } from '../../src/actions/target-syntax.js';
import { parseReply } from '../../src/actions/parse.js';
import { ActionFailure } from '../../src/browser/driver-types.js';

const actions = [...standardActions, look];

/** Runs a reply, and returns its effect with what was asked of the driver. */
async function run(reply) {
  const calls = [];
  const driver = new Proxy(
    {},
    {
      get:
        (_, name) =>
        async (...args) =>
          void calls.push([name, ...args]),
    },
  );
  const resolve = ({ id, at, point }) => {
    if (id === 99) throw new ActionFailure('Not shown.');
    return point ? { point } : { control: id, at };
  };
  const effect = await parseReply(reply, { actions, cutOff: false }).action.run({ driver, resolve });
  return { effect, calls };
}

const three = { control: 3 };

test.each([
  ['click(3)', ['click', three]],
  ['click(3, 40%, 60%)', ['click', { control: 3, at: { x: 0.4, y: 0.6 } }]],
  ['click(960, 200)', ['click', { point: { x: 960, y: 200 } }]],
  ['double_click(3)', ['click', three, 2]],
  ['hover(3)', ['hover', three]],
  ['type(3, "a\\nb")', ['type', three, 'a\nb']],
  ['select(3, "Blue")', ['select', three, 'Blue']],
  ['press("Enter")', ['press', 'Enter']],
  ['drag(3, 7)', ['drag', three, { control: 7 }]],
  ['scroll(up)', ['scroll', 'up', undefined]],
  ['scroll(down, 3)', ['scroll', 'down', three]],
  ['back()', ['back']],
  ['goto("/cart")', ['goto', '/cart']],
  ['wait()', ['wait', undefined]],
  ['wait("Saved")', ['wait', 'Saved']],
])('%s reaches the driver', async (reply, call) => {
  expect(await run(reply)).toEqual({ effect: { kind: 'acted' }, calls: [call] });
});

test.each([
  ['finish("42")', { kind: 'finish', answer: '42' }],
  ['fail("none")', { kind: 'fail', reason: 'none' }],
  ['look()', { kind: 'look' }],
  ['look(3)', { kind: 'look', spot: three }],
])('%s leaves the page alone', async (reply, effect) => {
  expect(await run(reply)).toEqual({ effect, calls: [] });
});

test.each(['click(99)', 'drag(3, 99)', 'look(99)'])(
  '%s fails on a target that was not shown',
  async (reply) => {
    await expect(run(reply)).rejects.toThrow(ActionFailure);
  },
);

test('every example in a help line is in the action language', () => {
  const examples = actions.flatMap(({ help }) =>
    help(byNumber)
      .replace(/\b[NM]\b/g, '3')
      .match(/\w+\([^)]*\)/g),
  );
  const read = examples.map((example) => parseReply(example, { actions, cutOff: false }).action?.text);
  expect(read).toEqual(examples);
});
