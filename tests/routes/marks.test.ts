import fc from 'fast-check';
import sharp from 'sharp';
import { expect, test } from 'vitest';
import { encloses, intersect } from '../../src/base/geometry.js';
import { hiddenShares, pixelsOf } from '../../benchmarks/marks/hidden-ink.js';
import { analyseImage } from '../../src/mock/vision/analyse.js';
import { decode } from '../../src/mock/vision/raster.js';
import { readMarks } from '../../src/mock/vision/read-marks.js';
import { layOutMarks } from '../../src/routes/marks/placement.js';
import { drawMarks } from '../../src/routes/marks/draw.js';

const viewport = { width: 1280, height: 800 };
const blank = (size, background = 'white') =>
  sharp({ create: { ...size, channels: 4, background } })
    .png()
    .toBuffer();
const box = (x, y, width, height) => ({ x, y, width, height });
const numbered = (boxes, first = 1) => boxes.map((box, at) => ({ id: first + at, box }));
const grid = (columns, rows, side, pitch, from = 0) =>
  Array.from({ length: columns * rows }, (_, at) =>
    box(from + (at % columns) * pitch, from + Math.floor(at / columns) * pitch, side, side),
  );

/** The marks that cannot be read back from the image to within `slack` pixels. */
async function lost(image, marks, slack = 0) {
  const seen = await readMarks(await decode(image.data, true));
  expect(seen.length).toBeLessThanOrEqual(marks.length);
  const same = (a, b) => Object.keys(a).every((key) => Math.abs(a[key] - b[key]) <= slack);
  return marks.filter(({ id, box }) => !seen.some((mark) => mark.id === id && same(mark.box, box)));
}

test.each([1, 1.5, 2])('a small button at the bottom right is marked in place at ratio %d', async (ratio) => {
  const marks = numbered([box(1240, 770, 24, 18)]);
  const image = await drawMarks(await blank({ width: 1280 * ratio, height: 800 * ratio }), viewport, marks);
  expect(image).toMatchObject({ type: 'image/jpeg', ...viewport });
  expect(await sharp(image.data).metadata()).toMatchObject({ format: 'jpeg', ...viewport });
  expect(await lost(image, marks)).toEqual([]);
});

test('a wide viewport is shrunk, and its marks with it', async () => {
  const wide = { width: 2560, height: 1440 };
  const image = await drawMarks(await blank(wide), wide, numbered([box(2400, 1300, 80, 40)]));
  expect(image).toMatchObject({ width: 1280, height: 720 });
  expect(await lost(image, numbered([box(1200, 650, 40, 20)]))).toEqual([]);
});

test('a crop keeps its badges inside, and cuts frames at its edge', async () => {
  const marks = numbered([box(500, 300, 80, 30), box(650, 380, 200, 200), box(10, 10, 50, 20)]);
  const image = await drawMarks(await blank(viewport), viewport, marks, box(500, 300, 200, 120));
  expect(image).toMatchObject({ width: 200, height: 120 });
  expect((await analyseImage(image.data)).marks).toEqual(numbered([box(2, 2, 78, 28), box(150, 80, 48, 38)]));
});

test.each([
  [
    'nested',
    [box(100, 100, 400, 300), box(100, 100, 120, 40), box(200, 200, 200, 100), box(220, 220, 60, 30)],
  ],
  ['overlapping', [box(100, 100, 200, 80), box(250, 150, 200, 80)]],
  ['touching', grid(6, 5, 32, 32)],
  ['spaced', grid(8, 6, 36, 50, 20)],
  ['whole-screen', [box(0, 0, 1280, 800), box(1250, 780, 30, 20)]],
])('%s boxes each have a number that is theirs alone', async (_, boxes) => {
  const marks = numbered(boxes, 8);
  expect(await lost(await drawMarks(await blank(viewport), viewport, marks), marks, 4)).toEqual([]);
});

test.each([
  ['a list', (at) => box(200, 100 + at * 18, 40 + ((at * 37) % 60), 17)],
  ['page numbers', (at) => box(200 + at * 24, 100, 22, 22)],
])('badges keep off the words of %s, however tight', async (_, boxAt) => {
  const marks = numbered(
    Array.from({ length: 12 }, (_, at) => boxAt(at)),
    20,
  );
  const stripes = Buffer.from('<svg width="4" height="4"><path d="M0 0h2v2H0zM2 2h2v2H2z"/></svg>');
  const words = await Promise.all(
    marks.map(async ({ box: { x, y, width, height } }) => ({
      input: await sharp(await blank({ width, height }))
        .composite([{ input: stripes, tile: true }])
        .toBuffer(),
      left: x,
      top: y,
    })),
  );
  const page = sharp(await blank(viewport))
    .composite(words)
    .removeAlpha();
  const placed = layOutMarks(await page.clone().raw().toBuffer(), viewport, marks);
  expect(placed.filter(({ badge }) => marks.some(({ box }) => intersect(badge.box, box)))).toEqual([]);
  expect(await lost(await drawMarks(await page.png().toBuffer(), viewport, marks), marks, 4)).toEqual([]);
});

test('any number on any background is read back as drawn', async () => {
  const size = { width: 400, height: 240 };
  const upTo = (max) => fc.integer({ min: 0, max });
  const backgrounds = fc.constantFrom(
    'white',
    '#1f2937',
    '#dc2626',
    '#16a34a',
    '#2563eb',
    '#7c3aed',
    '#f59e0b',
  );
  await fc.assert(
    fc.asyncProperty(backgrounds, upTo(990), upTo(15), upTo(30), async (background, first, from, more) => {
      const marks = numbered(grid(4, 2, 14 + more, 90, 40 + from), first + 1);
      expect(await lost(await drawMarks(await blank(size, background), size, marks), marks)).toEqual([]);
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('500 badges on tiny touching buttons stay in the image and off each other', () => {
  const marks = numbered(grid(25, 20, 24, 24, 2));
  const badges = layOutMarks(Buffer.alloc(1280 * 800 * 3, 255), viewport, marks).map(
    ({ badge }) => badge.box,
  );
  expect(badges.map((badge) => intersect(badge, { x: 0, y: 0, ...viewport }))).toEqual(badges);
  expect(badges.filter((a) => badges.every((b) => a === b || !intersect(a, b)))).toHaveLength(500);
});

/** A page with a ring in the middle of each box, as an icon would be. */
function withIcons(boxes) {
  const rings = boxes.map(
    ({ x, y, width, height }) =>
      `<circle cx="${x + width / 2}" cy="${y + height / 2}" r="6" fill="none" stroke="#999" stroke-width="2"/>`,
  );
  const svg = `<svg width="1280" height="800"><rect width="1280" height="800" fill="white"/>${rings.join('')}</svg>`;
  return sharp(Buffer.from(svg)).png().toBuffer();
}

const rows = Array.from({ length: 19 }, (_, at) => box(100, 20 + at * 40, 1000, 40));
const inRows = rows.flatMap(({ y }) => [0, 1, 2].map((at) => box(112 + at * 24, y + 10, 20, 20)));

test.each([
  ['a list with three icons in each row', inRows, rows],
  ['a calendar', grid(7, 6, 32, 32, 100), []],
  ['a toolbar of two rows', grid(20, 2, 20, 21, 100), []],
])('on %s, every icon shows and every number can be read', async (_, icons, others) => {
  const page = await withIcons(icons);
  const marks = numbered([...icons, ...others], 10);
  const image = await drawMarks(page, viewport, marks);
  const hidden = hiddenShares(await pixelsOf(page), await pixelsOf(image.data), icons);
  expect(hidden).toHaveLength(icons.length);
  expect(Math.max(...hidden)).toBeLessThan(0.25);
  expect(await lost(image, marks, 2)).toEqual([]);
});

test('the measure of hidden ink finds an icon that is half painted over', async () => {
  const icons = [box(100, 100, 20, 20), box(200, 100, 20, 20)];
  const page = await withIcons(icons);
  const paint = { input: await blank({ width: 10, height: 20 }, 'magenta'), left: 100, top: 100 };
  const painted = await sharp(page).composite([paint]).toBuffer();
  expect(hiddenShares(await pixelsOf(page), await pixelsOf(painted), icons)).toEqual([
    expect.closeTo(0.5, 1),
    0,
  ]);
});

test('the rows of a list all have their badges inside, in one column', () => {
  const placed = layOutMarks(Buffer.alloc(1280 * 800 * 3, 255), viewport, numbered(rows));
  expect(placed.filter(({ frame, badge }) => encloses(frame.box, badge.box))).toHaveLength(rows.length);
  expect(new Set(placed.map(({ badge }) => badge.box.x)).size).toBe(1);
});

test('the badge of a pane that its rows fill stands in none of them', () => {
  const items = Array.from({ length: 6 }, (_, at) => box(437, 133 + at * 54, 406, at < 5 ? 54 : 48));
  const around = [box(436, 96, 408, 20), box(628, 468, 85, 36), box(725, 468, 119, 36)];
  const boxes = numbered([box(437, 133, 406, 318), ...items, ...around]);
  const { badge } = layOutMarks(Buffer.alloc(1280 * 800 * 3, 255), viewport, boxes).find(
    ({ id }) => id === 1,
  );
  expect(items.filter((item) => intersect(item, badge.box)?.height > 4 && item.x <= badge.box.x)).toEqual([]);
});

test('an icon with no room round it gets a leader line', async () => {
  const icons = grid(3, 3, 16, 16, 100);
  const placed = layOutMarks((await pixelsOf(await withIcons(icons))).rgb, viewport, numbered(icons, 10));
  const { frame, badge } = placed.find(({ id }) => id === 14);
  expect(icons.some((icon) => intersect(icon, badge.box))).toBe(false);
  expect(encloses(frame.box, { ...badge.leaderEnd, width: 0, height: 0 })).toBe(true);
});

test("a column header's leader line does not end on the handle at its edge", () => {
  const [left, right] = [box(344, 139, 10, 56), box(494, 139, 10, 56)];
  const buttons = [box(402, 153, 28, 28), box(466, 153, 28, 28)];
  const beside = [box(249, 139, 100, 56), box(499, 139, 100, 56), box(249, 195, 350, 52)];
  const boxes = [box(349, 139, 150, 56), left, right, ...buttons, ...beside, box(199, 139, 666, 446)];
  // Below its top edge the grid is full of ink, so the header's badge must stand above it.
  const rgb = Buffer.alloc(1280 * 800 * 3, 255).fill(
    Buffer.from([0, 0, 0, 255, 255, 255, 255, 255, 255]),
    1280 * 152 * 3,
  );
  const { badge } = layOutMarks(rgb, viewport, numbered(boxes)).find(({ id }) => id === 1);
  expect(badge.leaderEnd.x).toBeGreaterThan(left.x + left.width);
  expect(badge.leaderEnd.x).toBeLessThan(right.x);
});
