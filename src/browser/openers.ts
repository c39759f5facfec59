// Which page opened a tab. A link or form that is followed with Control or Shift held opens a tab for which the browser
// names no opener, so every guard that follows a page's tabs asks here.
import type { Page } from 'playwright';

/** A tab, or a frame that has a process of its own, as the browser describes it. */
export interface TargetInfo {
  targetId: string;
  type: string;
  url: string;
  browserContextId?: string;
  openerId?: string;
  parentId?: string;
}

export async function targetOfTab(tab: Page): Promise<TargetInfo> {
  const session = await tab.context().newCDPSession(tab);
  const { targetInfo } = await session.send('Target.getTargetInfo');
  session.detach().catch(() => {});
  return targetInfo;
}

const openers = new WeakMap<Page, Page>();

export const openerOf = async (tab: Page): Promise<Page | null> => openers.get(tab) ?? tab.opener();

/** Makes `page` the opener of a new tab that has none. A tab that a program opens is blank, and is left alone. */
export async function claimTab(page: Page, tab: Page): Promise<boolean> {
  if (tab.url() === 'about:blank' || (await tab.opener()) || openers.has(tab)) return false;
  openers.set(tab, page);
  return true;
}

/** Whether a request is the first of such a tab. Unlike one that a program opens, it has no address yet. */
export const isTabWithoutOpener = (target: TargetInfo): boolean =>
  target.type === 'page' && target.url === '' && target.openerId === undefined;
