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

test('each of two episodes pastes what it copied itself', async () => {
  const [first, second] = [await copied('first'), await copied('second')];
  expect((await first()).value).toBe('first');
  expect(await second()).toEqual({ value: 'second', title: 'pasted' });
});
