import type { Page } from 'playwright';
import { click } from '../../../src/browser/input/pointer.js';
import type { AttachedDriver } from '../../../src/browser/driver-types.js';
import type { Scope } from '../../../src/browser/snapshot-types.js';
import { renderPageText } from '../../../src/routes/text/page-text.js';
import type { Tool } from './tool.js';

const CONTROL = /^\s*\[\d+\] \S+(.*)$/gm;

export function ours(driver: AttachedDriver, scope: Scope): Tool & { tab: Page } {
  const observe = async (): Promise<string> => renderPageText(await driver.snapshot(scope));
  return {
    name: `routebench, ${scope}`,
    kind: 'ours',
    scope,
    tab: driver.page,
    observe,
    content: (text) => ({
      controls: [...text.matchAll(CONTROL)].map(([, label]) => label ?? ''),
      text: text.replace(CONTROL, '$1'),
    }),
    async aim(button) {
      await driver.settle();
      const control = (await driver.snapshot(scope)).controls.find(({ name }) => name === button);
      if (!control) throw new Error(`routebench lists no "${button}".`);
      return async () => {
        await driver.act((input) => click(input, { control }));
        await driver.settle();
        const seen = await observe();
        return () => seen;
      };
    },
  };
}
