// Replies that a small model really gave, by copying from its prompt.
import { expect, test } from 'vitest';
import { helpLine, look, standardActions } from '../../src/actions/index.js';
import { byNumber } from '../../src/actions/target-syntax.js';
import { parseFirst } from '../../scripts/reply-properties.js';

const actions = [...standardActions, look];
const parse = (reply) => parseFirst(reply, { actions, cutOff: false });

test.each(['Hm.', 'type(4, "Keyword", "stream")', 'finish("a', 'subscribe(me)'])(
  'the advice on %j runs nothing when it is copied back',
  (bad) => expect(parse(` (1) (no action) -> ${parse(bad).problem}`).action).toBeUndefined(),
);

test('no example in the instructions aims at a real element', () => {
  const examples = actions.flatMap(
    (action) => helpLine(action, byNumber).match(/\w+\([^)]*\bN\b[^)]*\)/g) ?? [],
  );
  expect(examples.length).toBeGreaterThan(7);
  expect(examples.filter((example) => parse(example).action)).toEqual([]);
  expect(actions.filter((action) => /\((down, )?\d/.test(helpLine(action, byNumber)))).toEqual([]);
});

test('an action after the copied advice is still run', () => {
  expect(parse(`1. (no action) -> ${parse('Hm.').problem}\nAction: click(5)`).actionText).toBe('click(5)');
});
