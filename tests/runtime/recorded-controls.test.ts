import { expect, test } from 'vitest';
import { findControl, recordControl } from '../../src/runtime/control-identity/recorded-controls.js';

/** A list whose rows are some texts and then a button's name. */
function list(...rows) {
  const controls = rows.map((row, index) => ({ id: index + 1, role: 'button', name: row.at(-1) }));
  const blocks = rows.map((row, index) => ({
    items: [...row.slice(0, -1).map((text) => ({ kind: 'text', text })), controls[index]],
    groups: [1, index + 2],
    row: index + 2,
  }));
  return { controls, blocks };
}

test.each([
  [
    'it has moved, and every time is new',
    [
      ['Ann', '2 min', 'Open'],
      ['Bob', '5 min', 'Open'],
    ],
    [
      ['Bob', '2 min', 'Open'],
      ['Ann', '5 min', 'Open'],
    ],
    1,
  ],
  [
    'its name holds a new hash',
    [
      ['Ann', 'Build 7f3a9'],
      ['Bob', 'Build 01c4e'],
    ],
    [
      ['Bob', 'Build 99ab2'],
      ['Cy', 'Build 01c4e'],
    ],
    1,
  ],
  [
    'only its number told it apart',
    [['Order 1041'], ['Order 1042']],
    [['Order 1042'], ['Order 1041'], ['Order 7']],
    1,
  ],
  [
    'every id is new, so its place counts',
    [['Order 1041'], ['Order 1042']],
    [['Order 2001'], ['Order 2002']],
    2,
  ],
  [
    'its row has gone',
    [
      ['Ann', 'Open'],
      ['Bob', 'Open'],
    ],
    [
      ['Ann', 'Open'],
      ['Cy', 'Open'],
    ],
    undefined,
  ],
  ['its number has gone from a shorter list', [['Order 1041'], ['Order 1042']], [['Order 1041']], undefined],
  ['it has another name', [['Cancel'], ['Save']], [['Cancel'], ['Publish']], undefined],
  ['it has gained a twin', [['Cancel'], ['Save']], [['Save'], ['Save']], undefined],
])('the second button is sought when %s', (_, before, now, id) => {
  const page = list(...before);
  expect(findControl(list(...now), recordControl(page, page.controls[1]))?.id).toBe(id);
});

/** A diagram whose nodes each have a name and two nameless ports. A port's id is its node's name and its number. */
function diagram(...names) {
  const blocks = names.map((name, index) => ({
    items: [
      { id: name, role: 'clickable', name },
      ...[1, 2].map((port) => ({ id: `${name} ${port}`, role: 'clickable', name: '' })),
    ],
    groups: [1, index + 2],
  }));
  return { controls: blocks.flatMap(({ items }) => items), blocks };
}

test.each([
  ['another node has gone', ['Pump', 'Valve'], 'Valve 2'],
  ['a node has come', ['Fan', 'Tank', 'Pump', 'Valve'], 'Valve 2'],
  ['the nodes are in another order', ['Valve', 'Tank', 'Pump'], 'Valve 2'],
  ['its node has gone', ['Tank', 'Pump'], undefined],
  ['its node has gained a twin', ['Valve', 'Pump', 'Valve'], undefined],
])('a nameless port is sought by the name beside it when %s', (_, names, id) => {
  const page = diagram('Tank', 'Pump', 'Valve');
  expect(findControl(diagram(...names), recordControl(page, page.controls.at(-1)))?.id).toBe(id);
});
