import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { visit } from '../../src/runtime/visit.js';
import { options, sharedBrowser, site } from './stage.js';

const browser = await sharedBrowser();

test.each([
  ['the page', '<input>'],
  ['a frame', '<iframe srcdoc="<input>"></iframe>'],
  ['a shadow root', '<div><template shadowrootmode="open"><input></template></div>'],
])('a focused field in %s shows its caret in every screenshot', async (_, html) => {
  const { url } = await site({ '/': html });
  await visit(browser, { url }, options, async ({ page }) => {
    await page.frames().at(-1).focus('input');
    const shots = new Set<string>();
    // A blink hides it for half of each second.
    for (let shot = 0; shot < 4; shot++) {
      shots.add((await page.screenshot({ caret: 'initial' })).toString('base64'));
      await sleep(200);
    }
    expect(shots.size).toBe(1);
    expect(shots).not.toContain((await page.screenshot({ caret: 'hide' })).toString('base64'));
  });
});
