// Keeps an agent on the allowed sites. There is one rule:
//
//   A tab or frame shows only documents of the allowed origins, except that a frame may load the address in its own
//   `src`. So a page can embed a video from anywhere, but no link, form or script can lead to another site.
//   Until the agent next acts, such a frame may also forward itself within its own site, as many widgets do.
//
// The rule is applied twice. A request that would break it is stopped before it is sent. Some documents arrive with
// no request, from a prefetch, a service worker or the history, so `leaveOtherSites` also checks what is showing.
import type { Browser, CDPSession, Frame, Page, Request } from 'playwright';
import { detectTabsWithoutOpener, openerOf, type TargetInfo, targetOfTab } from '../browser/openers.js';
import { ifInTime } from '../browser/timeouts.js';
import { isWebAddress } from '../browser/tabs.js';

/** How long a page may take to give a frame's `src`, or to leave a site. */
const ANSWER_MS = 10_000;

const originOf = (address: string): string => URL.parse(address)?.origin ?? '';
const withoutHash = (address: string): string => address.split('#', 1)[0]!;

const targetOf = (session: CDPSession, targetId?: string): Promise<TargetInfo | undefined> =>
  session.send('Target.getTargetInfo', { targetId }).then(
    ({ targetInfo }) => targetInfo,
    () => undefined,
  );

/**
 * Playwright's routes miss redirects, and a tab's own session misses a new tab's first request. So one session holds
 * every request for a document in the whole browser, and asks each blocker about it.
 */
const browsers = new WeakMap<Browser, { blockers: Set<NavigationBlocker>; session: Promise<CDPSession> }>();

async function interceptDocuments(browser: Browser, blockers: Set<NavigationBlocker>): Promise<CDPSession> {
  const session = await browser.newBrowserCDPSession();
  async function answer(requestId: string, frameId: string, url: string): Promise<void> {
    const against = [...blockers].filter((blocker) => !blocker.allows(url));
    const target = against.length > 0 ? await targetOf(session, frameId) : undefined;
    const verdicts = await Promise.all(against.map((blocker) => blocker.blocks(url, target)));
    if (!verdicts.includes(true)) return void (await session.send('Fetch.continueRequest', { requestId }));
    // "No content" leaves a page as it was, where a failure would show an error page.
    await session.send('Fetch.fulfillRequest', { requestId, responseCode: 204 });
    const isOwnNewTab = (blocker: NavigationBlocker, at: number): boolean =>
      verdicts[at]! && blocker.isTabWithoutOpener(target!);
    if (target?.type === 'page' && (target.url === '' || against.some(isOwnNewTab)))
      await session.send('Target.closeTarget', { targetId: frameId });
  }
  // The request may be gone by the time that it is answered.
  session.on('Fetch.requestPaused', ({ requestId, frameId, request }) => {
    answer(requestId, frameId, request.url).catch(() => {});
  });
  await session.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
  return session;
}

/** The address that a frame's element asks for, or '' if the page does not say in time. */
async function sourceOf(frame: Frame): Promise<string> {
  const read = (element: HTMLIFrameElement & HTMLObjectElement): string => element.src || element.data;
  const source = frame.frameElement().then((element) => element.evaluate(read));
  return (await ifInTime(ANSWER_MS, source).catch(() => undefined)) ?? '';
}

function isInFrameOf(tabs: Page[], request: Request): boolean {
  try {
    return request.frame().parentFrame() !== null && tabs.includes(request.frame().page());
  } catch {
    // A new tab's first request has no frame yet.
    return false;
  }
}

/** Whether a frame's request is for its own `src`, or was redirected from there. */
async function loadsSource(request: Request): Promise<boolean> {
  const earlier = request.redirectedFrom();
  if (earlier) return loadsSource(earlier);
  return request.method() === 'GET' && withoutHash(await sourceOf(request.frame())) === request.url();
}

export class NavigationBlocker {
  /** Whether a held request is the first of a tab that a held key opened. None can be before `install` has ended. */
  isTabWithoutOpener: (target: TargetInfo) => boolean = () => false;
  private hasBlocked = false;
  /** Requests for other sites' documents. Playwright reports each one, with its frame, before the browser holds it. */
  private readonly requests = new Set<Request>();
  /** The other sites that pages have embedded. */
  private readonly embedded = new Set<string>();
  /** The frames that have loaded their `src` since the agent last acted, so that it has not touched them. */
  private readonly untouched = new Set<Frame>();
  private readonly browser: Browser;
  /** Where the first tab returns to, if its history does not lead back to an allowed site. */
  private lastAllowed: string;

  private constructor(
    private readonly page: Page,
    private readonly target: TargetInfo,
    private readonly origins: string[],
    private readonly scope: 'context' | 'page',
  ) {
    this.browser = page.context().browser()!;
    this.lastAllowed = page.url();
    for (const frame of page.frames()) this.embedded.add(originOf(frame.url()));
  }

  /** With a scope of `page`, the context's other tabs are left alone, except those that this page opens. */
  static async install(
    page: Page,
    origins: string[],
    scope: 'context' | 'page' = 'context',
  ): Promise<NavigationBlocker> {
    const blocker = new NavigationBlocker(page, await targetOfTab(page), origins, scope);
    const { browser } = blocker;
    const blockers = browsers.get(browser)?.blockers ?? new Set();
    if (blockers.size === 0)
      browsers.set(browser, { blockers, session: interceptDocuments(browser, blockers) });
    blockers.add(blocker);
    page.context().on('close', blocker.remove).on('request', blocker.onRequest);
    blocker.isTabWithoutOpener = await detectTabsWithoutOpener(await browsers.get(browser)!.session);
    return blocker;
  }

  /** Once the last blocker of a browser is removed, its requests are no longer held. */
  readonly remove = (): void => {
    const { blockers, session } = browsers.get(this.browser)!;
    if (!blockers.delete(this)) return;
    this.page.context().off('close', this.remove).off('request', this.onRequest);
    if (blockers.size === 0) session.then((open) => open.detach()).catch(() => {});
  };

  allows(address: string): boolean {
    return isWebAddress(address) && this.origins.includes(originOf(address));
  }

  /** What to tell the agent. It names hosts only, since a port may differ from run to run. */
  get rule(): string {
    const hosts = this.origins.map((origin) => new URL(origin).hostname);
    const others = [...new Set(hosts)].filter((host) => host !== hosts[0]);
    return `Stay on this site${others.length > 0 ? ` or on ${others.join(', ')}` : ''}.`;
  }

  takeNotices(): string[] {
    const { hasBlocked } = this;
    this.hasBlocked = false;
    return hasBlocked ? [`That leads to another site, so it was not opened. ${this.rule}`] : [];
  }

  beforeAction(): void {
    this.untouched.clear();
  }

  /** Whether to stop a request for a site that is not allowed. A frame in its parent's process has no `target`. */
  async blocks(url: string, target?: TargetInfo): Promise<boolean> {
    if (target && !(await this.owns(target))) return false;
    if (target?.type !== 'page') {
      const tabs = await this.tabs();
      const own = [...this.requests].filter((request) => request.url() === url && isInFrameOf(tabs, request));
      if (own.length === 0 && !target) return false;
      const isEmbedding = async (request: Request): Promise<boolean> =>
        this.isForwarding(request) || loadsSource(request);
      if (own.length > 0 && (await Promise.all(own.map(isEmbedding))).every(Boolean)) {
        for (const request of own) this.untouched.add(request.frame());
        this.embedded.add(originOf(url));
        return false;
      }
    }
    return (this.hasBlocked = true);
  }

  /** Takes every tab and frame off a site that it should not show. Returns whether there was any. */
  async leaveOtherSites(): Promise<boolean> {
    if (this.allows(this.page.url())) this.lastAllowed = this.page.url();
    const frames = (await this.tabs()).flatMap((tab) => tab.frames());
    const elsewhere = frames.filter((frame) => this.isElsewhere(frame));
    const left = await Promise.all(elsewhere.map((frame) => this.leave(frame)));
    return left.includes(true);
  }

  private readonly onRequest = (request: Request): void => {
    if (!request.isNavigationRequest() || this.allows(request.url())) return;
    this.requests.add(request);
    const forget = (): boolean => this.requests.delete(request);
    request.response().then(forget, forget);
  };

  private isForwarding(request: Request): boolean {
    const frame = request.frame();
    const isSameSite = originOf(request.url()) === originOf(frame.url());
    return this.untouched.has(frame) && isSameSite && request.method() === 'GET';
  }

  private isElsewhere(frame: Frame): boolean {
    const url = frame.url();
    const isEmbedded = frame.parentFrame() !== null && this.embedded.has(originOf(url));
    return !frame.isDetached() && isWebAddress(url) && !this.allows(url) && !isEmbedded;
  }

  /** A step here may fail because the page moves or closes meanwhile. What counts is where it is afterwards. */
  private async leave(frame: Frame): Promise<boolean> {
    const [tab, options] = [frame.page(), { waitUntil: 'commit', timeout: ANSWER_MS } as const];
    if (frame.parentFrame()) {
      // An embedded site's service worker can load it with no request.
      if (originOf(await sourceOf(frame)) === originOf(frame.url())) return false;
      await frame.goto('about:blank', options).catch(() => {});
    } else {
      await tab.goBack(options).catch(() => {});
      if (!this.allows(tab.url()))
        await (tab === this.page ? tab.goto(this.lastAllowed, options) : tab.close()).catch(() => {});
    }
    if (this.isElsewhere(frame) && !tab.isClosed())
      throw new Error(
        `The page went to ${originOf(frame.url())}, which is not allowed, and would not leave.`,
      );
    return (this.hasBlocked = true);
  }

  private async tabs(): Promise<Page[]> {
    const isOwn = async (tab: Page | null): Promise<boolean> =>
      tab !== null && (this.scope === 'context' || tab === this.page || isOwn(await openerOf(tab)));
    const all = this.page.context().pages();
    const own = await Promise.all(all.map(isOwn));
    return all.filter((_, at) => own[at]);
  }

  private async hasTab(targetId: string): Promise<boolean> {
    const targets = await Promise.allSettled((await this.tabs()).map(targetOfTab));
    return targets.some((each) => each.status === 'fulfilled' && each.value.targetId === targetId);
  }

  private async owns(target: TargetInfo): Promise<boolean> {
    if (target.browserContextId !== this.target.browserContextId) return false;
    if (this.scope === 'context' || target.targetId === this.target.targetId) return true;
    const sourceId = target.parentId ?? target.openerId;
    if (sourceId === undefined)
      return target.type !== 'page' || this.isTabWithoutOpener(target) || this.hasTab(target.targetId);
    const source = await targetOf(await browsers.get(this.browser)!.session, sourceId);
    return source === undefined || this.owns(source);
  }
}
