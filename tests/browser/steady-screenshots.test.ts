import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { launchBrowser } from '../../src/browser/launch/launch.js';

test('a focused field shows its caret in every screenshot', async () => {
  const browser = await launchBrowser();
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 200, height: 50 } });
  await page.setContent('<input>');
  await page.focus('input');
  const shots = new Set<string>();
  // A blink hides it for half of each second.
  for (let shot = 0; shot < 4; shot++) {
    shots.add((await page.screenshot({ caret: 'initial' })).toString('base64'));
    await sleep(200);
  }
  expect(shots.size).toBe(1);
  expect(shots).not.toContain((await page.screenshot({ caret: 'hide' })).toString('base64'));
});
