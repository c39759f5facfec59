// Owns a run's one browser, so that no episode has to know whether it is still the same one.
//
// A browser can be lost in three ways: it dies, it begins to close, or it freezes. In each case it is retired, and
// the next `get` or `newContext` launches another. An episode that ended oddly asks `hasLost(browser)` to learn
// whether it should be played again. While the model thinks, `prepare` opens contexts ahead of need.
import { isDeepStrictEqual } from 'node:util';
import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright';
import { within } from '../browser/timeouts.js';
import { launchBrowser, type LaunchOptions } from '../browser/launch/launch.js';
import { cores } from './cpu-scheduler.js';

/** How many browsers one request for a context may try. */
const MOST_LAUNCHES = 3;
const HEARTBEAT_EVERY_MS = 5000;
/** Shorter than a page's time limit, so that a frozen browser is replaced before its pages are blamed for hanging. */
const HEARTBEAT_TIMEOUT_MS = 20_000;

/** A context that was opened ahead of need. It is undefined if it failed to open. */
interface Spare {
  options?: BrowserContextOptions;
  context: Promise<BrowserContext | undefined>;
}

export class BrowserSupervisor {
  private current?: Promise<Browser>;
  private readonly launches = new WeakMap<Browser, Promise<Browser>>();
  private readonly closing = new Set<Promise<void>>();
  /** For each context that the current browser is still opening, a function that rejects it. */
  private readonly opening = new Set<() => void>();
  private closed = false;
  private spares: Spare[] = [];
  private lastAsked?: Pick<Spare, 'options'>;
  private preparing = false;

  constructor(readonly options: LaunchOptions) {}

  get(): Promise<Browser> {
    if (this.closed) return Promise.reject(new Error('The browser has been closed.'));
    return (this.current ??= this.launch());
  }

  /** A context that nobody has used, with one blank page. */
  async newContext(options?: BrowserContextOptions): Promise<BrowserContext> {
    // A proxy belongs to one episode, so a spare context with the same options would never be used.
    this.lastAsked = options?.proxy ? undefined : { options };
    for (let spare = this.spares.shift(); spare; spare = this.spares.shift()) {
      const context = await spare.context;
      if (context?.pages().length === 1 && isDeepStrictEqual(spare.options, options)) return context;
      await context?.close().catch(() => undefined);
    }
    for (let tries = 1; ; tries++) {
      let browser: Browser | undefined;
      try {
        return await this.open((browser = await this.get()), options);
      } catch (error) {
        if (tries === MOST_LAUNCHES || (browser && !(await this.hasLost(browser)))) throw error;
      }
    }
  }

  /** Makes a context like the last one when a core is free, so that a later episode need not wait for it. */
  async prepare(): Promise<void> {
    const { lastAsked, options } = this;
    // A headed browser would show it as an empty window.
    if (!lastAsked || options.headed || this.preparing || this.spares.length >= cores.count) return;
    this.preparing = true;
    const endTurn = await cores.take('spare');
    const context = this.get()
      .then((browser) => this.open(browser, lastAsked.options))
      .catch(() => undefined);
    this.spares.push({ ...lastAsked, context });
    await context;
    this.preparing = false;
    endTurn();
  }

  /** Whether a browser of ours is lost. One that is closing still says it is connected, so the test is to open a context. */
  async hasLost(browser: Browser): Promise<boolean> {
    if (!this.launches.has(browser)) return false;
    await this.open(browser)
      .then((context) => context.close())
      .catch(() => this.retire(browser));
    return !this.isCurrent(browser);
  }

  async close(): Promise<void> {
    this.closed = true;
    const browser = await this.current?.catch(() => undefined);
    if (browser) this.retire(browser);
    await Promise.all(this.closing);
  }

  private isCurrent(browser: Browser): boolean {
    return this.launches.get(browser) === this.current;
  }

  /** Rejects when the browser is retired, since Playwright never settles `newPage` if the browser dies as the page starts. */
  private open(browser: Browser, options?: BrowserContextOptions): Promise<BrowserContext> {
    return new Promise((resolve, reject) => {
      const giveUp = (): void => reject(new Error('The browser was lost.'));
      if (!this.isCurrent(browser)) return giveUp();
      this.opening.add(giveUp);
      void blankContext(browser, options)
        .then(resolve, reject)
        .finally(() => this.opening.delete(giveUp));
    });
  }

  private launch(): Promise<Browser> {
    const launch: Promise<Browser> = launchBrowser(this.options).then(
      (browser) => {
        this.launches.set(browser, launch);
        this.watch(browser);
        return browser;
      },
      (error: unknown) => {
        this.current = undefined;
        throw error;
      },
    );
    return launch;
  }

  /** Retires a browser that disconnects or stops answering. Calls into a frozen one would otherwise never return. */
  private watch(browser: Browser): void {
    const heartbeat = async (): Promise<void> => (await browser.newBrowserCDPSession()).detach();
    const timer = setInterval(
      () => void within(HEARTBEAT_TIMEOUT_MS, heartbeat()).catch(() => this.retire(browser)),
      HEARTBEAT_EVERY_MS,
    ).unref();
    browser.once('disconnected', () => {
      clearInterval(timer);
      this.retire(browser);
    });
  }

  /** Closes a browser in the background, since a frozen one takes until Playwright kills it. Only `close` waits for that. */
  private retire(browser: Browser): void {
    if (!this.isCurrent(browser)) return;
    this.current = undefined;
    this.spares = [];
    for (const giveUp of this.opening) giveUp();
    this.opening.clear();
    const closing: Promise<void> = browser
      .close()
      .catch(() => undefined)
      .finally(() => this.closing.delete(closing));
    this.closing.add(closing);
  }
}

async function blankContext(browser: Browser, options?: BrowserContextOptions): Promise<BrowserContext> {
  const context = await browser.newContext(options);
  try {
    await context.newPage();
    return context;
  } catch (error) {
    await context.close().catch(() => undefined);
    throw error;
  }
}
