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

const gates = new WeakMap<Browser, Promise<Set<Fence>>>();

const framesOf = ({ frame, childFrames = [] }: FrameTree): FrameTree['frame'][] => [
  frame,
  ...childFrames.flatMap(framesOf),
];
const originOf = (address: string): string | undefined =>
  /^https?:/.test(address) ? new URL(address).origin : undefined;

async function openGate(browser: Browser): Promise<Set<Fence>> {
  const fences = new Set<Fence>();
  const session = await browser.newBrowserCDPSession();
  async function answer({ requestId, frameId, request }: Paused): Promise<void> {
    const wary = [...fences].filter((fence) => !fence.allows(request.url));
    const asked =
      wary.length > 0 && (await session.send('Target.getTargetInfo', { targetId: frameId }).catch(() => {}));
    const target = asked ? asked.targetInfo : undefined;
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
  return fences;
}

/** Keeps the tabs and frames of one context from going to sites other than `origins`. */
export class Fence {
  lower = (): void => {};
  private turnedBack = false;
  private readonly sessions = new WeakMap<Page, Promise<CDPSession>>();
  private contextId?: string;

  private constructor(
    private readonly context: BrowserContext,
    private readonly origins: string[],
  ) {}

  static async raise(page: Page, origins: string[]): Promise<Fence> {
    const context = page.context();
    const [fence, browser] = [new Fence(context, origins), context.browser()!];
    const { targetInfo } = await (await fence.sessionOf(page)).send('Target.getTargetInfo');
    fence.contextId = targetInfo.browserContextId;
    if (!gates.has(browser)) gates.set(browser, openGate(browser));
    const fences = (await gates.get(browser)!).add(fence);
    fence.lower = () => void fences.delete(fence);
    context.once('close', fence.lower);
    return fence;
  }

  allows(address: string): boolean {
    return this.origins.includes(originOf(address) ?? '');
  }

  /** A frame may load what the page first gives it, from any site, and move about within that site. */
  async stops(
    address: string,
    frameId: string,
    target?: { type: string; url: string; browserContextId?: string },
  ): Promise<boolean> {
    if (target && target.browserContextId !== this.contextId) return false;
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

  private sessionOf(page: Page): Promise<CDPSession> {
    if (!this.sessions.has(page)) this.sessions.set(page, this.context.newCDPSession(page));
    return this.sessions.get(page)!;
  }

  private async addressOf(frameId: string): Promise<string> {
    const trees = this.context
      .pages()
      .filter((page) => page.frames().length > 1)
      .map(async (page) =>
        framesOf((await (await this.sessionOf(page)).send('Page.getFrameTree')).frameTree),
      );
    const frames = await ifInTime(TREE_MS, Promise.all(trees)).catch(() => undefined);
    return frames?.flat().find(({ id }) => id === frameId)?.url ?? '';
  }
}
