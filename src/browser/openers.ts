// Which page opened a tab. A link or form that is followed with Control or Shift held opens a tab for which the browser
// names no opener, so every guard that follows a page's tabs asks here.
//
// A tab that a program opens has no opener either, and both kinds may start at `about:blank`. They differ in how they
// leave it: the first by itself, and the second because the program sends it somewhere.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession, Page } from 'playwright';
import { countdown } from './timeouts.js';

const HISTORY_MS = 5000;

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

const isBlank = (url: string): boolean => url === '' || url === 'about:blank';

/** Whether a program sent a tab to its first address, as `page.goto` does. The history calls that "typed". */
async function wasSentByProgram(tab: Page): Promise<boolean> {
  const session = await tab.context().newCDPSession(tab);
  try {
    // The browser records a document a moment after the tab reports it, and refuses to answer in between.
    for (const left = countdown(HISTORY_MS); left() > 0 && !tab.isClosed(); await sleep(10)) {
      const history = await session.send('Page.getNavigationHistory').catch(() => undefined);
      const first = history?.entries.find(({ url }) => !isBlank(url));
      if (first) return first.transitionType === 'typed';
    }
    return true;
  } finally {
    session.detach().catch(() => {});
  }
}

/** Makes `page` the opener of each such tab that appears while `mayOpen` holds. Returns the function that stops this. */
export function claimTabsWithoutOpener(
  page: Page,
  mayOpen: () => boolean,
  onClaimed: (tab: Page) => void,
): () => void {
  const stopping = new AbortController();
  const { signal } = stopping;
  async function claim(tab: Page): Promise<void> {
    if (tab.url() === 'about:blank') {
      await tab.waitForURL(({ href }) => !isBlank(href), { waitUntil: 'commit', timeout: 0, signal });
      if (await wasSentByProgram(tab)) return;
    }
    if ((await tab.opener()) || openers.has(tab) || signal.aborted) return;
    openers.set(tab, page);
    onClaimed(tab);
  }
  // The tab may close before it has loaded anything.
  const onTab = (tab: Page): void => void (mayOpen() && claim(tab).catch(() => {}));
  page.context().on('page', onTab);
  return () => {
    stopping.abort();
    page.context().off('page', onTab);
  };
}

/**
 * Returns a test of whether a held request is the first of such a tab, opened from now on. `session` is the browser's.
 * A tab that a program sends somewhere shows that address at once. One that follows a link is blank until it arrives.
 */
export async function detectTabsWithoutOpener(session: CDPSession): Promise<(target: TargetInfo) => boolean> {
  const { targetInfos } = await session.send('Target.getTargets', { filter: [{ type: 'page' }] });
  const earlier = new Set(targetInfos.map(({ targetId }) => targetId));
  return ({ type, url, openerId, targetId }) =>
    type === 'page' && isBlank(url) && openerId === undefined && !earlier.has(targetId);
}
