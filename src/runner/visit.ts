import type { Browser } from 'playwright';
import type { Driver } from '../browser/driver-types.js';
import { attachDriver } from '../browser/driver.js';
import type { Settings } from '../records/run.js';

/** Opens `url` with fresh storage, lets it settle, and hands it to `use`. */
export async function visit<T>(
  browser: Browser,
  url: string,
  { viewport, locale }: Pick<Settings, 'viewport' | 'locale'>,
  use: (driver: Driver) => Promise<T>,
): Promise<T> {
  const context = await browser.newContext({ viewport, locale });
  try {
    const page = await context.newPage();
    const driver = await attachDriver(page);
    await page.goto(url);
    await driver.settle();
    return await use(driver);
  } finally {
    // A browser that died after the check must not cost an episode its score.
    await context.close().catch(() => undefined);
  }
}
