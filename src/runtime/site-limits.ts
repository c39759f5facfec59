// Playwright's routes miss redirects, and a tab's own session misses a new tab's first request. So the
// browser itself is asked to hold every request for a document.
import type { Browser, BrowserContext, CDPSession, Page } from 'playwright';

import { ifInTime } from '../browser/patience.js';

/** A hung page must not hold up the frames of other episodes for long. */
const TREE_MS = 2000;

interface Paused {
  requestId: string;
  frameId: string;
  request: { url: string };
}
interface FrameTree {
  frame: { id: string; url: string };
  childFrames?: FrameTree[];
}

interface Target {
  targetId: string;
  type: string;
  url: string;
  browserContextId?: string;
  openerId?: string;
  parentId?: string;
}

const gates = new WeakMap<Browser, { fences: Set<NavigationBlocker>; session: Promise<CDPSession> }>();

const framesOf = ({ frame, childFrames = [] }: FrameTree): FrameTree['frame'][] => [
  frame,
  ...childFrames.flatMap(framesOf),
];
const originOf = (address: string): string | undefined =>
  /^https?:/.test(address) ? new URL(address).origin : undefined;

const targetOf = (session: CDPSession, targetId?: string): Promise<Target | undefined> =>
  session.send('Target.getTargetInfo', { targetId }).then(
    ({ targetInfo }) => targetInfo,
    () => undefined,
  );

async function descendsFrom(page: Page | null, first: Page): Promise<boolean> {
  return page !== null && (page === first || descendsFrom(await page.opener(), first));
}

async function openGate(browser: Browser, fences: Set<NavigationBlocker>): Promise<CDPSession> {
  const session = await browser.newBrowserCDPSession();
  async function answer({ requestId, frameId, request }: Paused): Promise<void> {
    const wary = [...fences].filter((fence) => !fence.allows(request.url));
    const target = wary.length > 0 ? await targetOf(session, frameId) : undefined;
    const verdicts = await Promise.all(wary.map((fence) => fence.stops(request.url, frameId, target)));
    if (!verdicts.includes(true)) return void (await session.send('Fetch.continueRequest', { requestId }));
    // "No content" leaves a page as it was, where a failure would show an error page.
    await session.send('Fetch.fulfillRequest', { requestId, responseCode: 204 });
    if (target?.type === 'page' && target.url === '')
      await session.send('Target.closeTarget', { targetId: frameId });
  }
  // The request may be gone by the time that it is answered.
  session.on('Fetch.requestPaused', (paused) => void answer(paused).catch(() => {}));
  await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
  return session;
}

/** Keeps the tabs and frames of one context from going to sites other than `origins`. */
export class NavigationBlocker {
  private turnedBack = false;
  private readonly sessions = new Map<Page, Promise<CDPSession>>();
  private readonly context: BrowserContext;
  private readonly browser: Browser;
  private first?: Target;

  private constructor(
    private readonly page: Page,
    private readonly origins: string[],
    private readonly reach: 'context' | 'page',
  ) {
    this.context = page.context();
    this.browser = this.context.browser()!;
  }

  /** With a reach of `page`, the context's other tabs are left alone, but for those that this page opens. */
  static async install(
    page: Page,
    origins: string[],
    reach: NavigationBlocker['reach'] = 'context',
  ): Promise<NavigationBlocker> {
    const fence = new NavigationBlocker(page, origins, reach);
    fence.first = (await (await fence.sessionOf(page)).send('Target.getTargetInfo')).targetInfo;
    const fences = gates.get(fence.browser)?.fences ?? new Set();
    if (fences.size === 0) gates.set(fence.browser, { fences, session: openGate(fence.browser, fences) });
    fences.add(fence);
    fence.context.on('close', fence.remove);
    await gates.get(fence.browser)!.session;
    return fence;
  }

  /** The last fence to go takes the gate with it, so that the browser holds no more requests. */
  readonly remove = (): void => {
    const gate = gates.get(this.browser)!;
    if (!gate.fences.delete(this)) return;
    this.context.off('close', this.remove);
    for (const session of [...this.sessions.values(), ...(gate.fences.size === 0 ? [gate.session] : [])])
      session.then((open) => open.detach()).catch(() => {});
  };

  allows(address: string): boolean {
    return this.origins.includes(originOf(address) ?? '');
  }

  /** A frame may load what the page first gives it, from any site, and move about within that site. */
  async stops(address: string, frameId: string, target?: Target): Promise<boolean> {
    if (target && !(await this.owns(target))) return false;
    if (target?.type !== 'page') {
      const from = originOf(target?.url ?? (await this.addressOf(frameId)));
      if (from === undefined || from === originOf(address)) return false;
    }
    this.turnedBack = true;
    return true;
  }

  /** The other sites, by name only: a port may differ from run to run. */
  get rule(): string {
    const hosts = this.origins.map((origin) => new URL(origin).hostname);
    const others = [...new Set(hosts)].filter((host) => host !== hosts[0]);
    return `Stay on this site${others.length > 0 ? ` or on ${others.join(', ')}` : ''}.`;
  }

  takeNotices(): string[] {
    const any = this.turnedBack;
    this.turnedBack = false;
    return any ? [`That leads to another site, so it was not opened. ${this.rule}`] : [];
  }

  private async owns(target: Target): Promise<boolean> {
    if (target.browserContextId !== this.first?.browserContextId) return false;
    if (this.reach === 'context' || target.targetId === this.first?.targetId) return true;
    const from = target.parentId ?? target.openerId;
    // A tab that a modified click opens has no opener, and unlike one that a program opens, no address yet.
    if (from === undefined) return target.type !== 'page' || target.url === '';
    const source = await targetOf(await gates.get(this.browser)!.session, from);
    return source === undefined || this.owns(source);
  }

  private sessionOf(page: Page): Promise<CDPSession> {
    if (!this.sessions.has(page)) this.sessions.set(page, this.context.newCDPSession(page));
    return this.sessions.get(page)!;
  }

  private async addressOf(frameId: string): Promise<string> {
    const trees = this.context
      .pages()
      .filter((page) => page.frames().length > 1)
      .map(async (page) =>
        this.reach === 'context' || (await descendsFrom(page, this.page))
          ? framesOf((await (await this.sessionOf(page)).send('Page.getFrameTree')).frameTree)
          : [],
      );
    const frames = await ifInTime(TREE_MS, Promise.all(trees)).catch(() => undefined);
    return frames?.flat().find(({ id }) => id === frameId)?.url ?? '';
  }
}
