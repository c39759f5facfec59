import type { Frame, Page } from 'playwright';
import { handleDialogsAndDownloads } from './dialogs.js';
import type { Notices } from './notices.js';
import { claimTabsWithoutOpener } from './openers.js';
import { Observer } from './snapshot/observer.js';
import { isEmptyTab, NetworkActivity } from './settle/network-activity.js';

export interface Tab {
  page: Page;
  observer: Observer;
  network: NetworkActivity;
  /** The last web address that it showed. An error page has none of its own. */
  address: string;
  /** Rejects if the tab crashes. */
  crash: Promise<never>;
}

/** Whether an address is http or https, as against `about:blank` or an error page. */
export const isWebAddress = (address: string): boolean => /^https?:/.test(address);

/** A page and the tabs that it opens. The newest one that is still open is in front. */
export class Tabs {
  front!: Tab;
  /** Every origin that a tab has shown. */
  readonly origins = new Set<string>();
  private readonly stack: Tab[] = [];
  private readonly arriving: Promise<Tab | undefined>[] = [];
  private readonly releases: (() => unknown)[] = [];

  private constructor(
    private readonly notices: Notices,
    private readonly onTab: (page: Page) => () => void,
  ) {}

  /** `onTab` is called with each tab, and returns what undoes it. */
  static async follow(page: Page, notices: Notices, onTab: (page: Page) => () => void): Promise<Tabs> {
    const tabs = new Tabs(notices, onTab);
    tabs.front = await tabs.adopt(page);
    tabs.stack.push(tabs.front);
    return tabs;
  }

  get hasTabBehind(): boolean {
    return this.stack.some((tab) => tab !== this.front && !tab.page.isClosed());
  }

  /** Whether a tab has opened or closed, so that `update` has something to do. */
  get changed(): boolean {
    return this.arriving.length > 0 || (this.front.page.isClosed() && this.hasTabBehind);
  }

  /** Only this changes which tab is in front, so an action always goes to the tab that was observed. */
  async update(): Promise<void> {
    if (!this.changed) return;
    const arrived = (await Promise.all(this.arriving.splice(0))).filter((tab) => tab !== undefined);
    this.stack.push(...arrived);
    const front = this.stack.findLast((tab) => !tab.page.isClosed());
    if (!front || front === this.front) return;
    this.front = front;
    this.notices.add(
      arrived.includes(front)
        ? 'A new tab opened and is now shown; back() closes it.'
        : 'The tab closed; the one before it is shown again.',
    );
    // A tab may close at any moment; the next update sees to that.
    await front.page.bringToFront().catch(() => {});
  }

  async release(): Promise<void> {
    await Promise.all(this.arriving);
    await Promise.allSettled(this.releases.splice(0).map((release) => release()));
  }

  private async adopt(page: Page): Promise<Tab> {
    const onPopup = (popup: Page): void => {
      if (!isEmptyTab(popup)) this.arriving.push(this.adopt(popup).catch(() => undefined));
    };
    let onCrash = (): void => {};
    const crash = new Promise<never>((_, reject) => (onCrash = () => reject(new Error('The page crashed.'))));
    crash.catch(() => {});
    page.on('popup', onPopup).on('crash', onCrash);
    this.releases.push(handleDialogsAndDownloads(page, this.notices), this.onTab(page), () =>
      page.off('popup', onPopup).off('crash', onCrash),
    );

    const observer = await Observer.attach(page);
    const tab = {
      page,
      observer,
      network: new NetworkActivity(page, observer.session),
      address: page.url(),
      crash,
    };
    const onNavigated = (frame: Frame): void => {
      if (frame !== page.mainFrame() || !isWebAddress(frame.url())) return;
      tab.address = frame.url();
      this.origins.add(new URL(tab.address).origin);
    };
    onNavigated(page.mainFrame());
    page.on('framenavigated', onNavigated);
    const stopClaiming = claimTabsWithoutOpener(
      page,
      () => tab.network.mayOpenTabWithoutOpener,
      (opened) => {
        onPopup(opened);
        tab.network.opened(opened);
      },
    );
    this.releases.push(() => {
      page.off('framenavigated', onNavigated);
      stopClaiming();
      tab.network.stop();
      return observer.detach();
    });
    await tab.network.start();
    return tab;
  }
}
