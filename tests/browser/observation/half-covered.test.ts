import { expect, test } from 'vitest';
import { usePages } from './pages.js';

const pages = usePages();
const at = (x, y, width, height) =>
  `style="position:absolute;left:${x}px;top:${y}px;width:${width}px;height:${height}px;background:#eee"`;
/** A pop-up whose positioned wrapper is transparent, and lets the mouse through. */
const wrapped = (position, content = '') =>
  `<div style="position:absolute;left:50px;top:50px;pointer-events:none"><div>
    <div style="position:${position};width:250px;height:200px;background:#eee;pointer-events:auto">${content}</div></div></div>`;
const link = `<a href="#" ${at(100, 100, 300, 30)}>Report</a>`;

test.each([
  ['a menu over its start', `${link}<div ${at(50, 50, 250, 200)}></div>`, [300, 100, 100, 30]],
  ['a wrapped menu over its start', link + wrapped('static'), [300, 100, 100, 30]],
  ['a bar over its top', `${link}<div ${at(0, 0, 900, 110)}></div>`, [100, 110, 300, 20]],
  ["a menu's corner", `${link}<div ${at(50, 50, 150, 60)}></div>`, [200, 100, 200, 30]],
  ['a panel beneath it', `<div ${at(50, 50, 250, 200)}></div>${link}`, [100, 100, 300, 30]],
  ['a thumb on it', `${link}<div ${at(200, 95, 20, 40)}></div>`, [100, 100, 300, 30]],
  ['a scroll bar over its end', `${link}<div ${at(386, 50, 14, 200)}></div>`, [100, 100, 300, 30]],
  ['a floating label on its edge', `${link}<div ${at(110, 91, 90, 18)}>Kind</div>`, [100, 100, 300, 30]],
  [
    'a toast over the corner of a drawing',
    `<canvas aria-label="Report" ${at(100, 100, 300, 300)}></canvas><div ${at(300, 350, 200, 80)}></div>`,
    [100, 100, 300, 300],
  ],
])("a control's box is the part of it that shows, with %s", async (_, html, [x, y, width, height]) => {
  const { find } = await pages.open(html);
  expect((await find('Report')).box).toEqual({ x, y, width, height });
});

test.each([2, 6])('a control of which a menu leaves only %i px in sight gets no number', async (left) => {
  const cell = `<a href="#" ${at(100, 100, 40, 30)}>Ann</a>`;
  const menu = `<div ${at(20, 50, 120 - left, 200)}><button>Filter</button></div>`;
  expect(await pages.read(cell + menu)).toBe('[1] button "Filter"');
});

test.each(['static', 'relative'])('text behind the %s panel of a pop-up is left out', async (position) => {
  const page = '<p style="margin:100px">Behind</p><p style="margin:300px">Beside</p>';
  expect(await pages.read(page + wrapped(position, 'Menu'))).toMatch(/^Beside\s+Menu$/);
});

test('the heading of a group in a menu gets no number, though the group listens', async () => {
  const group = `<li onclick="event.stopPropagation()"><div>Build</div><ul><li role="menuitem">Copy<li role="menuitem">Run</ul>`;
  expect((await pages.read(`<ul role="menu">${group}</ul>`)).match(/\[\d+\] \w+/g)).toEqual([
    '[1] menuitem',
    '[2] menuitem',
  ]);
});

test("a disabled control behind a dialog's backdrop gets no number", async () => {
  const fixed = (style) => `style="position:fixed;inset:0;${style}"`;
  const dialog = `<div ${fixed('background:#0008')}></div><div ${fixed('')}><button>Keep</button></div>`;
  expect(await pages.read(`<p style="margin:90px"><button disabled>Pay</button></p>${dialog}`)).toBe(
    '[1] button "Keep"',
  );
});

test('the scroll bars that a grid makes of panes get no number beside the pane that they scroll', async () => {
  const bar = `<div style="position:absolute;top:0;right:0;width:14px;height:100px;overflow:auto"><div style="height:900px"></div></div>`;
  const rows = (overflow) =>
    `<div style="height:100px;overflow:${overflow}"><div style="height:900px">Ann</div></div>`;
  for (const overflow of ['auto', 'hidden']) {
    const text = await pages.read(`<div style="position:relative">${rows(overflow)}${bar}</div>`);
    expect(text.match(/pane/g)).toHaveLength(1);
  }
});

test('the floating label of a drawn drop-down gets no number of its own', async () => {
  const html = `<label id="kind" onclick="list.focus()">Kind</label>
    <div id="list" role="combobox" tabindex="0" aria-labelledby="kind">Tea</div>`;
  expect(await pages.read(html)).toMatch(/^\[1\] combobox "Kind"[^\n]*$/);
});
