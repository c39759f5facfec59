import type { Page } from 'playwright';
import type { Point } from '../base/geometry.js';
import { countdown, ifInTime, within } from './timeouts.js';
import {
  ActionFailure,
  type AttachedDriver,
  type DriverOptions,
  type PageChange,
  type ResolvedTarget,
} from './driver-types.js';
import type { InputContext } from './input/context.js';
import { holdOf, offsetPoint } from './input/dragging.js';
import type { TargetIntent } from './in-page/input/element-intent.js';
import { matchesIn } from './snapshot/text-search.js';
import { Notices } from './notices.js';
import { watchAction } from './settle/page-change.js';
import { settle } from './settle/settle.js';
import type { Detail, Scope, Snapshot } from './snapshot-types.js';
import { Tabs } from './tabs.js';
import { Uploads } from './input/uploads.js';
import { installTracker } from './settle/tracker.js';

const TIMEOUT_MS = 30_000;

/** Attaches to a page, loaded or not. */
export async function attachDriver(page: Page, options: DriverOptions = {}): Promise<AttachedDriver> {
  const { files = [], timeoutMs = TIMEOUT_MS } = options;
  const caps = { settleMs: timeoutMs / 3, navigationMs: timeoutMs / 2 };
  const notices = new Notices();
  const uploads = new Uploads([...files], notices);
  const [tabs, removeTracker] = await within(
    timeoutMs,
    Promise.all([Tabs.follow(page, notices, (tab) => uploads.intercept(tab)), installTracker(page)]),
  );
  let lastSnapshot: Snapshot | undefined;
  /** Whether the page is known to have changed since `lastSnapshot`. */
  let isOutdated = false;
  let measureChange: (() => Promise<PageChange>) | undefined;

  const bounded = <T>(work: Promise<T>): Promise<T> =>
    within(timeoutMs, Promise.race([tabs.front.crash, work]));
  const settled: InputContext['settle'] = (how) => settle(tabs, notices, caps, how?.skipAnimations);

  /** Reads from the front tab. If a tab or a document came or went meanwhile, reads what took its place. */
  async function read<T>(capture: () => Promise<T>): Promise<T> {
    if (tabs.changed || tabs.front.network.navigating) await settled();
    return capture().catch(async (error: unknown) => {
      if (!tabs.changed) throw error;
      await settled();
      return capture();
    });
  }
  const look = (scope: Scope, details?: Detail[]): Promise<Snapshot> =>
    read(() => tabs.front.observer.snapshot(scope, details));

  const hasChanged = async (): Promise<boolean> =>
    isOutdated || tabs.changed || bounded(tabs.front.observer.hasChanged());

  /** Reads the page and leaves `lastSnapshot` alone. Any reading restarts the page's own watch for changes. */
  async function peek(scope: Scope): Promise<Snapshot> {
    isOutdated = await hasChanged();
    return look(scope);
  }

  const withSecrets: InputContext['withSecrets'] = async (read) =>
    options.withSecrets?.(tabs.front.page, read) ?? [await read()];

  const searchText: InputContext['searchText'] = async (words) => {
    const { observer } = tabs.front;
    const [frames, findSecrets] = await withSecrets(() => observer.readLines());
    const matches = await observer.asAction(() =>
      Promise.all(frames.map((frame) => matchesIn(frame, words, findSecrets))),
    );
    return { matches: matches.flat(), text: frames.flatMap(({ lines }) => lines).join('\n') };
  };

  async function pointsOnWords(words: string): Promise<Point[]> {
    const inView = (await searchText(words)).matches.filter(({ point }) => point);
    const whole = inView.filter(({ isWholeLine }) => isWholeLine);
    return (whole.length > 0 ? whole : inView).map(({ point }) => point!);
  }

  async function intentOf(target: ResolvedTarget | 'focus', offset?: Point): Promise<TargetIntent> {
    const { observer } = tabs.front;
    if (!offset || target === 'focus') return observer.run(target, 'intentOf');
    return observer.run(
      { point: await offsetPoint(observer, await holdOf(tabs.front, target), offset) },
      'intentOf',
    );
  }

  async function act(
    work: (input: InputContext) => Promise<unknown>,
    how = { isMeasured: true },
  ): Promise<void> {
    const tab = tabs.front;
    if (tab.page.isClosed() && tabs.hasTabBehind) throw new ActionFailure('The tab has closed.');
    tab.network.forget();
    measureChange = how.isMeasured ? await watchAction(tab, notices, lastSnapshot, peek) : undefined;
    try {
      const services = {
        notices,
        uploads,
        settle: settled,
        snapshot: peek,
        withSecrets,
        searchText,
        settleMs: caps.settleMs,
      };
      const timeLeft = countdown(caps.navigationMs);
      await bounded(work({ ...tab, ...services, hasTabBehind: tabs.hasTabBehind, lastSnapshot, timeLeft }));
    } catch (error) {
      // An action that closes its own tab has worked, though the tab can no longer say so.
      if (!tab.page.isClosed() || !tabs.hasTabBehind) throw error;
    }
  }

  return {
    get page() {
      return tabs.front.page;
    },
    get address() {
      return tabs.front.address;
    },
    get lastSnapshot() {
      return lastSnapshot;
    },
    visitedOrigins: tabs.origins,
    async snapshot(scope, details) {
      lastSnapshot = await bounded(look(scope, details));
      isOutdated = false;
      return lastSnapshot;
    },
    hasChanged,
    lastChange: async () => (measureChange ? bounded(measureChange()) : 'changed'),
    match: (selector, controls) => bounded(tabs.front.observer.match(selector, controls)),
    pathTo: (control) => bounded(tabs.front.observer.pathTo(control)),
    controlAt: (point) => bounded(tabs.front.observer.controlAt(point, lastSnapshot?.controls ?? [])),
    pointsOnWords: (words) => bounded(pointsOnWords(words)),
    intentOf: (target, offset) => bounded(intentOf(target, offset)),
    screenshot: () => bounded(tabs.front.observer.screenshot()),
    async settle() {
      await bounded(settled());
      if (tabs.front.page.url().startsWith('chrome-error:')) notices.add('The page could not be loaded.');
    },
    takeNotices: () => notices.take(),
    act,
    // Cleaning up a hung page never ends, so it is given up silently: a timeout here would hide the original error.
    async detach() {
      await ifInTime(caps.settleMs / 2, Promise.all([tabs.release(), removeTracker()]));
    },
  };
}
