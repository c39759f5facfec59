import type { Page } from 'playwright';
import type { Scope } from '../../../src/browser/snapshot-types.js';
import type { Tool } from './tool.js';

/** Runs in the page. It names nothing, enters no frame or shadow root, and skips whatever has an off-screen parent. */
function bareWalk(viewportOnly: boolean): string {
  const lines: string[] = [];
  const visit = (element: Element): void => {
    if (!element.checkVisibility()) return;
    if (viewportOnly) {
      const { top, bottom, height } = element.getBoundingClientRect();
      if (height > 0 && (top > innerHeight || bottom < 0)) return;
    }
    if (element.matches('a[href], button, input, select, textarea')) lines.push(element.localName);
    for (let child = element.firstChild; child; child = child.nextSibling)
      if (child instanceof Element) visit(child);
      else if (child instanceof Text && child.data.trim()) lines.push(child.data.trim());
  };
  for (const child of document.body.children) visit(child);
  return lines.join('\n');
}

/** The least that any tool must do. It shows what is possible, and is not a right observation. */
export async function floor(page: Page, scope: Scope): Promise<Tool> {
  const session = await page.context().newCDPSession(page);
  const expression = `(${bareWalk.toString()})(${scope === 'viewport'})`;
  const observe = async (): Promise<string> => {
    const { result, exceptionDetails } = await session.send('Runtime.evaluate', { expression });
    if (exceptionDetails) throw new Error(result.description);
    return result.value as string;
  };
  return {
    name: `floor, ${scope}`,
    kind: 'floor',
    scope,
    tab: page,
    observe,
    async aim(name) {
      const box = (await page.getByRole('button', { name, exact: true }).boundingBox())!;
      return async () => {
        await page.mouse.click(box.x + 5, box.y + 5);
        // A navigation may take the document away under this call.
        const seen = await observe().catch(() => '');
        return () => seen;
      };
    },
  };
}
