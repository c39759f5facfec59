import { expect, test } from 'vitest';
import { usePages } from './pages.js';

const pages = usePages();
const at = (x, y, width, height) =>
  `style="position:absolute;left:${x}px;top:${y}px;width:${width}px;height:${height}px;background:#eee"`;
const link = `<a href="#" ${at(100, 100, 300, 30)}>Report</a>`;

test.each([
  ['a menu over its start', `${link}<div ${at(50, 50, 250, 200)}></div>`, [300, 100, 100, 30]],
  ['a bar over its top', `${link}<div ${at(0, 0, 900, 110)}></div>`, [100, 110, 300, 20]],
  ["a menu's corner", `${link}<div ${at(50, 50, 150, 60)}></div>`, [200, 100, 200, 30]],
  ['a panel beneath it', `<div ${at(50, 50, 250, 200)}></div>${link}`, [100, 100, 300, 30]],
  ['a thumb on it', `${link}<div ${at(200, 95, 20, 40)}></div>`, [100, 100, 300, 30]],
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
