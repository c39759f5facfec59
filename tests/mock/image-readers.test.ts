import { readFileSync } from 'node:fs';
import sharp from 'sharp';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { launchBrowser } from '../../src/browser/launch/launch.js';
import { stopOcr } from '../../src/mock/vision/ocr.js';
import { markedImageReader, plainImageReader } from '../../src/mock/readers/image-targets.js';
import { drawMarks } from '../../src/routes/marks/draw.js';
import { serveSite } from '../../src/tasks/server.js';

const viewport = { width: 420, height: 800 };
const star = readFileSync('node_modules/lucide-static/icons/star.svg', 'utf8');
const BODY = `<main class="stack" style="background: white">
  <h2>Search</h2>
  <label>Full name<input id="name" value="Vera Castro"></label>
  <label>Office<select id="office"><option>Porto</select></label>
  <label class="tick"><input id="post" type="checkbox">Send by post</label>
  <label class="tick"><input id="weekly" type="radio">Every week</label>
  <div>Read the <a id="terms" href="#" style="text-decoration: underline">contract</a> before you order</div>
  <div class="row">Anna <button id="anna">Remove</button><button id="star" class="icon">${star}</button></div>
  <div class="row">Hugo <button id="hugo">Remove</button><button id="green" class="icon" style="background: var(--green)"></button></div>
  <div class="row" style="align-items: center">Volume <span>20</span>
    <input id="volume" type="range" min="20" max="60" step="5" value="55" style="width: 200px; padding: 0"> 60</div>
  <p><button id="small" style="all: revert; font: 13px 'Inter Variable'">Apply</button></p>
  <button id="search" class="primary">Search</button>
</main>`;
const ELEMENTS = [
  ['name', { text: 'Full name' }, 'field'],
  ['office', { text: 'Office' }, 'field'],
  ['post', { text: 'Send by post' }, 'any'],
  ['weekly', { role: 'radio' }, 'any'],
  ['terms', { text: 'contract', exact: true }, 'any'],
  ['hugo', { text: 'Remove', near: 'Hugo' }, 'any'],
  ['star', { icon: 'star' }, 'any'],
  ['green', { colour: 'green' }, 'any'],
  ['small', { text: 'Apply' }, 'any'],
  ['search', { text: 'Search' }, 'any'],
] as const;

let browser, site;
beforeAll(async () => {
  [browser, site] = await Promise.all([launchBrowser(), serveSite('test_pages')]);
});
afterAll(() => Promise.all([browser.close(), site.close(), stopOcr()]));

describe.each([1, 3])('at a pixel ratio of %d', (ratio) => {
  let page, plain, points, numbers, ids;
  const onPage = (target) => target.split(', ').map((pixels) => Number(pixels) / ratio);
  const idAt = (target) =>
    page.evaluate(([x, y]) => document.elementFromPoint(x, y).closest('[id]')?.id, onPage(target));

  beforeAll(async () => {
    page = await browser.newPage({ viewport, deviceScaleFactor: ratio });
    await page.goto(new URL('/shared/help.html', site.url).href);
    const controls = await page.evaluate(async (body) => {
      document.body.innerHTML = body;
      document.body.getBoundingClientRect();
      await document.fonts.ready;
      return [...document.querySelectorAll('[id]')].map((one) => ({
        name: one.id,
        box: one.getBoundingClientRect().toJSON(),
      }));
    }, BODY);
    ids = controls.map(({ name }) => name);
    const shot = await page.screenshot();
    const marks = controls.map(({ box }, at) => ({ id: at + 1, box }));
    plain = (await drawMarks(shot, viewport, [])).data;
    points = plainImageReader(plain);
    numbers = markedImageReader((await drawMarks(shot, viewport, marks)).data);
  });

  test.each(ELEMENTS)('both readers find %s', async (id, element, purpose) => {
    const [point] = await points.locate(element, purpose);
    expect(await idAt(point)).toBe(id);
    const [number] = await numbers.locate(element, purpose);
    expect(ids[Number(number) - 1]).toBe(id);
  });

  test('words that are absent, or only part of a sentence, are no targets', async () => {
    expect(await points.locate({ text: 'Cancel' }, 'any')).toEqual([]);
    expect(await points.locate({ text: 'before' }, 'any')).toEqual([]);
    expect(await points.locate({ text: 'Remove', near: 'Greta' }, 'any')).toEqual([]);
  });

  test('a slider is set by the numbers at its ends, and never past them', async () => {
    for (const value of ['20', '35', '60']) {
      const { targets } = await points.slide({ text: 'Volume' }, value);
      await page.mouse.click(...onPage(targets[0]));
      expect(await page.inputValue('#volume')).toBe(value);
    }
    expect(await points.slide({ text: 'Volume' }, '65')).toBeUndefined();
    expect(await numbers.slide({ text: 'Volume' }, '40')).toEqual({
      verb: 'click',
      targets: [expect.stringMatching(`^${ids.indexOf('volume') + 1}, (49|50|51)%, `)],
    });
  });

  test('a blank image holds nothing', async () => {
    const blank = plainImageReader(await sharp(plain).linear(0, 255).jpeg().toBuffer());
    for (const [, element, purpose] of ELEMENTS) expect(await blank.locate(element, purpose)).toEqual([]);
  });
});
