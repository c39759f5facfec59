import { describe, expect, test } from 'vitest';
import { playWith } from '../agent/scripted.js';
import { openWidget, serveWidget } from './stage.js';

const numbered = (word: string) =>
  Array.from({ length: 300 }, (_, at) => `${' '.repeat(at % 3)}${word}(${at})`).join('\n');
const CODE =
  'def send(items):\n    for item in items:\n        post({"id": [item], \'to\': "Köln"})\n\nsend(\n';
const INSIDE = { point: { x: 300, y: 70 } };

describe.each([
  ['monaco', {}],
  ['monaco', { editContext: false }],
  ['codemirror5', {}],
  ['codemirror6', {}],
  ['ace', {}],
])('%s %j', (name, options) => {
  test('type replaces all of the code, exactly', async () => {
    const { driver, state } = await openWidget(name, { text: numbered('old'), ...options });
    for (const text of [CODE, numbered('new'), 'print("a", [b', '', '  x = 1']) {
      await driver.type(INSIDE, text);
      expect(await state()).toBe(text);
    }
    expect(driver.takeNotices()).toEqual([]);
    await driver.press('2');
    expect(await state()).toBe('  x = 12');
    await expect(driver.press('Control+v')).rejects.toThrow('Nothing has been copied');
  });

  test('it is one field, which has the focus after a click and takes text by its number', async () => {
    const { driver, state } = await openWidget(name, { text: 'old\n'.repeat(9), ...options });
    await driver.click(INSIDE);
    await driver.settle();
    const fields = (await driver.snapshot('viewport')).controls.filter(({ role }) => role === 'textbox');
    expect(fields).toMatchObject([{ focused: true }]);
    await driver.type({ control: fields[0] }, CODE);
    expect(await state()).toBe(CODE);
  });
});

test.each([
  ['at a point', [`type(300, 70, ${JSON.stringify(CODE + 'x')})`]],
  ['after a click', ['click(300, 70)', `type(${JSON.stringify(CODE + 'x')})`]],
])('on pixels, a reply replaces the code in Monaco %s', async (_, replies) => {
  let held;
  const url = await serveWidget('monaco', { text: numbered('old') });
  const onCall = async (tab) => void (held = await tab.evaluate('(async () => (await mounted)())()'));
  const { steps } = await playWith('pixels', '', [...replies, 'finish("42")'], { url }, { onCall });
  expect([steps.at(-2).result, held]).toEqual(['ok', CODE + 'x']);
});

test('scroll moves the lines of Monaco, which only listens for the wheel', async () => {
  const { driver, page } = await openWidget('monaco', { text: numbered('old') });
  await driver.scroll('down', INSIDE);
  await driver.settle();
  expect(await page.locator('.view-lines').innerText()).not.toContain('old(0)');
});

test.each(['monaco', 'codemirror5', 'ace'])('type fails in a read-only %s', async (name) => {
  const { driver, state } = await openWidget(name, { text: 'kept', readOnly: true });
  for (const text of ['one', 'one\ntwo'])
    await expect(driver.type(INSIDE, text)).rejects.toThrow(/did not keep|read-only/);
  expect(await state()).toBe('kept');
});

test.each(['quill', 'prosemirror'])('type keeps the lines of a text in %s', async (name) => {
  const { driver, spot, state } = await openWidget(name, { text: 'Old\nwords' });
  for (const text of ['Line one\nLine two', 'Привет', '', 'Dear Ann,\n\nThank you.']) {
    await driver.type(await spot('Note'), text);
    expect(await state()).toBe(text);
  }
  expect(driver.takeNotices()).toEqual([]);
});

test("type sets MUI's slider, and its time and date fields", async () => {
  const { driver, point, state } = await openWidget('mui');
  await driver.type(await point('.MuiSlider-rail'), '80');
  await expect(driver.type(await point('.MuiSlider-rail'), '120')).rejects.toThrow('out of range');
  expect(await state()).toMatchObject({ volume: 80 });
  for (const [text, time] of [
    ['2:30 PM', '14:30'],
    ['00:05', '00:05'],
    ['1145pm', '23:45'],
  ]) {
    await driver.type(await point('[aria-label=Hours]'), text);
    expect(await state()).toMatchObject({ time });
  }
  await driver.type(await point('[aria-label=Minutes]'), '7');
  expect(await state()).toMatchObject({ time: '23:07' });
  for (const [text, day] of [
    ['03/04/2025', '2025-03-04'],
    ['2024-02-29', '2024-02-29'],
    ['31 Jan 2026', '2026-01-31'],
  ]) {
    await driver.type(await point('[aria-label=Day]'), text);
    expect(await state()).toMatchObject({ day });
  }
  await expect(driver.type(await point('[aria-label=Hours]'), '25:00')).rejects.toThrow('does not fit');
});

test.each(['number', 'point'])("select adds to MUI's lists by %s, and removes nothing", async (how) => {
  const { driver, page, state } = await openWidget('mui');
  const choose = async (name: string, labels: string[]) => {
    const { controls } = await driver.snapshot('viewport');
    const control = controls.find((it) => it.role === 'combobox' && it.name === name);
    const { x, y, width, height } = control.box;
    const target = how === 'number' ? { control } : { point: { x: x + width / 2, y: y + height / 2 } };
    for (const label of labels) {
      if (how === 'point') await driver.snapshot('viewport');
      await driver.select(target, label);
      await driver.settle();
    }
    await page.keyboard.press('Escape');
    await driver.settle();
    return target;
  };
  await choose('Size', ['Large', 'Large', 'Medium']);
  await choose('Toppings', ['Ham', 'Olives', 'Ham', 'Pepper', 'Olives']);
  await choose('Tags', ['Urgent', 'Gift', 'Gift']);
  await expect(driver.select(await choose('City', ['Oslo', 'Osaka']), 'Paris')).rejects.toThrow('no option');
  expect(await state()).toMatchObject({
    size: 'Medium',
    toppings: ['Ham', 'Olives', 'Pepper'],
    tags: ['Urgent', 'Gift'],
    city: 'Osaka',
  });
});

test('type and select edit the cells of AG Grid', async () => {
  const { driver, point, state } = await openWidget('ag-grid', { singleClickEdit: true });
  await driver.type(await point('[row-index="1"] [col-id=item]'), 'Hinge\n');
  const site = await point('[row-index="1"] [col-id=site]');
  await driver.click(site);
  await driver.settle();
  await driver.select(site, 'Porto');
  await driver.press('Enter');
  expect((await state()).rows[1]).toMatchObject({ item: 'Hinge', site: 'Porto' });
});
