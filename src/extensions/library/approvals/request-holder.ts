// Pauses a page's requests and WebSocket messages until `decide` has said whether each may go.
// It knows nothing of approvals: it only finds out what a request is, and when the work that made it began.
import { setTimeout as sleep } from 'node:timers/promises';
import type { CDPSession, Frame, Page } from 'playwright';
import { readBundle } from '../../../base/paths.js';
import { detectTabsWithoutOpener, type TargetInfo, targetOfTab } from '../../../browser/openers.js';
import { ifInTime } from '../../../browser/timeouts.js';
import { liveFrames } from '../../../browser/settle/tracker.js';
import { ORIGINS_KEY, type RequestReport } from './request-report.js';
import { mayWrite, type OutgoingRequest } from './requests.js';
import { frameIdOf } from '../../../browser/world.js';

/** A report travels apart from its request, and either may arrive this much later than it was sent. */
export const LATENCY_MS = 300;
/** A hung frame must not stop the call. */
const FRAME_TIMEOUT_MS = 4000;
const MAX_REPORTS = 200;
const PATTERNS = (['Document', 'XHR', 'Fetch', 'Ping'] as const).map((resourceType) => ({ resourceType }));

/** Times are on the clock of `performance.now()`. */
export interface RequestOrigin {
  /** When the chain of timers and requests that led here began. */
  at: number;
  isInput: boolean;
  documentAt: number;
}

type Decide = (request: OutgoingRequest, origin: RequestOrigin) => Promise<boolean>;
interface Paused {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: { method: string; url: string; postData?: string; headers: Record<string, string> };
}

const originOfFrame = (frame: Frame | null): string | undefined => URL.parse(frame?.url() ?? '')?.origin;

function requestOf({ request, resourceType }: Paused, pageUrl: string): OutgoingRequest {
  const { method, url, postData: body, headers } = request;
  // Only this header tells that a service worker is passing on a navigation.
  return {
    method,
    url,
    body,
    pageUrl,
    type: 'Upgrade-Insecure-Requests' in headers ? 'Document' : resourceType,
  };
}

/**
 * A service worker that is already running has a connection to the network on which nothing is held. It gets a new one
 * when its own session turns interception on, even for no address. Playwright offers no session with a worker.
 */
async function reconnectWorker(browser: CDPSession, targetId: string): Promise<void> {
  const { sessionId } = await browser.send('Target.attachToTarget', { targetId });
  const answered = new Promise<void>((resolve) =>
    browser.on('Target.receivedMessageFromTarget', (event) => {
      if (event.sessionId === sessionId && 'id' in (JSON.parse(event.message) as object)) resolve();
    }),
  );
  const command = { id: 1, method: 'Fetch.enable', params: { patterns: [{ urlPattern: 'none:' }] } };
  await browser.send('Target.sendMessageToTarget', { sessionId, message: JSON.stringify(command) });
  await answered;
}

export class RequestHolder {
  private readonly sessions: CDPSession[] = [];
  /** Each tab, and each frame from another site with the origin that it had: those have requests of their own. */
  private readonly watched = new Map<Page | Frame, string | undefined>();
  private readonly tabIds = new Set<string>();
  private readonly reports: { request: string; origin: RequestOrigin }[] = [];
  private readonly undecided = new Set<Promise<unknown>>();
  private hasHeldMessage = false;

  constructor(private readonly decide: Decide) {}

  /** Covers a tab and the frames that it has now. Call it again before acting, as frames come and go. */
  async watch(page: Page): Promise<void> {
    if (this.watched.size === 0) await this.watchBrowser(page);
    if (!this.watched.has(page)) {
      this.watched.set(page, undefined);
      this.tabIds.add(await frameIdOf(await this.attach(page, page)));
    }
    for (const frame of liveFrames(page)) {
      const origin = originOfFrame(frame);
      const parent = frame.parentFrame();
      if (!parent || origin === originOfFrame(parent) || this.watched.get(frame) === origin) continue;
      this.watched.set(frame, origin);
      // A frame in its parent's process has no session of its own, and is covered already.
      await ifInTime(FRAME_TIMEOUT_MS, this.attach(page, frame)).catch(() => {});
    }
  }

  /** Waits for every decision. Says whether a WebSocket message was among those since the last call. */
  async drain(): Promise<boolean> {
    while (this.undecided.size > 0) await Promise.all(this.undecided);
    const { hasHeldMessage } = this;
    this.hasHeldMessage = false;
    return hasHeldMessage;
  }

  async close(): Promise<void> {
    const remove = (key: string): unknown =>
      (Reflect.get(window, Symbol.for(key)) as (() => unknown) | undefined)?.();
    const removals = Promise.all(
      this.frames.map((frame) => frame.evaluate(remove, ORIGINS_KEY).catch(() => false)),
    );
    if ((await ifInTime(FRAME_TIMEOUT_MS, removals))?.includes(true)) await sleep(LATENCY_MS);
    // Detaching would release whatever is still held.
    await this.drain();
    for (const session of this.sessions) session.detach().catch(() => {});
  }

  private get frames(): Frame[] {
    return [...this.watched.keys()].flatMap((each) => ('frames' in each ? liveFrames(each) : []));
  }

  private async attach(page: Page, target: Page | Frame): Promise<CDPSession> {
    const session = await page.context().newCDPSession(target);
    this.sessions.push(session);
    session.on('Fetch.requestPaused', (paused) =>
      this.track(this.answerRequest(session, paused, page.url())),
    );
    session.on('Runtime.bindingCalled', ({ name, payload, executionContextId }) => {
      if (name === ORIGINS_KEY) this.track(this.takeReport(session, payload, executionContextId, page.url()));
    });
    const source = readBundle('request-origins');
    await Promise.all([
      session.send('Fetch.enable', { patterns: PATTERNS }),
      session.send('Runtime.enable'),
      session.send('Runtime.addBinding', { name: ORIGINS_KEY }),
      session.send('Page.enable'),
      session.send('Page.addScriptToEvaluateOnNewDocument', { source, runImmediately: true }),
    ]);
    return session;
  }

  /** Only the browser's own session sees a new tab's first request, and what a service worker sends for a page. */
  private async watchBrowser(page: Page): Promise<void> {
    const session = await page.context().browser()!.newBrowserCDPSession();
    this.sessions.push(session);
    const [{ browserContextId }, isTabWithoutOpener] = await Promise.all([
      targetOfTab(page),
      detectTabsWithoutOpener(session),
    ]);
    const isNewTab = (target: TargetInfo): boolean =>
      !this.tabIds.has(target.targetId) &&
      (this.tabIds.has(target.openerId ?? '') ||
        (isTabWithoutOpener(target) && target.browserContextId === browserContextId));
    const isOwnWorker = (target: TargetInfo): boolean =>
      target.type === 'service_worker' &&
      target.browserContextId === browserContextId &&
      [page.mainFrame(), ...this.frames].some((frame) => originOfFrame(frame) === new URL(target.url).origin);
    const answer = async (paused: Paused): Promise<unknown> => {
      const found = mayWrite(requestOf(paused, page.url()))
        ? await session.send('Target.getTargetInfo', { targetId: paused.frameId }).catch(() => undefined)
        : undefined;
      const isOwn = paused.resourceType === 'Document' ? isNewTab : isOwnWorker;
      if (found && isOwn(found.targetInfo)) return this.answerRequest(session, paused, page.url());
      return session.send('Fetch.continueRequest', { requestId: paused.requestId });
    };
    session.on('Fetch.requestPaused', (paused) => this.track(answer(paused)));
    await session.send('Fetch.enable', { patterns: PATTERNS });
    const { targetInfos } = await session.send('Target.getTargets', { filter: [{ type: 'service_worker' }] });
    for (const { targetId } of targetInfos.filter((each) => each.browserContextId === browserContextId))
      await ifInTime(FRAME_TIMEOUT_MS, reconnectWorker(session, targetId)).catch(() => {});
  }

  /** The request or its page may be gone by the time that it is answered. */
  private track(work: Promise<unknown>): void {
    const tracked: Promise<unknown> = work.catch(() => {}).then(() => this.undecided.delete(tracked));
    this.undecided.add(tracked);
  }

  private async takeReport(
    session: CDPSession,
    payload: string,
    contextId: number,
    pageUrl: string,
  ): Promise<void> {
    const { method, url, isInput, originAge, documentAge, socket } = JSON.parse(payload) as RequestReport;
    const now = performance.now();
    const origin = { at: now - originAge, isInput, documentAt: now - documentAge };
    if (!socket) {
      if (this.reports.push({ request: `${method} ${url}`, origin }) > MAX_REPORTS) this.reports.shift();
      return;
    }
    this.hasHeldMessage = true;
    const detail = await this.decide(
      { method, url, body: socket.message, type: 'WebSocket', pageUrl },
      origin,
    );
    const expression = `dispatchEvent(new CustomEvent(${JSON.stringify(socket.answerEvent)}, { detail: ${detail} }))`;
    await ifInTime(FRAME_TIMEOUT_MS, session.send('Runtime.evaluate', { expression, contextId }));
  }

  private async answerRequest(session: CDPSession, paused: Paused, pageUrl: string): Promise<void> {
    const { requestId } = paused;
    const request = requestOf(paused, pageUrl);
    if (!mayWrite(request) || (await this.decide(request, await this.originOf(session, request))))
      await session.send('Fetch.continueRequest', { requestId });
    else await session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  }

  /** Nothing reports a navigation, a worker's request, or a call of a `fetch` that the page kept from before. */
  private async originOf(
    session: CDPSession,
    { method, url, type }: OutgoingRequest,
  ): Promise<RequestOrigin> {
    const unreported = { at: performance.now(), isInput: type === 'Document', documentAt: 0 };
    if (type === 'Document') return unreported;
    const find = (): number => this.reports.findIndex(({ request }) => request === `${method} ${url}`);
    // Any answer from the page comes after the reports that it has already sent.
    if (find() < 0)
      await ifInTime(LATENCY_MS, session.send('Runtime.evaluate', { expression: '0' })).catch(() => {});
    return find() < 0 ? unreported : this.reports.splice(find(), 1)[0]!.origin;
  }
}
