import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launchBrowser } from '../../src/browser/launch/launch.js';
import { centre, contains } from '../../src/base/geometry.js';
import { analyseImage } from '../../src/mock/vision/analyse.js';
import { stopOcr } from '../../src/mock/vision/ocr.js';
import { readText } from '../../src/mock/vision/phrases.js';
import { drawMarks } from '../../src/routes/marks/draw.js';
import { serveSite } from '../../src/tasks/server.js';

const viewport = { width: 1280, height: 800 };
const ICONS = ['trash-2', 'star', 'download', 'upload', 'archive', 'printer'];
const COLOURS = ['red', 'amber', 'green', 'blue', 'purple', 'grey'];
const BARS = [40, 90, 25, 70];
const icon = (name, at) =>
  `<button class="icon" id="${name}" style="color: var(--${at % 2 ? 'ink' : COLOURS[at]})">
    ${readFileSync(`node_modules/lucide-static/icons/${name}.svg`, 'utf8')}</button>`;
const BODY = `<main>
  <p>Your access code is maple-4821</p>
  <div class="row"><label>Full name<input value="Vera Castro"></label><button class="primary">Save changes</button></div>
  <table><tr><td>2025-11-19</td><td>$1,760.34</td><td>订单编号</td><td><button>Delete</button></td></tr></table>
  <p>${ICONS.map(icon).join('')}</p>
  <div class="row">${COLOURS.map((name) => `<i id="${name}" style="padding: 7px; border-radius: 50%; background: var(--${name})"></i>`).join('')}</div>
  <div class="row">${BARS.map((height) => `<i style="width: 40px; height: ${height}px; background: teal"></i>`).join('')}</div>
</main>`;
const WORDS = [
  '$1,760.34',
  '2025-11-19',
  'Delete',
  'Full name',
  'Save changes',
  'Vera Castro',
  'Your access code is maple-4821',
  '订单编号',
];

let image, marks, places;
async function readAll(analysis) {
  const read = await Promise.all(analysis.textBoxes().map(readText));
  return read.filter(Boolean).sort();
}
const texts = (phrases) => phrases.map(({ text }) => text).sort();
const namesAt = (boxes) => boxes.map((box) => places.find((place) => contains(place.box, centre(box)))?.name);

beforeAll(async () => {
  const [browser, site] = await Promise.all([launchBrowser(), serveSite('test_pages')]);
  const page = await browser.newPage({ viewport });
  await page.goto(new URL('/orders-zh/', site.url).href);
  await page.evaluate(async (body) => {
    document.body.innerHTML = body;
    document.body.getBoundingClientRect();
    await document.fonts.ready;
  }, BODY);
  const measure = (selector) =>
    page.$$eval(selector, (all) =>
      all.map((one) => ({ name: one.id, box: one.getBoundingClientRect().toJSON() })),
    );
  places = await measure('[id]');
  marks = (await measure('button, input')).map(({ box }, at) => ({ id: at + 1, box }));
  image = (await drawMarks(await page.screenshot(), viewport, marks)).data;
  await Promise.all([browser.close(), site.close()]);
});
afterAll(stopOcr);

test('reads words in and out of marks, on dark fills and in Chinese, and no badge or icon', async () => {
  expect(await readAll(await analyseImage(image))).toEqual(WORDS);
});

test('finds words that stand alone or in a sentence, and not those that are absent', async () => {
  const analysis = await analyseImage(image);
  for (const words of WORDS) expect(texts(await analysis.find(words))).toEqual([words]);
  expect(texts(await analysis.find('Access code'))).toEqual(['Your access code is maple-4821']);
  expect(await analysis.find('maple-482')).toEqual([]);
});

test('reads the same backwards from a cold start, and side by side', async () => {
  await stopOcr();
  const backwards = [];
  for (const phrase of (await analyseImage(image)).textBoxes().toReversed())
    backwards.unshift(await readText(phrase));
  await stopOcr();
  const read = async () => Promise.all((await analyseImage(image)).textBoxes().map(readText));
  expect(await Promise.all([read(), read()])).toEqual([backwards, backwards]);
});

test('tells icons apart, in any ink', async () => {
  const analysis = await analyseImage(image);
  for (const name of ICONS) expect(namesAt(await analysis.icons(name))).toEqual([name]);
  for (const name of ['heart', 'x', 'arrow-down', 'inbox']) expect(await analysis.icons(name)).toEqual([]);
});

test('tells colours apart, and measures bars', async () => {
  const analysis = await analyseImage(image);
  for (const name of COLOURS) expect(namesAt(analysis.patches(name))).toEqual([name]);
  expect(analysis.bars().map(({ height }) => height)).toEqual(BARS);
});

test.each([
  ['blank', (picture) => picture.linear(0, 255)],
  ['blurred', (picture) => picture.blur(3)],
])('a %s image reads as nothing', async (_, spoil) => {
  const analysis = await analyseImage(await spoil(sharp(image)).jpeg().toBuffer());
  expect([analysis.marks, await readAll(analysis), await analysis.icons('star')]).toEqual([[], [], []]);
});
