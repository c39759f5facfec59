import type { CDPSession, Page, Request } from 'playwright';
import { ifInTime } from '../patience.js';
import { REQUEST_PATIENCE_MS } from '../in-page/settle/types.js';

/** What the browser fetches by itself. The in-page watcher follows `fetch` and XHR, whose causes it knows. */
const RESOURCES = new Set(['document', 'script', 'stylesheet', 'image', 'font']);

type Awaited = Request | 'navigation' | 'tab' | 'download' | 'chooser';

/** A tab that was opened for a download never gets a document. */
export const isEmptyTab = (tab: Page): boolean => !URL.canParse(tab.url());

/** What one tab is loading, or about to: its next document, resources, and tabs that it opens. */
export class Traffic {
  /** Goes up whenever something starts or ends. */
  changes = 0;
  /** Whether the tab awaits a new document. Until that comes, the old one may answer nothing. */
  navigating = false;
  /** Each thing awaited, with the time at which to give it up. */
  private readonly awaited = new Map<Awaited, number>();
  private top = '';
  private hasDownloaded = false;
  private hasOpenedTab = false;
  private readonly knownTabs = new Set<string>();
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
      .on('filechooser', this.asked);
    const [{ frameTree }] = await Promise.all([
      session.send('Page.getFrameTree'),
      session.send('Page.enable', { enableFileChooserOpenedEvent: true }),
    ]);
    const top = (this.top = frameTree.frame.id);
    // The page announces a navigation or a new tab at once; the browser starts on it a little later.
    session.on('Page.frameRequestedNavigation', ({ frameId, disposition, url }) => {
      if (frameId === top && disposition === 'currentTab' && /^https?:/.test(url)) this.expect('navigation');
    });
    session.on('Page.windowOpen', ({ url }) => /^(https?|about|blob):|^$/.test(url) && this.expect('tab'));
    session.on('Page.fileChooserOpened', () => this.expect('chooser'));
    session.on('Page.frameStartedNavigating', ({ frameId, navigationType }) => {
      if (frameId === top && !/samedocument/i.test(navigationType)) this.setNavigating(true);
    });
    session.on('Page.frameNavigated', ({ frame }) => frame.id === top && this.setNavigating(false));
    session.on('Page.frameStoppedLoading', ({ frameId }) => {
      if (frameId === top && this.navigating) this.setNavigating(false);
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
      .off('filechooser', this.asked);
  }

  /** Forgets the requests under way, which the coming action cannot have caused. */
  forget(): void {
    this.hasDownloaded = this.hasOpenedTab = false;
    for (const key of this.awaited.keys()) if (typeof key !== 'string') this.awaited.delete(key);
  }

  get busy(): boolean {
    for (const [key, deadline] of this.awaited) if (performance.now() >= deadline) this.awaited.delete(key);
    return this.navigating || this.awaited.size > 0;
  }

  /** Waits up to `ms` for something to start, to end or to be given up. */
  async nextChange(ms: number): Promise<void> {
    const soonest = Math.min(...this.awaited.values()) - performance.now();
    const change = new Promise<void>((resolve) => (this.wake = resolve));
    await ifInTime(Math.max(0, Math.min(ms, soonest)), change);
  }

  /** A cross-origin frame announces its new tabs to its own session, so the browser is asked instead. */
  async lookForTabs(): Promise<void> {
    const { targetInfos } = await this.session.send('Target.getTargets');
    const known = this.knownTabs.size;
    for (const { openerId, targetId } of targetInfos) if (openerId === this.top) this.knownTabs.add(targetId);
    if (this.knownTabs.size > known && !this.hasOpenedTab && !this.hasDownloaded) this.expect('tab');
  }

  async stopNavigating(): Promise<void> {
    await this.session.send('Page.stopLoading');
    this.setNavigating(false);
  }

  private setNavigating(navigating: boolean): void {
    this.navigating = navigating;
    this.awaited.delete('navigation');
    this.changed();
  }

  expect(key: Awaited): void {
    if (key === 'download' && this.hasDownloaded) return;
    this.awaited.set(key, performance.now() + REQUEST_PATIENCE_MS);
    this.changed();
  }

  private changed(): void {
    this.changes++;
    this.wake?.();
  }

  private readonly requested = (request: Request): void => {
    if (RESOURCES.has(request.resourceType())) this.expect(request);
  };

  private readonly ended = (key: Awaited): void => {
    if (this.awaited.delete(key)) this.changed();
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

  private readonly asked = (): void => this.ended('chooser');

  private readonly opened = (tab: Page): void => {
    if (isEmptyTab(tab)) this.expect('download');
    this.hasOpenedTab = true;
    this.ended('tab');
  };

  private readonly closed = (): void => {
    this.awaited.clear();
    this.setNavigating(false);
  };
}
