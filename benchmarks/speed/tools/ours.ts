import type { Page } from 'playwright';
import { click } from '../../../src/browser/input/pointer.js';
import type { AttachedDriver } from '../../../src/browser/driver-types.js';
import { waitForText } from '../../../src/browser/settle/waiting.js';
import type { Scope } from '../../../src/browser/snapshot-types.js';
import { renderPageText } from '../../../src/routes/text/page-text.js';
import { TARGET, type Tool } from './tool.js';

const CONTROL = /^\s*\[\d+\] \S+(.*)$/gm;

export function ours(driver: AttachedDriver, browser: Tool['browser'], scope: Scope): Tool & { tab: Page } {
  const observe = async (): Promise<string> => renderPageText(await driver.snapshot(scope));
  return {
    name: scope === 'page' ? 'routebench' : 'routebench, viewport',
    kind: 'ours',
    scope,
    tab: driver.page,
    browser,
    observe,
    content: (text) => ({
      controls: [...text.matchAll(CONTROL)].map(([, label]) => label ?? ''),
      text: text.replace(CONTROL, '$1'),
    }),
    async aim() {
      await driver.settle();
      const { x, y, width, height } = (await driver.page.locator(TARGET).boundingBox())!;
      const control = await driver.controlAt({ x: x + width / 2, y: y + height / 2 });
      if (!control) throw new Error(`routebench lists no control to click on ${driver.page.url()}.`);
      // The same calls as the agent loop makes.
      return async (words) => {
        if (await driver.hasChanged()) await driver.snapshot(scope);
        await driver.act((input) => click(input, { control }));
        await driver.settle();
        await driver.lastChange();
        if (words) {
          await driver.act((input) => waitForText(input, words), { isMeasured: false });
          await driver.settle();
        }
        return observe();
      };
    },
  };
}
