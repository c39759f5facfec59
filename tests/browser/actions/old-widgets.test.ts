import { expect, test } from 'vitest';
import { open, slowly } from './stage.js';

test('a dragged item passes the middle of its target, from either side', async () => {
  const row = (name: string) =>
    `<div style="height: 40px; cursor: grab; user-select: none" onmouseup="document.title = Math.sign(event.offsetY - 20)">${name}</div>`;
  const { driver, spot, page } = await open(['Ash', 'Elm', 'Oak'].map(row).join(''));
  await driver.drag(await spot('Ash'), await spot('Elm'));
  expect(await page.title()).toBe('1');
  await driver.drag(await spot('Oak'), await spot('Elm'));
  expect(await page.title()).toBe('-1');
});

test('a point on a text area reaches the grip that is laid over its corner', async () => {
  const { driver, spot, page } = await open(
    `<div style="position: relative; width: fit-content">
       <textarea aria-label="Notes" style="display: block; width: 200px; height: 100px"></textarea>
       <i style="position: absolute; right: 0; bottom: 0; padding: 8px" onmousedown="document.title = 'gripped'"></i>
     </div>`,
  );
  await driver.click({ ...(await spot('Notes')), at: { x: 0.98, y: 0.97 } });
  expect(await page.title()).toBe('gripped');
});

test('typing reaches a terminal that empties its invisible field at each key', async () => {
  const { driver, spot, page } = await open(
    `<output></output><input aria-label="Keys" style="opacity: 0"
       onkeydown="this.previousSibling.value += event.key" oninput="this.value = ''">`,
  );
  await driver.type(await spot('Keys'), 'ls\n');
  expect(await page.textContent('output')).toBe('lsEnter');
});

test('a click lands on an icon whose picture is swapped by the hover', async () => {
  const svg =
    '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><rect width="20" height="20"/></svg>';
  const picture = slowly(0, svg, { 'content-type': 'image/svg+xml' });
  const { driver, spot, page } = await open({
    '/': `<style>span { content: url(more.svg); height: 20px } span:hover { content: url(lit.svg) }</style>
          <span onclick="document.title = 'clicked'"></span>`,
    '/more.svg': picture,
    '/lit.svg': picture,
  });
  await driver.click(await spot(''));
  expect(await page.title()).toBe('clicked');
});
