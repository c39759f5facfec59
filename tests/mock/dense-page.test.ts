// A 13 px table with a sidebar, filters and small icon buttons, read with and without marks.
import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { centre, contains } from '../../src/base/geometry.js';
import { launchBrowser } from '../../src/browser/launch/launch.js';
import { markedImageReader, plainImageReader } from '../../src/mock/readers/image-targets.js';
import { analyseImage } from '../../src/mock/vision/analyse.js';
import { stopOcr } from '../../src/mock/vision/ocr.js';
import { wordShape } from '../../src/mock/vision/word-shape.js';
import { drawMarks } from '../../src/routes/marks/draw.js';
import { serveSite } from '../../src/tasks/server.js';

const viewport = { width: 900, height: 420 };
const icon = (name) => readFileSync(`node_modules/lucide-static/icons/${name}.svg`, 'utf8');
const ROWS = [
  ['70412', 'Anna Weber', 'Overdue'],
  ['70413', 'Hugo Lopez', 'Paid'],
  ['70418', 'Vera Castro', 'Overdue'],
  ['70431', 'Omar Singh', 'Draft'],
];
const tools = (id) =>
  ['pencil', 'copy', 'archive'].map(
    (name) => `<button class="icon" id="${name}-${id}">${icon(name)}</button>`,
  );
const row = ([id, name, status], at) => `<tr>
  <td class="tick"><input type="checkbox" id="tick-${id}" ${at < 2 ? 'checked' : ''}></td>
  <td><a href="#" id="link-${id}">${id}</a></td><td>${name}</td><td><span class="badge">${status}</span></td>
  <td><div class="row">${tools(id).join('')}</div></td></tr>`;
const PAGE = `<link rel="stylesheet" href="/shared/admin/admin.css">
  <nav class="sidebar"><a class="row" href="#" id="all">${icon('inbox')}All invoices</a></nav><div></div>
  <main class="stack"><div class="row"><input id="search" value="70418">
    <div class="field"><label>Status</label><select id="status"><option>Any</select></div></div>
  <div class="card flush"><table><tr><th></th><th>Number</th><th>Customer</th><th id="sort">Status</th><th></th></tr>
  ${ROWS.map(row).join('')}</table></div></main>`;

let controls, plain, marked;
beforeAll(async () => {
  const [browser, site] = await Promise.all([launchBrowser(), serveSite('test_pages')]);
  const page = await browser.newPage({ viewport });
  await page.goto(new URL('/shared/help.html', site.url).href);
  await page.setContent(`<!doctype html>${PAGE}`);
  controls = await page.evaluate(async () => {
    document.body.getBoundingClientRect();
    await document.fonts.ready;
    return [...document.querySelectorAll('[id]')].map((one, at) => ({
      id: at + 1,
      name: one.id,
      box: one.getBoundingClientRect().toJSON(),
    }));
  });
  const shot = await page.screenshot();
  [plain, marked] = await Promise.all(
    [[], controls].map(async (marks) => (await drawMarks(shot, viewport, marks)).data),
  );
  await Promise.all([browser.close(), site.close()]);
});
afterAll(stopOcr);

function nameOf(target) {
  const [x, y] = target.split(', ').map(Number);
  return controls.find(({ id, box }) => (y === undefined ? id === x : contains(box, { x, y })))?.name;
}

describe.each([
  ['with marks', () => markedImageReader(marked)],
  ['without marks', () => plainImageReader(plain)],
])('%s', (_, reader) => {
  test.each([
    ['a label after an icon', { text: 'All invoices' }, 'any', 'all'],
    ['a link, not the search box that quotes it', { text: '70418' }, 'any', 'link-70418'],
    ['a field, not the heading with its name', { text: 'Status' }, 'field', 'status'],
    ['a ticked checkbox', { role: 'checkbox', near: '70413' }, 'any', 'tick-70413'],
    ['an icon between two others', { icon: 'copy', near: 'Vera Castro' }, 'any', 'copy-70418'],
  ])('finds %s', async (_, element, purpose, name) => {
    expect(nameOf((await reader().locate(element, purpose))[0])).toBe(name);
  });

  test('finds every row with some words, and takes nothing for what is absent', async () => {
    const targets = await reader().locate({ role: 'checkbox', near: 'Overdue' }, 'every');
    expect(targets.map(nameOf)).toEqual(['tick-70412', 'tick-70418']);
    expect(await reader().locate({ text: '70419' }, 'any')).toEqual([]);
    expect(await reader().locate({ icon: 'bell', near: 'Vera Castro' }, 'any')).toEqual([]);
  });

  test('reads cells by row and column', async () => {
    expect(await reader().read({ row: 'Omar Singh', column: 'Status' })).toEqual({ text: 'Draft' });
    expect(await reader().list({ rows: 'Overdue', except: 'Anna Weber', column: 'Number' })).toEqual([
      '70418',
    ]);
  });
});

test('the shape of some words keeps their own phrase, and rules out most others unread', async () => {
  const image = await analyseImage(plain, false);
  for (const words of ['Anna Weber', 'Hugo Lopez', 'Customer']) {
    const [{ box: own }] = await image.find(words);
    const fitting = image.textBoxes().filter(({ box, ink }) => wordShape(words).fits(box, ink));
    expect(fitting.some(({ box }) => contains(box, centre(own)))).toBe(true);
    expect(fitting.length).toBeLessThan(image.textBoxes().length / 8);
  }
});
