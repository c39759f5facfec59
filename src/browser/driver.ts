import type { Page } from 'playwright';
import { UsageError } from '../base/errors.js';
import { within } from './deadline.js';
import { countdown, ifInTime } from './patience.js';
import { ActionFailure, type Driver, type DriverOptions } from './driver-types.js';
import type { InputContext } from './input/context.js';
import { pressKeys } from './input/keys.js';
import { back, checkAddress, goto } from './input/navigation.js';
import { Notices } from './notices.js';
import { click, drag, hover } from './input/pointer.js';
import { scroll } from './input/scrolling.js';
import { select } from './input/selecting.js';
import { settle } from './settle/settle.js';
import type { Detail, Scope, Snapshot } from './snapshot-types.js';
import { isWebAddress, Tabs } from './tabs.js';
import { type } from './input/typing.js';
import { Uploads } from './input/uploads.js';
import { waitForChange, waitForText } from './settle/waiting.js';
import { installWatcher } from './settle/tracker.js';

const TIMEOUT_MS = 30_000;

/** Attaches to a page, loaded or not. `detach` leaves it open, and as it would be had a person acted on it. */
export async function attachDriver(page: Page, options: DriverOptions = {}): Promise<Driver> {
  const { allowedOrigins = [], files = [], timeoutMs = TIMEOUT_MS } = options;
  const allowed = allowedOrigins.map(originOf);
  const caps = { settleMs: timeoutMs / 3, navigationMs: timeoutMs / 2 };
  const notices = new Notices();
  const uploads = new Uploads(files, notices);
  const [tabs, removeWatcher] = await within(
    timeoutMs,
    Promise.all([Tabs.follow(page, notices, (tab) => uploads.intercept(tab)), installWatcher(page)]),
  );
  let seen: Snapshot | undefined;

  const bounded = <T>(work: Promise<T>): Promise<T> =>
    within(timeoutMs, Promise.race([tabs.front.crash, work]));
  const settled: InputContext['settle'] = (how) => settle(tabs, notices, caps, how?.skipAnimations);

  /** Reads from the front tab. If a tab or a document came or went meanwhile, reads what took its place. */
  async function read<T>(capture: () => Promise<T>): Promise<T> {
    if (tabs.changed || tabs.front.traffic.navigating) await settled();
    return capture().catch(async (error: unknown) => {
      if (!tabs.changed) throw error;
      await settled();
      return capture();
    });
  }
  const look = (scope: Scope, details?: Detail[]): Promise<Snapshot> =>
    read(() => tabs.front.observer.snapshot(scope, details));

  async function act(action: (hands: InputContext) => Promise<unknown>): Promise<void> {
    const tab = tabs.front;
    if (tab.page.isClosed() && tabs.hasTabBehind) throw new ActionFailure('The tab has closed.');
    tab.traffic.forget();
    try {
      await bounded(action({ ...tab, notices, settle: settled, timeLeft: countdown(caps.navigationMs) }));
    } catch (error) {
      // An action that closes its own tab has worked, though the tab can no longer say so.
      if (!tab.page.isClosed() || !tabs.hasTabBehind) throw error;
    }
  }

  return {
    get page() {
      return tabs.front.page;
    },
    snapshot: async (scope, details) => (seen = await bounded(look(scope, details))),
    match: (selector, controls) => bounded(tabs.front.observer.match(selector, controls)),
    pathTo: (control) => bounded(tabs.front.observer.pathTo(control)),
    controlAt: (point) => bounded(tabs.front.observer.controlAt(point, seen?.controls ?? [])),
    purposeOf: (spot) => bounded(tabs.front.observer.run(spot, 'purposeOf')),
    screenshot: () => bounded(tabs.front.observer.screenshot()),
    async settle() {
      await bounded(settled());
      if (tabs.front.page.url().startsWith('chrome-error:')) notices.add('The page could not be loaded.');
    },
    takeNotices: () => notices.take(),
    click: (spot, count) => act((hands) => click(hands, spot, count)),
    hover: (spot) => act((hands) => hover(hands, spot)),
    type: (spot, text) => act((hands) => type(hands, spot, text, uploads)),
    select: (spot, label) => act((hands) => select(hands, spot, label)),
    press: (keys) => act((hands) => pressKeys(hands.page, keys)),
    drag: (from, to) => act((hands) => drag(hands, from, to)),
    scroll: (direction, pane) => act((hands) => scroll(hands, direction, pane)),
    back: () =>
      act(async (hands) => {
        if (await back(hands)) return;
        if (!tabs.hasTabBehind) throw new ActionFailure('There is no earlier page to go back to.');
        await hands.page.close();
      }),
    goto: (address) =>
      act((hands) =>
        goto(hands, checkAddress(address, hands.address, new Set([...allowed, ...tabs.origins]))),
      ),
    wait: (text) =>
      act(async () => {
        if (text?.trim()) return waitForText(look, text, caps.settleMs);
        return waitForChange(look, seen ?? (await look('viewport')), caps.settleMs / 2);
      }),
    // A hung page cannot be tidied, and that must not hide the error that led here.
    async detach() {
      await ifInTime(caps.settleMs / 2, Promise.all([tabs.release(), removeWatcher()]));
    },
  };
}

function originOf(address: string): string {
  const url = URL.parse(address);
  if (url && isWebAddress(url.href)) return url.origin;
  throw new UsageError(`The allowed origin ${JSON.stringify(address)} must start with http:// or https://.`);
}
