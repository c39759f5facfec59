import { expect, test } from 'vitest';
import { openWidget } from './stage.js';

test.each(['monaco', 'codemirror5', 'codemirror6', 'ace', 'quill', 'prosemirror'])(
  '%s opens with its text',
  async (name) => {
    const { state, page } = await openWidget(name, { text: 'one\ntwo' });
    expect(await state()).toBe('one\ntwo');
    expect(await page.innerText('main')).toContain('two');
  },
);

test.each([
  ['mui', 'Toppings'],
  ['ag-grid', 'Part 3'],
])('%s is drawn', async (name, words) => {
  expect(await (await openWidget(name)).text()).toContain(words);
});
