import type { Page } from 'playwright';
import { type Content, stepOf, TARGET, type Tool } from './tool.js';
import { CONTROL_ROLES, treeContent } from './tree.js';

const ATTRIBUTE = / \[(?:ref|cursor|level|active|checked|disabled|expanded|pressed|selected)\b[^\]]*\]/g;

/** Reads lines such as `- link "Home" [ref=e4] [cursor=pointer]:`. */
export function ariaContent(snapshot: string): Content {
  return treeContent(snapshot, (line) => {
    const [, role = '', rest = ''] = /^- '?([\w/]+)(.*)/.exec(line) ?? [];
    return {
      control: rest.includes('[ref=') && (CONTROL_ROLES.has(role) || rest.includes('[cursor=pointer]')),
      text: role === '/url' ? '' : rest.replace(ATTRIBUTE, ''),
    };
  });
}

export function playwright(page: Page, browser: Tool['browser']): Tool {
  const observe = (): Promise<string> => page.ariaSnapshot({ mode: 'ai' });
  return {
    name: 'Playwright',
    kind: 'peer',
    scope: 'page',
    tab: page,
    browser,
    observe,
    content: ariaContent,
    // `force` spares it the two frames in which it makes sure that the element is not moving.
    aim: () => stepOf(page, () => page.locator(TARGET).click({ force: true }), observe),
  };
}
