import { expect, test } from 'vitest';
import type { Control } from '../../src/browser/snapshot-types.js';
import { centre, contains, type Point } from '../../src/base/geometry.js';
import { correct } from '../../src/routes/points/correction.js';

const named: Record<string, Control> = {};
const add = (key: string, role: string, name: string, x: number, y: number, more = {}): Control =>
  (named[key] = { id: 0, role, name, box: { x, y, width: 30, height: 30 }, ...more });
const row = (who: string, y: number) => [
  add(`tick ${who}`, 'checkbox', `Select ${who}`, 0, y),
  add(who, 'link', who, 40, y),
  add(`edit ${who}`, 'button', '', 200, y, { icon: 'pencil' }),
  add(`delete ${who}`, 'button', `Delete ${who}`, 234, y),
  add(`more ${who}`, 'button', '', 268, y),
];
const month = (name: string, x: number) => [
  { kind: 'heading', text: name },
  ...[14, 15].map((day, index) => add(`${name} ${day}`, 'button', String(day), x + 30 * index, 400)),
];
const blocks = [
  [
    add('query', 'textbox', 'Find products', 0, 0),
    add('search', 'button', 'Search', 34, 0),
    add('delete', 'button', 'Delete', 234, 40),
    add('size', 'combobox', 'Size', 500, 0, { value: 'XL' }),
    add('xl', 'link', 'XL', 540, 0),
  ],
  ...['Alice', 'Bob', '李娜'].map((who, index) => row(who, 100 + 40 * index)),
  [...month('March', 0), ...month('April', 70)],
].map((items) => ({ items, groups: [] }));
const controls = Object.values(named);

/** The control that a click ends up on. */
function landing(point: Point | undefined, description: string): string | undefined {
  const hit = point && controls.find(({ box }) => contains(box, point));
  const resolved = correct({ point, description, purpose: 'control', controls, blocks, hit });
  return Object.keys(named).find((key) => named[key] === ('control' in resolved ? resolved.control : hit));
}

test.each([
  ['delete Alice', 'Delete'],
  ['tick Bob', 'Bob'],
  ['query', 'Search'],
  ['size', 'XL'],
  ['more Bob', 'Bob'],
  ['edit Bob', 'edit icon below Alice'],
  ['March 15', 'the day after the 14th'],
  ['search', '放大镜'],
])('a point on %s that is described as %j stays', (key, description) => {
  expect(landing(centre(named[key]!.box), description)).toBe(key);
});

test.each([
  ['edit Alice', 'pencil icon for Alice'],
  ['edit Bob', '"Edit" in the row of Bob'],
  ['delete Bob', "trash icon in Bob's row"],
  ['delete 李娜', '李娜的删除按钮'],
  ['tick Bob', 'checkbox for Bob'],
  ['search', 'Search button'],
  ['April 15', 'April 15th'],
  ['March 15', 'March 15'],
])('%s is reached from anywhere within 60 px, by %j', (key, description) => {
  const { x, y } = centre(named[key]!.box);
  const nameless = controls.filter((control) => !control.name && !control.icon);
  for (let angle = 0; angle < 6.2; angle += 0.3)
    for (const off of [5, 20, 40, 60]) {
      const point = { x: x + off * Math.cos(angle), y: y + off * Math.sin(angle) };
      if (nameless.some(({ box }) => contains(box, point))) continue;
      expect(landing(point, description), JSON.stringify(point)).toBe(key);
    }
});

test('from afar, only a description that singles out one control moves a point', () => {
  const far = { x: 900, y: 700 };
  expect(['Search', '15', 'Bob profile'].map((said) => landing(far, said))).toEqual([
    'search',
    undefined,
    undefined,
  ]);
  expect(landing(undefined, '15 in April')).toBe('April 15');
});

test('a click that is meant for the bare page is not drawn to a control beside it', () => {
  expect(['empty space', '空白处', 'it'].map((said) => landing({ x: 575, y: 10 }, said))).toEqual([
    undefined,
    undefined,
    'xl',
  ]);
});

test('a point in the box of a control that it does not reach is a miss', async () => {
  const given = {
    point: { x: 501, y: 1 },
    description: 'Size',
    purpose: 'control',
    controls,
    blocks,
  } as const;
  expect(await correct(given).aim!()).toEqual({ miss: 1, corrected: true });
});
