import { expect, test } from 'vitest';
import { ActionFailure } from '../../../src/browser/driver-types.js';
import { open } from './stage.js';

test('a number stays with the node that was observed', async () => {
  const { driver, page, spot } = await open(
    '<button id="b">Save</button><script>onclick = (e) => (window.hit = e.target.textContent)</script>',
  );
  const save = await spot('Save');
  await page.evaluate('b.insertAdjacentHTML("beforebegin", "<button>Delete</button>")');
  await driver.click(save);
  expect(await page.evaluate('hit')).toBe('Save');
  await page.evaluate('b.outerHTML = "<button>Other</button>"');
  await expect(driver.click(save)).rejects.toThrow(ActionFailure);
});

test('double click, a disabled button and a hover menu', async () => {
  const { driver, spot, click, text } =
    await open(`<style>a { display: none } div:hover a { display: block }</style>
    <button ondblclick="textContent = 'Twice'">Once</button><button disabled>Off</button>
    <div><button>Menu</button><a href="#" onclick="document.body.append('Picked')">Item</a></div>`);
  await driver.click(await spot('Once'), 2);
  await expect(driver.click(await spot('Off'))).rejects.toThrow('disabled');
  await driver.hover(await spot('Menu'));
  await driver.settle();
  await click('Item');
  expect(await text()).toMatch(/Twice[^]*Picked/);
});

test.each([
  [
    'native',
    `card.draggable = true; bin.ondragover = (e) => e.preventDefault(); bin.ondrop = () => bin.append(card)`,
  ],
  [
    'pointer-driven',
    `let held, moves = 0; card.onpointerdown = () => setTimeout(() => (held = true), 150);
     onpointermove = () => held && moves++; bin.onpointerup = () => moves > 3 && bin.append(card)`,
  ],
])('a %s drag moves the card', async (_, script) => {
  const { driver, page, point } = await open(
    `<p id="card">Card</p><div id="bin" style="margin-top: 200px; height: 99px"></div><script>${script}</script>`,
  );
  await driver.drag(await point('#card'), await point('#bin'));
  await driver.settle();
  expect(await page.evaluate('card.parentNode.id')).toBe('bin');
});

const TALL = '<div style="height: 1500px">Rows</div>';

test('scroll hides no line behind a sticky header, and says when nothing moved', async () => {
  const { driver, page } = await open(`<style>html { scroll-behavior: smooth } body { margin: 0 }</style>
    <header style="position: sticky; top: 0; height: 200px">Top</header>${TALL}`);
  await expect(driver.scroll('up')).rejects.toThrow('already at its top');
  await driver.scroll('down');
  expect(await page.evaluate('scrollY')).toBe(510);
  await driver.scroll('down');
  await expect(driver.scroll('down')).rejects.toThrow('already at its bottom');
  await expect(driver.scroll('right')).rejects.toThrow('Nothing moved');
});

test('scroll takes the main pane when the window is fixed, or the pane that is named', async () => {
  const { driver, page, point } = await open(`<body style="margin: 0; display: flex; height: 100vh">
    <nav id="side" style="width: 200px; overflow: auto">${TALL}</nav><main id="main" style="flex: 1; overflow: auto">${TALL}</main>`);
  await driver.scroll('down');
  expect(await page.evaluate('[side.scrollTop, main.scrollTop]')).toEqual([0, 680]);
  await driver.scroll('down', await point('#side'));
  expect(await page.evaluate('[side.scrollTop, main.scrollTop]')).toEqual([680, 680]);
});

test('scroll takes a dialog before the page behind it', async () => {
  const { driver, page } = await open(
    `${TALL}<dialog id="box" style="height: 300px">${TALL}</dialog><script>box.showModal()</script>`,
  );
  await driver.scroll('down');
  expect(await page.evaluate('[scrollY, box.scrollTop > 200]')).toEqual([0, true]);
});

test('scroll moves a window that hides its overflow, unless a dialog is in front', async () => {
  const { driver, page } = await open(
    `<body style="margin: 0; overflow: hidden">${TALL}<dialog id="box">Sure?</dialog>`,
  );
  await driver.scroll('down');
  expect(await page.evaluate('scrollY')).toBe(680);
  await page.evaluate('box.showModal()');
  await expect(driver.scroll('up')).rejects.toThrow('in front of the page');
  expect(await page.evaluate('scrollY')).toBe(680);
  await page.evaluate('box.close()');
  await driver.scroll('up');
  await expect(driver.scroll('up')).rejects.toThrow('the page is already at its top');
});

test('scroll reaches a page that is one cross-origin frame', async () => {
  const { driver, page } = await open({
    '/': '<iframe src="OTHER/f" style="position: absolute; inset: 0; width: 100%; height: 100%; border: 0"></iframe>',
    '/f': TALL,
  });
  await driver.scroll('down');
  expect(await page.frames()[1].evaluate('scrollY')).toBe(680);
});

test('a click reaches a shape that the page brings to the front whenever the mouse enters it', async () => {
  const { driver, page, point } = await open(`<svg width="200" height="100">
    <rect width="80" height="80" onmouseover="parentNode.append(this)" onmouseup="document.title = 'Chosen'"/>
    <circle cx="150" cy="40" r="30"/></svg>`);
  await driver.click(await point('rect'));
  expect(await page.title()).toBe('Chosen');
});

test.each(['control', 'point'])(
  'a click on a %s lands though leaving a field moves the button',
  async (kind) => {
    const { driver, page, spot, point } = await open(`<input aria-label="Name" onblur="hint.hidden = false">
    <p id="hint" hidden style="height: 60px">Looks good</p>
    <div><button onclick="document.title = 'Saved'">Save</button></div>`);
    await driver.type(await spot('Name'), 'Ann');
    const save = await spot('Save');
    await driver.click(kind === 'point' ? await point('button') : save);
    expect(await page.title()).toBe('Saved');
  },
);
