import { expect, test } from 'vitest';
import { usePages } from './pages.js';

const { open } = usePages();

test('gives up on a hung page', async () => {
  const { page, observer } = await open('<p>Text</p>');
  await page.evaluate('void setTimeout(() => { for (;;); })');
  await page.waitForTimeout(100);
  await expect(observer.snapshot('viewport')).rejects.toThrow('did not answer within 15 s');
  await observer.detach();
});
