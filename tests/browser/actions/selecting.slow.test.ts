import { expect, test } from 'vitest';
import { open } from './stage.js';

test('a native select takes a label, open or shut, and refuses what it lacks', async () => {
  const { driver, page, spot, point, click } =
    await open(`<select aria-label="Size" onchange="window.chosen = value">
    <option>Small<option>Extra large<option value="l">Large<option>Medium (popular)<option disabled>Huge</select>`);
  await driver.select(await spot('Size'), 'large');
  expect(await page.evaluate('chosen')).toBe('l');
  await click('Size');
  await driver.select(await point('select'), 'Medium');
  expect(await page.evaluate('[chosen, !!document.querySelector(":open")]')).toEqual([
    'Medium (popular)',
    false,
  ]);
  await expect(driver.select(await spot('Size'), 'Huge')).rejects.toThrow('disabled');
  await expect(driver.select(await spot('Size'), 'Extra')).rejects.toThrow('no option');
});

/** A drop-down with no roles, whose list holds only the rows in view and is moved by script. */
const VIRTUAL = `<a href="#wrong">Item 3</a><button id="opener">Choose</button>
  <div id="list" hidden style="position: absolute; height: 150px; width: 200px; overflow: hidden"><div id="rows" style="height: 1200px"></div></div>
  <script>
    const draw = () => {
      const first = Math.floor(list.scrollTop / 30);
      rows.innerHTML = [0, 1, 2, 3, 4, 5].map((n) => n + first).filter((n) => n < 40).map((n) =>
        '<div style="position: absolute; cursor: pointer; height: 30px; width: 100%; top: ' + n * 30 + 'px">Item ' + n + '</div>').join('');
    };
    document.getElementById('opener').onclick = () => setTimeout(() => { list.hidden = !list.hidden; draw(); }, 50);
    list.onwheel = (event) => { event.preventDefault(); list.scrollTop += event.deltaY; draw(); };
    rows.onclick = ({ target }) => { window.chosen = target.textContent; list.hidden = true; };
  </script><div style="height: 3000px"></div>`;

test('a custom drop-down is opened and scrolled to the option', async () => {
  const { driver, page, spot, click } = await open(VIRTUAL);
  for (const label of ['Item 3', 'Item 37', 'Item 1']) {
    await driver.select(await spot('Choose'), label);
    expect(await page.evaluate('chosen')).toBe(label);
  }
  await click('Choose');
  await driver.select(await spot('Choose'), 'Item 2');
  expect(await page.evaluate('chosen')).toBe('Item 2');
  await expect(driver.select(await spot('Choose'), 'Item 99')).rejects.toThrow('no option');
  expect(await page.evaluate('[scrollY, location.hash]')).toEqual([0, '']);
});

test('an option is told from the cells of its name, whether the list covers them, half covers them or neither', async () => {
  const cell = (text) => `<p onclick="window.chosen = 'a cell'">${text}</p>`;
  const { driver, page, spot } =
    await open(`<style>p { margin: 0; height: 40px; width: 200px; cursor: pointer }
      #list { position: absolute; width: 220px; background: white } #list p { height: 30px; margin-left: 4px }</style>
    <button onclick="list.hidden = false" style="display: block">Team</button>
    <div>${['Sales', 'Legal', 'Sales'].map(cell).join('')}</div>
    <div id="list" hidden style="margin-top: -120px" onclick="window.chosen = event.target.textContent; hidden = true">
      <p>Legal</p><p>Sales</p></div>`);
  for (const label of ['Sales', 'Legal']) {
    await driver.select(await spot('Team'), label);
    expect(await page.evaluate('chosen')).toBe(label);
  }
});

test('a combobox is searched by typing', async () => {
  const { driver, page, spot } = await open(`<input role="combobox" aria-label="City"
    oninput="setTimeout(() => (found.innerHTML = ['Osaka East', 'Osaka'].filter((it) => it.startsWith(value)).map((it) => '<li role=option>' + it).join('')), 100)">
    <ul id="found" role="listbox" onclick="window.chosen = event.target.textContent"></ul>`);
  await driver.select(await spot('City'), 'Osaka');
  expect(await page.evaluate('chosen')).toBe('Osaka');
});

test('an option is found though the search knows only the end of its label', async () => {
  const { driver, page, spot } = await open(`<input role="combobox" aria-label="City"
    oninput="found.innerHTML = value === 'Lyon' ? '<li role=option>USA / Lyon<li role=option>France / Lyon' : ''">
    <ul id="found" role="listbox" onclick="window.chosen = event.target.textContent"></ul>`);
  await driver.select(await spot('City'), 'France / Lyon');
  expect(await page.evaluate('chosen')).toBe('France / Lyon');
});

test('opening a list of chips removes none of them, however they fill its box', async () => {
  const chip = `<button onclick="event.stopPropagation(); this.remove()" style="flex: 1; border: 0">×</button>`;
  const { driver, page, spot } =
    await open(`<div style="width: 200px; cursor: pointer" onclick="list.hidden = false">
    <div style="display: flex; height: 40px" onmousedown="void 0">${chip}
      <input role="combobox" aria-label="Stage" style="width: 10px; padding: 0; border: 0">${chip.replace('flex: 1', 'flex: 2')}</div></div>
    <ul id="list" role="listbox" hidden onclick="window.chosen = event.target.textContent"><li role="option">Test</ul>`);
  await driver.select(await spot('Stage'), 'Test');
  expect([await page.evaluate('chosen'), await page.locator('button').count()]).toEqual(['Test', 2]);
});
