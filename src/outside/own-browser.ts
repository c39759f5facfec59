import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { BrowserContext, BrowserContextOptions, Dialog, Page } from 'playwright';
import { launchProfile, type LaunchOptions } from '../browser/launch.js';

const PROFILE_SWITCH = '--user-data-dir=';

/** A browser for one episode, which another program can drive. Closing `context` ends it. */
export class OwnBrowser {
  private readonly dialogs = new Map<Page | null, Dialog>();
  private crashed = false;

  private constructor(
    readonly context: BrowserContext,
    readonly cdpUrl: string,
  ) {}

  /** The task's page goes in the default profile, since that is where clients look for tabs and open new ones. */
  static async open(options: LaunchOptions, settings: BrowserContextOptions = {}): Promise<OwnBrowser> {
    const { viewport } = settings;
    const args = [
      ...(options.args ?? []),
      '--remote-debugging-port=0',
      // Without it, the browser will not say where its profile is.
      '--enable-automation',
      ...(viewport ? [`--window-size=${viewport.width},${viewport.height}`] : []),
    ];
    const context = await launchProfile({ ...options, args }, settings);
    try {
      return new OwnBrowser(context, await cdpUrlOf(context));
    } catch (error) {
      await context.close();
      throw error;
    }
  }

  /** From now on, dialogs are the agent's. Playwright would dismiss any that nobody listens for. */
  handOver(): void {
    this.context.on('dialog', (dialog) => this.dialogs.set(dialog.page(), dialog));
    const watch = (page: Page): unknown => page.on('crash', () => (this.crashed = true));
    this.context.on('page', watch).pages().forEach(watch);
  }

  /** Dismisses the dialogs that the agent left open, which would block a check, and gives the tab in front. */
  async takeBack(): Promise<Page> {
    this.context.on('dialog', (dialog) => void dialog.dismiss().catch(() => undefined));
    await Promise.allSettled([...this.dialogs.values()].map((dialog) => dialog.dismiss()));
    const front = await this.front();
    if (this.crashed) throw new Error('A tab crashed while the agent played.');
    if (front) return front;
    throw new Error('The browser or its last tab was closed: an agent must disconnect, and leave them open.');
  }

  /** The tab that was opened or brought to the front last. */
  async front(): Promise<Page | undefined> {
    return this.context.pages().at(-1);
  }
}

async function cdpUrlOf(context: BrowserContext): Promise<string> {
  const session = await context.browser()!.newBrowserCDPSession();
  const { arguments: switches } = await session.send('Browser.getBrowserCommandLine');
  await session.detach();
  const profile = switches.find((each) => each.startsWith(PROFILE_SWITCH))!.slice(PROFILE_SWITCH.length);
  const [port, path] = (await readFile(join(profile, 'DevToolsActivePort'), 'utf8')).split(/\r?\n/);
  return `ws://127.0.0.1:${port}${path}`;
}
