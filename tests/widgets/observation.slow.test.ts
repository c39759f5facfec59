import { expect, test } from 'vitest';
import { renderPageText } from '../../src/routes/text/page-text.js';
import { openWidget } from './stage.js';

const CODE = 'if ready:\n    send()\n\nstop()';

async function observe(name: string, options = {}) {
  const { driver, page } = await openWidget(name, options);
  const look = async () => {
    await driver.settle();
    const snapshot = await driver.snapshot('viewport');
    return { ...snapshot, text: renderPageText(snapshot) };
  };
  return { page, look, ...(await look()) };
}

test.each([
  ['monaco', {}],
  ['monaco', { editContext: false }],
  ['codemirror5', {}],
  ['codemirror6', {}],
  ['ace', {}],
])('%s %o is one field, with its indentation', async (name, options) => {
  const { controls, text } = await observe(name, { text: CODE, ...options });
  expect(controls, text).toMatchObject([{ role: 'textbox', value: CODE }, { name: 'Save' }]);
  expect(text.match(/send/g)).toHaveLength(1);
});

test.each(['monaco', 'codemirror6'])('%s says that it holds more than it draws', async (name) => {
  const { controls } = await observe(name, {
    text: Array.from({ length: 900 }, (_, at) => `n = ${at}`).join('\n'),
  });
  expect(controls.find(({ role }) => role === 'textbox')).toMatchObject({ valueIsPartial: true });
});

test('Quill gives its paragraphs as lines', async () => {
  const { controls } = await observe('quill', { text: 'One\nTwo' });
  expect(controls.filter(({ role }) => role === 'textbox')).toMatchObject([{ value: 'One\nTwo' }]);
});

test('AG Grid reads as a table, in the order that it is drawn after sorting', async () => {
  const { page, look, text } = await observe('ag-grid', { rows: 4 });
  expect(text).toMatch(/"Item".* \| .*"Stock".* \| .*"Site"/);
  expect(text).toMatch(/cell "Part 2" \| \[\d+\] cell "7" \| \[\d+\] cell "Leeds"/);
  for (const order of ['ascending', 'descending']) {
    await page.getByText('Stock').click();
    await page.waitForSelector(`[aria-sort=${order}]`);
  }
  const sorted = (await look()).text;
  expect(sorted).toMatch(/"Stock" sorted descending/);
  expect(sorted.match(/(?<=Part )\d/g)).toEqual(['4', '3', '2', '1']);
});

test("MUI's slider has its name, value and track", async () => {
  expect((await observe('mui')).text).toMatch(/track ""\n\[\d+\] slider "Volume" value="\d+" range=0\.\.100/);
});
