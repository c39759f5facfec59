import { expect, test } from 'vitest';
import { z } from 'zod';
import {
  effectOf,
  helpLine,
  look,
  mapTargets,
  pageActionSchema,
  standardActions,
  toolDefinition,
} from '../../src/actions/index.js';
import { byNumber } from '../../src/actions/target-syntax.js';
import { parseFirst } from '../../scripts/reply-properties.js';
import { ActionFailure } from '../../src/browser/driver-types.js';

const actions = [...standardActions, look];

/** A reply's action, with its targets resolved. */
function resolved(reply) {
  return mapTargets(parseFirst(reply, { actions, cutOff: false }).action, ({ id, at, point }) => {
    if (id === 99) throw new ActionFailure('Not shown.');
    return point ? { point } : { control: id, at };
  });
}

const target = { control: 3 };

test.each([
  ['click(3)', { verb: 'click', target }],
  ['click(3, 40%, 60%)', { verb: 'click', target: { control: 3, at: { x: 0.4, y: 0.6 } } }],
  ['click(960, 200)', { verb: 'click', target: { point: { x: 960, y: 200 } } }],
  ['double_click(3)', { verb: 'double_click', target }],
  ['hover(3)', { verb: 'hover', target }],
  ['type(3, "a\\nb")', { verb: 'type', target, text: 'a\nb' }],
  ['select(3, "Blue")', { verb: 'select', target, option: 'Blue' }],
  ['press("Enter")', { verb: 'press', key: 'Enter' }],
  ['drag(3, 7)', { verb: 'drag', from: target, to: { control: 7 } }],
  ['scroll(up)', { verb: 'scroll', direction: 'up' }],
  ['scroll(down, 3)', { verb: 'scroll', direction: 'down', target }],
  ['back()', { verb: 'back' }],
  ['goto("/cart")', { verb: 'goto', url: '/cart' }],
  ['wait()', { verb: 'wait' }],
  ['wait("Saved")', { verb: 'wait', text: 'Saved' }],
])('%s is plain data, which its schema reads back from JSON', async (reply, action) => {
  expect(await resolved(reply)).toEqual(action);
  const stored = JSON.parse(JSON.stringify(await resolved(reply)));
  expect(pageActionSchema(z.looseObject({})).parse(stored)).toEqual(action);
});

test.each([
  ['finish("42")', { kind: 'finish', answer: '42' }],
  ['fail("none")', { kind: 'fail', reason: 'none' }],
  ['look()', { kind: 'look' }],
  ['look(3)', { kind: 'look', target }],
])('%s only tells the loop something', async (reply, effect) => {
  expect(effectOf(await resolved(reply))).toEqual(effect);
});

test.each(['click(99)', 'drag(3, 99)', 'look(99)'])(
  '%s fails on a target that was not shown',
  async (reply) => {
    await expect(resolved(reply)).rejects.toThrow(ActionFailure);
  },
);

test.each(actions)(
  'a call that fills in the tool definition of $name is read as that action',
  (definition) => {
    const { name, parameters } = toolDefinition(definition, byNumber);
    const byKey = { hold: 'Shift', path: ['3', '3'], times: 8, dx: 47, dy: -2 };
    const fields = Object.entries(parameters.properties).map(([key, field]) => [
      key,
      byKey[key] ?? field.enum?.[0] ?? (field.description ? '3' : 'Enter'),
    ]);
    const reply = JSON.stringify({ name, arguments: Object.fromEntries(fields) });
    const read = (value) =>
      value === '3' ? { kind: 'number', id: 3 } : Array.isArray(value) ? value.map(read) : value;
    const values = fields.map(([key, value]) => [key, read(value)]);
    expect(parseFirst(reply, { actions, cutOff: false }).action).toEqual({
      verb: name,
      ...Object.fromEntries(values),
    });
  },
);

test('every example in a help line is in the action language', () => {
  const examples = actions.flatMap((action) =>
    helpLine(action, byNumber)
      .replace(/\b([NM]|D[XY])\b/g, '3')
      .replace(', …', '')
      .match(/\w+\([^)]*\)/g),
  );
  const read = examples.map((example) => parseFirst(example, { actions, cutOff: false }).actionText);
  expect(read).toEqual(examples);
});
