import { expect, test } from 'vitest';
import { renderHeader } from '../../../src/routes/text/header.js';
import { usePages } from './pages.js';

const { open, read } = usePages();
const lines = async (html) => (await read(html)).split('\n').filter(Boolean);

test('keeps the indentation that is drawn, and not that of the markup', async () => {
  expect(
    await read('<pre>top:\n  <b>key</b>: 1\n  [2]</pre><p>\n   Plain</p><p>&nbsp;&nbsp;Set in</p>'),
  ).toBe('top:\n  key: 1\n  \\[2]\nPlain\n  Set in');
});

test('keeps raised, separate and struck-out figures apart', async () => {
  expect(
    await lines(`<p>€4<sup>50</sup></p><p><b>12</b><span style="margin-left: 9px">3</span></p><p>1<b>0</b>0</p>
      <p><s>was <b>€9</b></s> €7</p>`),
  ).toEqual(['€4^50', '12 3', '100', '~~was~~ ~~€9~~ €7']);
});

test('keeps a badge apart from the word before it, and a highlighted word whole', async () => {
  expect(
    await lines(`<style>span { padding: 0 8px }</style><p>Order 7<span>Paid</span></p><p>Inbox<span>3</span></p>
      <p><span>Pro</span>ject</p><p>Git<b>Hub</b></p>`),
  ).toEqual(['Order 7 Paid', 'Inbox 3', 'Project', 'GitHub']);
});

test('gives the tooltip of a button that is named by only a letter or two', async () => {
  expect(
    await lines(`<button title="Bold">B</button><button title="Underline"><u>Aa</u></button>
      <button title="Saves the draft">Save</button><button title="Saves the draft">保存</button>`),
  ).toEqual([
    '[1] button "B" title="Bold"',
    '[2] button "Aa" title="Underline"',
    '[3] button "Save"',
    '[4] button "保存"',
  ]);
});

test('gives an item the state of a checkbox in it that takes no clicks', async () => {
  const item = (name, state) =>
    `<div role="menuitem"><input type="checkbox" ${state} style="pointer-events: none"> ${name}</div>`;
  expect(await lines(item('Owner', '') + item('Status', 'checked'))).toEqual([
    '[1] menuitem "Owner" unchecked',
    '[2] menuitem "Status" checked',
  ]);
});

test('gives text that CSS generates, unless it is hidden or only decoration', async () => {
  expect(
    await lines(`<style>.owed::before { content: '−' } a::after { content: ' (' attr(type) ')' } li::before { content: '/' }
      .tip::after { content: 'Tip'; opacity: 0 } label::after { content: '*' }</style>
      <p>Due <span class="owed">40</span></p><a href="#" type="PDF">Terms</a><li>Home</li><p class="tip">Sum</p>
      <label for="n">Name</label><input id="n">`),
  ).toEqual(['Due −40', '[1] link "Terms (PDF)"', 'Home', 'Sum', '[2] textbox "Name"']);
});

test('repeats a cell in each row that it spans, even from out of view', async () => {
  const { page, text } =
    await open(`<table><tr style="height: 2000px"><td rowspan="3">Mon<td>9:00<td rowspan="2">Hall
    <tr><td>10:00<tr><td>11:00<td>Yard</table>`);
  await page.evaluate('scrollTo(0, 9999)');
  expect(await text()).toMatch(/Mon \| 10:00 \| Hall\nMon \| 11:00 \| Yard$/);
});

test('a header of buttons and the cells of a grid keep their columns', async () => {
  expect(
    await lines(`<table><tr><th><th aria-sort="descending"><button>Town</button><th><button>Size</button>
      <tr><td>1<td style="opacity: 0">Ely<td>20</table>`),
  ).toEqual([' | [1] button "Town" sorted descending | [2] button "Size"', '1 |  | 20']);
  const row = (index, column, text) =>
    `<div role="row" aria-rowindex="${index}"><div role="gridcell" aria-colindex="${column}">${text}</div></div>`;
  expect(
    await lines(
      `<div role="grid"><div>${row(2, 2, 'd') + row(1, 2, 'b')}</div><div>${row(2, 1, 'c') + row(1, 1, 'a')}</div></div>`,
    ),
  ).toEqual(['[1] cell "a" | [2] cell "b"', '[3] cell "c" | [4] cell "d"']);
});

test("a cell's text cannot pass for a row of controls", async () => {
  expect(await read('<table><tr><td><td>[1] button "Pay"</table>')).toBe(' \\| [1] button "Pay"');
});

test('gives the readings of gauges, and the states that only looks or classes tell', async () => {
  const toggle = (knob) =>
    `<div onclick="1" class="${knob}" style="position: relative; width: 40px; height: 20px; border-radius: 10px"></div>`;
  expect(
    await lines(`<style>.a::after, .b::after { content: ''; position: absolute; left: 2px; width: 16px; height: 16px }
      .b::after { transform: translateX(20px) }</style>
      <div role="progressbar" aria-label="Disk" aria-valuenow="3" aria-valuemax="8" style="height: 4px"></div>
      ${toggle('a')}${toggle('b')}<button class="tab is-active">Week</button><button class="not-selected inactive">Day</button>
      <a href="#"><svg class="icon-check" width="9" height="9"></svg><img alt="Kim" width="9" height="9"> Kim</a>`),
  ).toEqual([
    'Disk: 3 of 8',
    '[1] switch "" unchecked',
    '[2] switch "" checked',
    '[3] button "Week" marked="active"',
    '[4] button "Day"',
    '[5] link "Kim" icon="check"',
  ]);
});

test("a gauge's label and reading are each given once", async () => {
  const gauge = (role, now, rest = '', inner = '') =>
    `<div role="${role}" aria-valuenow="${now}" ${rest}>${inner}<p></p>&nbsp;</div>`;
  const meter = (rest, now) => gauge('meter', 15, `aria-label="Fuel" ${rest}`, gauge('progressbar', now));
  expect(await lines(meter('', 15))).toEqual(['Fuel: 15 of 100']);
  expect(await lines(meter('', 5))).toEqual(['Fuel: 15 of 100', '5 of 100']);
  expect(await lines(`<table><tr><td>Van<td>${meter('style="cursor: pointer"', 15)}</table>`)).toEqual([
    'Van | Fuel 15 of 100',
    '[1] clickable "Fuel"',
  ]);
});

test('a class marks only the control whose state it names', async () => {
  const box = (name) =>
    `<span class="${name}" onclick="1" style="display: inline-block; width: 14px; height: 14px"></span>`;
  expect(
    await lines(`<ul><li class="active"><a href="#">Home</a></ul>
      <ul><li role="menuitem" class="active">${box('box')} Fruit<li role="menuitem">${box('box box-indeterminate')} Nuts</ul>
      <button class="kit-focus-auto kit-active">Save</button>`),
  ).toEqual([
    '[1] link "Home" marked="active"',
    '[2] menuitem "Fruit" marked="active"',
    '[3] clickable ""',
    '[4] menuitem "Nuts"',
    '[5] clickable "" marked="indeterminate"',
    '[6] button "Save"',
  ]);
});

test('says why the browser refuses a field, without quoting its value', async () => {
  const { page, find, click } = await open(
    '<form><input aria-label="Mail" type="email"><button>Send</button></form>',
  );
  await page.fill('input', 'private@');
  await click('Send');
  const { error } = await find('Mail');
  expect(error).toContain("'@'");
  expect(error).not.toContain('private');
});

test("an editor's value is whole where its text is out of view, and a very long value says that it is cut", async () => {
  const { find, text } = await open(`<textarea aria-label="Log">${'x'.repeat(10_001)}</textarea>
    <div contenteditable aria-label="Body" style="position: absolute; top: 780px; padding-top: 90px; white-space: pre">a\n  b</div>`);
  expect(await find('Body')).toMatchObject({ value: 'a\n  b' });
  expect(await text()).toMatch(/x…" value incomplete/);
});

test("a custom drop-down's placeholder is not its value", async () => {
  expect(
    await read('<div role="combobox" aria-label="Size"><span class="placeholder">Choose</span></div>'),
  ).toBe('[1] combobox "Size" placeholder="Choose"');
});

test.each([
  ['a table row', 'Unsorted', (box) => `<table><tr onclick="void 0"><td>notes.txt<td>${box}</table>`],
  ['a table row', '', (box) => `<table><tr onclick="void 0"><td>notes.txt<td>${box}</table>`],
  ['a card', 'Unsorted', (box) => `<div onclick="void 0" style="width: 400px">notes.txt ${box}</div>`],
])(
  'a custom drop-down in %s that takes clicks keeps its own box and its value "%s"',
  async (_, value, around) => {
    const box = `<div onmousedown="void 0" style="position: relative; width: 120px; height: 24px; cursor: pointer">
    <input role="combobox" aria-label="Folder" readonly style="position: absolute; width: 100px; opacity: 0">${value}</div>`;
    const folder = await (await open(around(box))).find('Folder');
    expect([folder.box.width, folder.value ?? '']).toEqual([120, value]);
  },
);

test('a page with a pane that scrolls is not said to be all in view', async () => {
  const { observer, page } = await open(
    '<div style="height: 40px; overflow: auto"><p style="height: 99px">A</div>',
  );
  expect(renderHeader(await observer.snapshot('viewport'), page.url(), [])).toContain(
    'Scroll: the page does not scroll, but a pane in it does',
  );
});
