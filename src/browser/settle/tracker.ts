import type { BrowserContext, Frame, Page } from 'playwright';
import { readBundle } from '../../base/paths.js';
import { type IdleResult, type Clip, type Wait, type Watch, WATCH_KEY } from '../in-page/settle/types.js';

type Watched = Record<symbol, Watch | undefined>;

/** The last thing that each context's pages have said they copied. */
export const copiedIn = new WeakMap<BrowserContext, Clip>();

let bundle: string | undefined;
const script = (): string => (bundle ??= readBundle('tracker'));

/**
 * Puts the watcher in every document of `page`, and in all that its context loads from now on: a new tab's
 * scripts run before we hear of the tab. Returns the function that takes it out again.
 */
export async function installWatcher(page: Page): Promise<() => Promise<void>> {
  const context = page.context();
  const [installed] = await Promise.all([
    context.addInitScript(script()),
    // A blank tab is about to be replaced, and is caught up with by `quietFrame` if it is not.
    page.url() !== 'about:blank' &&
      Promise.allSettled(liveFrames(page).map((frame) => frame.evaluate(script()))),
  ]);
  return async () => {
    const remove = (key: string): void => (window as unknown as Watched)[Symbol.for(key)]?.remove();
    const frames = context.pages().flatMap(liveFrames);
    await Promise.allSettled([
      installed.dispose(),
      ...frames.map((frame) => frame.evaluate(remove, WATCH_KEY)),
    ]);
  };
}

/** Frames that hold a document. A lazy frame has none until it is scrolled to. */
export function liveFrames(page: Page): Frame[] {
  return page.frames().filter((frame) => frame.url() !== '');
}

/** Waits for one frame to go quiet. */
export async function quietFrame(frame: Frame, wait: Wait): Promise<IdleResult | undefined> {
  const ask = (): Promise<IdleResult | undefined> =>
    frame.evaluate(({ key, wait }) => (window as unknown as Watched)[Symbol.for(key)]?.quiet(wait), {
      key: WATCH_KEY,
      wait,
    });
  const calm = (await ask()) ?? (await frame.evaluate(script()).then(ask));
  if (calm?.copied) copiedIn.set(frame.page().context(), calm.copied);
  return calm;
}
