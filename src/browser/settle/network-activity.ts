// The half of settling that is seen from outside the page. For example, a click on a link makes the tab expect a
// navigation, then a document, then that document's scripts and images; it is `busy` until each arrives or times out.
import type { CDPSession, Page, Request } from 'playwright';
import { ifInTime } from '../timeouts.js';
import { REQUEST_TIMEOUT_MS } from '../in-page/settle/types.js';

/** What the browser fetches by itself. The in-page tracker follows `fetch` and XHR, whose causes it knows. */
const RESOURCES = new Set(['document', 'script', 'stylesheet', 'image', 'font']);

type Expected = Request | 'navigation' | 'tab' | 'download' | 'chooser';

/** A tab that was opened for a download never gets a document. */
export const isEmptyTab = (tab: Page): boolean => !URL.canParse(tab.url());

/** Whether a request is neither a read nor a beacon. */
export const mayChangeData = (request: Request): boolean =>
  !['GET', 'HEAD', 'OPTIONS'].includes(request.method()) && request.resourceType() !== 'ping';

/** What one tab is loading, or about to: its next document, resources, and tabs that it opens. */
export class NetworkActivity {
  /** Goes up whenever something starts or ends. */
  changes = 0;
  /** Whether the tab awaits a new document. Until that comes, the old one may answer nothing. */
  navigating = false;
  /** See openers.ts. Input with a key held sets this too, since a frame in another process announces no tab here. */
  mayOpenTabWithoutOpener = false;
  /** What is expected, each with the time at which to stop waiting for it. */
  private readonly expected = new Map<Expected, number>();
  private mainFrameId = '';
  private hasDownloaded = false;
  private hasOpenedTab = false;
  private readonly knownTabs = new Set<string>();
  private readonly sharedWorkerUrls = new Set<string>();
  private wake?: () => void;

  constructor(
    private readonly page: Page,
    private readonly session: CDPSession,
  ) {}

  async start(): Promise<void> {
    const { page, session } = this;
    page.on('request', this.requested).on('requestfinished', this.ended).on('requestfailed', this.failed);
    page
      .on('popup', this.opened)
      .on('download', this.downloaded)
      .on('close', this.closed)
      .on('filechooser', this.chooserOpened);
    session.on('Target.targetCreated', ({ targetInfo }) => this.sharedWorkerStarted(targetInfo.url));
    const [{ frameTree }] = await Promise.all([
      session.send('Page.getFrameTree'),
      session.send('Page.enable', { enableFileChooserOpenedEvent: true }),
      session.send('Target.setDiscoverTargets', { discover: true, filter: [{ type: 'shared_worker' }] }),
    ]);
    const mainFrameId = (this.mainFrameId = frameTree.frame.id);
    // The page announces a navigation or a new tab at once; the browser starts on it a little later.
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition, url }) => {
      if (!/^https?:/.test(url)) return;
      if (frameId === mainFrameId && disposition === 'currentTab') this.expect('navigation');
      if (disposition !== 'newTab' && disposition !== 'newWindow') return;
      this.mayOpenTabWithoutOpener = true;
      this.expect('tab');
    });
    session.on('Page.windowOpen', ({ url }) => /^(https?|about|blob):|^$/.test(url) && this.expect('tab'));
    session.on('Page.fileChooserOpened', () => this.expect('chooser'));
    session.on('Page.frameStartedNavigating', ({ frameId, navigationType }) => {
      if (frameId === mainFrameId && !/samedocument/i.test(navigationType)) this.setNavigating(true);
    });
    session.on('Page.frameNavigated', ({ frame }) => frame.id === mainFrameId && this.setNavigating(false));
    session.on('Page.frameStoppedLoading', ({ frameId }) => {
      if (frameId === mainFrameId && this.navigating) this.setNavigating(false);
    });
    session.on('Page.navigatedWithinDocument', () => this.ended('navigation'));
  }

  stop(): void {
    const { page } = this;
    page.off('request', this.requested).off('requestfinished', this.ended).off('requestfailed', this.failed);
    page
      .off('popup', this.opened)
      .off('download', this.downloaded)
      .off('close', this.closed)
      .off('filechooser', this.chooserOpened);
  }

  /** Forgets the requests under way, which the coming action cannot have caused. */
  forget(): void {
    this.hasDownloaded = this.hasOpenedTab = false;
    for (const key of this.expected.keys()) if (typeof key !== 'string') this.expected.delete(key);
  }

  get busy(): boolean {
    for (const [key, deadline] of this.expected) if (performance.now() >= deadline) this.expected.delete(key);
    return this.navigating || this.expected.size > 0;
  }

  /** Waits up to `ms` for something to start, to end or to be given up. */
  async nextChange(ms: number): Promise<void> {
    const soonest = Math.min(...this.expected.values()) - performance.now();
    const change = new Promise<void>((resolve) => (this.wake = resolve));
    await ifInTime(Math.max(0, Math.min(ms, soonest)), change);
  }

  /** A cross-origin frame announces its new tabs to its own session, so the browser is asked instead. */
  async lookForTabs(): Promise<void> {
    const { targetInfos } = await this.session.send('Target.getTargets');
    const known = this.knownTabs.size;
    for (const { openerId, targetId } of targetInfos)
      if (openerId === this.mainFrameId) this.knownTabs.add(targetId);
    if (this.knownTabs.size > known && !this.hasOpenedTab && !this.hasDownloaded) this.expect('tab');
  }

  async stopNavigating(): Promise<void> {
    await this.session.send('Page.stopLoading');
    this.setNavigating(false);
  }

  private setNavigating(navigating: boolean): void {
    this.navigating = navigating;
    this.expected.delete('navigation');
    this.changed();
  }

  expect(key: Expected): void {
    if (key === 'download' && this.hasDownloaded) return;
    this.expected.set(key, performance.now() + REQUEST_TIMEOUT_MS);
    this.changed();
  }

  private changed(): void {
    this.changes++;
    this.wake?.();
  }

  /** The page is told that a shared worker's script was requested, but only the worker is told that it arrived. */
  private sharedWorkerStarted(url: string): void {
    this.sharedWorkerUrls.add(url);
    for (const key of this.expected.keys()) if (typeof key !== 'string' && key.url() === url) this.ended(key);
  }

  private readonly requested = (request: Request): void => {
    if (RESOURCES.has(request.resourceType()) && !this.sharedWorkerUrls.has(request.url()))
      this.expect(request);
  };

  private readonly ended = (key: Expected): void => {
    if (this.expected.delete(key)) this.changed();
  };

  /** A navigation that is answered with a file is aborted first, and reported as a download afterwards. */
  private readonly failed = (request: Request): void => {
    const response = request.isNavigationRequest() ? request.existingResponse() : null;
    const { 'content-type': type = '', 'content-disposition': disposition = '' } = response?.headers() ?? {};
    const isFile = disposition.startsWith('attachment') || !type.includes('html');
    if (response?.status() === 200 && isFile) this.expect('download');
    this.ended(request);
  };

  private readonly downloaded = (): void => {
    this.hasDownloaded = true;
    this.ended('download');
    this.ended('tab');
  };

  private readonly chooserOpened = (): void => this.ended('chooser');

  readonly opened = (tab: Page): void => {
    if (isEmptyTab(tab)) this.expect('download');
    this.hasOpenedTab = true;
    this.ended('tab');
  };

  private readonly closed = (): void => {
    this.expected.clear();
    this.setNavigating(false);
  };
}
