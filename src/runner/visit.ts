import type { Browser } from 'playwright';
import type { Driver } from '../browser/driver-types.js';
import { attachDriver } from '../browser/driver.js';
import type { Settings } from '../records/run.js';
import type { Scene } from '../tasks/task.js';

export type VisitOptions = Pick<Settings, 'viewport' | 'locale' | 'auth'>;

/** Opens a scene's page with fresh storage, lets it settle, and hands it to `use`. */
export async function visit<T>(
  browser: Pick<Browser, 'newContext'>,
  scene: Pick<Scene, 'url'> & Partial<Scene>,
  options: VisitOptions,
  use: (driver: Driver) => Promise<T>,
): Promise<T> {
  const context = await browser.newContext({
    viewport: options.viewport,
    locale: options.locale,
    ...scene.window,
  });
  try {
    const page = context.pages()[0] ?? (await context.newPage());
    const driver = await attachDriver(page);
    await page.goto(scene.url);
    await scene.prepare?.(page);
    await driver.settle();
    return await use(driver);
  } finally {
    // A browser that died after the check must not cost an episode its score.
    await context.close().catch(() => undefined);
  }
}
