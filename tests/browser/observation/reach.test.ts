import { expect, test } from 'vitest';
import { usePages } from './pages.js';

const { open, read } = usePages();
const lines = async (html) => (await read(html)).split('\n').filter(Boolean);

test('numbers the rows of a table that listens for them, but not when its buttons explain the listener', async () => {
  const table = (end) =>
    `<table onclick="document.title = event.target.closest('tr').cells[0].textContent"><thead><tr><th>Fruit<th>Crates</thead>
     <tr><td>Figs<td>3${end}<tr><td>Pears<td>8${end}</table>`;
  const { text, click, page } = await open(table(''));
  expect(await text()).toBe(
    'Fruit | Crates\n\nFigs | 3\n[1] clickable "Figs"\n\nPears | 8\n[2] clickable "Pears"',
  );
  await click('Pears');
  expect(await page.title()).toBe('Pears');
  expect(await read(table('<button>Sell</button>'))).not.toContain('clickable');
});

test('a row that listens keeps its number beside a link, under another name', async () => {
  expect(await lines('<table><tr onclick="1"><td><a href="#7">No. 7</a><td>Paid</table>')).toEqual([
    'No. 7 | Paid',
    '[1] link "No. 7"',
    '[2] clickable "Paid"',
  ]);
  expect(await lines('<table><tr style="cursor: pointer"><td><a>No. 7</a><td>Paid</table>')).toEqual([
    'No. 7 | Paid',
    '[1] clickable "No. 7"',
  ]);
});

test('numbers the icon of a tag that listens for itself, but not the only icon of a button', async () => {
  const icon = '<svg width="16" height="16" onclick="1" class="icon-x"></svg>';
  expect(await lines(`<span role="button">Late ${icon}</span><button title="Shut">${icon}</button>`)).toEqual(
    ['[1] button "Late"', '[2] clickable "" icon="x"', '[3] button "Shut"'],
  );
});

test('numbers what is dragged: a title bar, a grip in a clickable row, and a surface under markers', async () => {
  expect(
    await lines(`<div style="cursor: move">Notes <button>Shut</button></div>
      <div style="cursor: pointer">Milk <span style="cursor: grab">⠿</span></div>
      <div style="cursor: grab; height: 600px"><button>Port</button></div>`),
  ).toEqual([
    '[1] clickable "Notes" draggable',
    '[2] button "Shut"',
    '[3] clickable "Milk"',
    '[4] clickable "⠿" draggable',
    '[5] clickable "" draggable',
    '[6] button "Port"',
  ]);
});

test.each([
  '.tools { display: none } .line:hover > .tools { display: block }',
  '.tools { opacity: 0 } @media (min-width: 1px) { .line:hover .tools { opacity: 1 } }',
  '.tools { visibility: hidden; &:is(:where(.line):hover *) { visibility: visible } }',
])('numbers what reveals a control under "%s"', async (css) => {
  const { text, find, page, observer } = await open(`<style>${css} .shut { display: none }</style>
    <div class="line"><span>Draft</span><div class="tools"><button>Rename</button></div></div>
    <div><span>Other</span><div class="shut"><button>Never</button></div></div>`);
  expect(await text()).toBe('[1] hoverable "Draft"\nOther');
  const { x, y } = await observer.pointFor({ control: await find('Draft') });
  await page.mouse.move(x, y);
  expect(await text()).toContain('button "Rename"');
});

test('says which controls reveal more on hover, and numbers what listens for the mouse', async () => {
  expect(
    await lines(`<style>i { display: none } p:hover i { display: inline }</style>
      <p style="cursor: pointer">Letter <i>Archive</i></p><span onmouseenter="1">VAT</span>`),
  ).toEqual(['[1] clickable "Letter" reveals on hover', '[2] hoverable "VAT"']);
});

test('a list that scrolls itself by the wheel is a pane, and one that only clips is not', async () => {
  const list = (on) =>
    `<div style="height: 20px; overflow: hidden" ${on}>One<div style="height: 99px"></div></div>`;
  expect(await read(list('onwheel="1"'))).toBe('[1] pane "" more below\nOne');
  expect(await read(list(''))).toBe('One');
});

test("a slider's thumb and its track each have a number", async () => {
  const { text, find } =
    await open(`<div style="position: relative; width: 200px; height: 16px; cursor: pointer">
    <div style="position: absolute; left: 40px; width: 16px; height: 16px">
    <input type="range" aria-label="Bass" max="10" value="2" style="position: absolute; clip: rect(0 0 0 0)"></div></div>`);
  expect(await text()).toBe('[1] track ""\n[2] slider "Bass" value="2" range=0..10');
  expect((await find('Bass')).box).toMatchObject({ x: 48, width: 16 });
});

test('a shape is named by the text that is drawn on it', async () => {
  expect(
    await lines(`<svg width="300" height="60"><rect width="90" height="30" onclick="1"/>
      <text x="9" y="20" pointer-events="none">Filter</text><text x="200" y="20">Key</text></svg>`),
  ).toEqual(['[1] image ""', '[2] clickable "Filter"', 'Key']);
});

test('a tree item and the label in it that takes its clicks are one control', async () => {
  const item = (name, inner = '') => `<div role="treeitem"><div onclick="1">${name}</div>${inner}</div>`;
  expect(await lines(item('Docs', item('Drafts')))).toEqual([
    '[1] treeitem "Docs"',
    '[2] treeitem "Drafts" level=2',
  ]);
});

test('gives no number to the root that a dialog is mounted in, or to a panel that only takes the focus', async () => {
  const dialog = `<div role="dialog" style="position: fixed; top: 50px">Delivery <button>Close</button>
    <div role="tabpanel" tabindex="0">Leaves on Monday</div><div tabindex="0">Change</div></div>`;
  expect(await lines(`<div onclick="1"></div><div onclick="1">${dialog}</div>`)).toEqual([
    'Delivery',
    '[1] button "Close"',
    'Leaves on Monday',
    '[2] clickable "Change"',
  ]);
});

test('a tooltip is text though it listens to the mouse, and what shows it keeps its number', async () => {
  const tip = (text) => `<div role="tooltip" style="position: absolute; top: 30px">${text}</div>`;
  expect(
    await lines(`<div onmouseenter="1" style="position: relative; height: 20px">Fees ${tip('Paid monthly')}</div>
      <div onclick="1" style="position: absolute; top: 90px"><div role="tooltip">32</div></div>`),
  ).toEqual(['[1] hoverable "Fees Paid monthly"', '32']);
});

test("an open tree item's name leaves out its children", async () => {
  const parts = '<span onclick="1">+</span> <span onclick="1">Docs</span>';
  const [first] = await lines(
    `<div role="treeitem">${parts}<div role="group"><div role="treeitem">Drafts</div></div></div>`,
  );
  expect(first).toBe('[1] treeitem "+ Docs"');
});

test('a list that scrolls only under the mouse is a pane, and one that only clips is not', async () => {
  const list = (name) => `<div class="${name}">${name}<p style="height: 200px"></p></div>`;
  expect(
    await lines(`<style>div { height: 40px; overflow: hidden } .Hours:hover { overflow-y: auto }</style>
      ${list('Hours')}${list('Folded')}`),
  ).toEqual(['[1] pane "" more below', 'Hours', 'Folded']);
});
