// Installs the in-page tracker (in-page/settle/) in every frame, and asks it when a frame is idle.
import type { BrowserContext, Frame, Page } from 'playwright';
import { readBundle } from '../../base/paths.js';
import {
  type IdleResult,
  type CopiedData,
  type PageChange,
  type WaitOptions,
  type FrameTracker,
  TRACKER_KEY,
} from '../in-page/settle/types.js';

type TrackedWindow = Record<symbol, FrameTracker | undefined>;

/** The last thing that each context's pages have said they copied. */
export const lastCopied = new WeakMap<BrowserContext, CopiedData>();

/** Tabs in which settling has seen the latest action change something. */
export const seenToChange = new WeakSet<Page>();

let bundle: string | undefined;
const script = (): string => (bundle ??= readBundle('tracker'));

/**
 * Puts the tracker in every document of `page`, and in all that its context loads from now on: a new tab's
 * scripts run before we hear of the tab. Returns the function that takes it out again.
 */
export async function installTracker(page: Page): Promise<() => Promise<void>> {
  const context = page.context();
  const [installed] = await Promise.all([
    context.addInitScript(script()),
    // A blank tab is about to load a page. If it does not, `waitForIdleFrame` installs the tracker later.
    page.url() !== 'about:blank' &&
      Promise.allSettled(liveFrames(page).map((frame) => frame.evaluate(script()))),
  ]);
  return async () => {
    const remove = (key: string): void => (window as unknown as TrackedWindow)[Symbol.for(key)]?.remove();
    const frames = context.pages().flatMap(liveFrames);
    await Promise.allSettled([
      installed.dispose(),
      ...frames.map((frame) => frame.evaluate(remove, TRACKER_KEY)),
    ]);
  };
}

/** Frames that hold a document. A lazy frame has none until it is scrolled to. */
export function liveFrames(page: Page): Frame[] {
  return page.frames().filter((frame) => frame.url() !== '');
}

/** Tells a frame that an action begins or has ended. Gives nothing if the frame has no tracker or has gone. */
export function markAction(frame: Frame, edge: 'beginAction' | 'endAction'): Promise<PageChange | void> {
  return frame
    .evaluate(({ key, edge }) => (window as unknown as TrackedWindow)[Symbol.for(key)]?.[edge](), {
      key: TRACKER_KEY,
      edge,
    })
    .catch(() => {});
}

/** Waits for one frame to become idle. */
export async function waitForIdleFrame(frame: Frame, wait: WaitOptions): Promise<IdleResult | undefined> {
  const ask = (): Promise<IdleResult | undefined> =>
    frame.evaluate(
      ({ key, wait }) => (window as unknown as TrackedWindow)[Symbol.for(key)]?.waitUntilIdle(wait),
      {
        key: TRACKER_KEY,
        wait,
      },
    );
  const result = (await ask()) ?? (await frame.evaluate(script()).then(ask));
  if (result?.changed) seenToChange.add(frame.page());
  if (result?.copied) lastCopied.set(frame.page().context(), result.copied);
  return result;
}
