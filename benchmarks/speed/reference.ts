// What a page holds, by Chromium's account. No code of ours or of a peer takes part.
import type { Page } from 'playwright';
import type { Tab } from './tools/tool.js';
import { CONTROL_ROLES } from './tools/tree.js';

/** Runs in the page: whether a person could see the element, scrolling if need be. */
function isVisible(element: Element): boolean {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  let { left, top, right, bottom } = element.getBoundingClientRect();
  for (let above = element.parentElement; above && above !== document.body; above = above.parentElement) {
    const { overflowX, overflowY } = getComputedStyle(above);
    const clip = above.getBoundingClientRect();
    if (/hidden|clip/.test(overflowX))
      [left, right] = [Math.max(left, clip.left), Math.min(right, clip.right)];
    if (/hidden|clip/.test(overflowY))
      [top, bottom] = [Math.max(top, clip.top), Math.min(bottom, clip.bottom)];
  }
  return right - Math.max(left, 0) > 1 && bottom - Math.max(top, 0) > 1;
}

/** Runs in the page. */
function visibleText(visible: typeof isVisible): string {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const parts: string[] = [];
  for (let node = walker.nextNode(); node; node = walker.nextNode())
    if (node.nodeValue?.trim() && visible(node.parentElement!)) parts.push(node.nodeValue);
  return parts.join('\n');
}

export const referenceText = async (tab: Tab): Promise<string> =>
  String(await tab.evaluate(`(${visibleText.toString()})(${isVisible.toString()})`));

/** The names of the visible, enabled controls in the accessibility tree. */
export async function referenceControls(page: Page): Promise<string[]> {
  const session = await page.context().newCDPSession(page);
  const { nodes } = await session.send('Accessibility.getFullAXTree');
  const enabled = nodes.filter(
    ({ ignored, role, properties = [] }) =>
      !ignored &&
      CONTROL_ROLES.has(String(role?.value)) &&
      !properties.some(({ name, value }) => name === 'disabled' && value.value),
  );
  const names = enabled.map(async ({ backendDOMNodeId: backendNodeId, name }) => {
    const { object } = await session.send('DOM.resolveNode', { backendNodeId });
    // The parts of a native control, such as a date field's month, lie in a shadow root of the browser's.
    const { result } = await session.send('Runtime.callFunctionOn', {
      objectId: object.objectId,
      functionDeclaration: `function () { return this.getRootNode().host?.localName !== 'input' && (${isVisible.toString()})(this); }`,
    });
    return result.value === true ? [String(name?.value ?? '')] : [];
  });
  const controls = (await Promise.all(names)).flat();
  await session.detach();
  return controls;
}
