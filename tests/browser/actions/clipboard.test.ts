import { expect, test } from 'vitest';
import { open } from './stage.js';

const form = (text: string) =>
  `<textarea aria-label="From">${text}</textarea><input aria-label="To" onpaste="document.title = 'pasted'">`;

async function copied(text: string) {
  const stage = await open(form(text));
  await stage.click('From');
  await stage.driver.press('Ctrl+A Ctrl+C');
  return async () => {
    await stage.click('To');
    await stage.driver.press('Ctrl+V');
    return { value: await stage.page.inputValue('input'), title: await stage.page.title() };
  };
}

test('each of two episodes pastes what it copied itself, and a third nothing', async () => {
  const [first, second] = [await copied('first'), await copied('second')];
  expect(await first()).toEqual({ value: 'first', title: 'pasted' });
  expect(await second()).toEqual({ value: 'second', title: 'pasted' });
  await expect((await open(form(''))).driver.press('Ctrl+V')).rejects.toThrow('Nothing has been copied');
});

test.each([
  "navigator.clipboard.writeText('mine')",
  "navigator.clipboard.write([new ClipboardItem({ 'text/plain': 'mine' })])",
  "document.querySelector('textarea').select(); document.execCommand('cut')",
  "document.oncopy = (e) => { e.clipboardData.setData('text/plain', 'mine'); e.preventDefault() }; document.execCommand('copy')",
])('what a button copies by %s stays with its episode', async (code) => {
  const stage = await open(
    `${form(code.includes('cut') ? 'mine' : '')}<button onclick="${code}">Copy</button>`,
  );
  await stage.click('Copy');
  await copied('theirs');
  await stage.click('To');
  await stage.driver.press('Ctrl+V');
  expect(await stage.page.inputValue('input')).toBe('mine');
});

test('a copy and a paste may come in one action, and a page may handle the paste itself', async () => {
  const own = `<input onpaste="value = event.clipboardData.getData('text').toUpperCase(); return false">`;
  const stage = await open(`<textarea aria-label="From">tea</textarea>${own}`);
  await stage.click('From');
  await stage.driver.press('Ctrl+A Ctrl+C Tab Ctrl+V');
  expect(await stage.page.inputValue('input')).toBe('TEA');
});
