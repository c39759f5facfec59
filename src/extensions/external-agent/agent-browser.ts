import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, BrowserContextOptions, CDPSession, Dialog, Page, Request } from 'playwright';
import { launchProfile, type LaunchOptions } from '../../browser/launch/launch.js';
import { countdown } from '../../browser/timeouts.js';
import { startCdpProxy } from './cdp-proxy.js';
import { frameIdOf } from '../../browser/world.js';

const PROFILE_SWITCH = '--user-data-dir=';
/** How long to wait for the requests that an agent's last action started, as for a route's action. */
const LONGEST_SETTLE_MS = 3000;
const QUIET_MS = 100;

/** A browser for one episode, which another program can drive. Closing `context` ends it. */
export class AgentBrowser {
  private readonly dialogs = new Map<Page | null, Dialog>();
  private readonly requests = new Set<Request>();
  private readonly targetIds = new Map<Page, Promise<string>>();
  /** Target id → when it was last opened or used. */
  private readonly lastUse = new Map<string, number>();
  private crashed = false;

  private constructor(readonly context: BrowserContext) {}

  /** The task's page goes in the default profile, since that is where clients look for tabs and open new ones. */
  static async open(options: LaunchOptions, settings: BrowserContextOptions = {}): Promise<AgentBrowser> {
    const { viewport } = settings;
    const args = [
      ...(options.args ?? []),
      '--remote-debugging-port=0',
      // Without it, the browser will not say where its profile is.
      '--enable-automation',
      // Lets an agent load an extension over CDP. A headless shell has no extensions, and ignores it.
      '--enable-unsafe-extension-debugging',
      ...(viewport ? [`--window-size=${viewport.width},${viewport.height}`] : []),
    ];
    return new AgentBrowser(await launchProfile({ ...options, args }, settings));
  }

  /** Gives the CDP address. From now on dialogs are the agent's: Playwright dismisses those that nobody listens for. */
  async handOver(scoreNames?: RegExp): Promise<string> {
    const { context } = this;
    const watch = (page: Page): unknown => page.on('crash', () => (this.crashed = true));
    context.on('page', watch).pages().forEach(watch);
    context.on('dialog', (dialog) => this.dialogs.set(dialog.page(), dialog));
    const ended = (request: Request): unknown => this.requests.delete(request);
    context.on('request', (request) => this.requests.add(request));
    context.on('requestfinished', ended).on('requestfailed', ended);

    const session = await context.browser()!.newBrowserCDPSession();
    const use = (targetId: string): unknown => this.lastUse.set(targetId, performance.now());
    session.on('Target.targetCreated', ({ targetInfo }) => use(targetInfo.targetId));
    await session.send('Target.setDiscoverTargets', { discover: true });
    const proxy = await startCdpProxy(await cdpUrlOf(session), { onTab: use, scoreNames });
    context.on('close', () => proxy.close());
    return proxy.url;
  }

  /** Dismisses the dialogs that the agent left open, which would block a check, and gives the tab in front. */
  async takeBack(): Promise<Page> {
    const dismiss = (dialog: Dialog): void => void dialog.dismiss().catch(() => undefined);
    this.context.on('dialog', dismiss);
    this.dialogs.forEach(dismiss);
    const timeLeft = countdown(LONGEST_SETTLE_MS);
    for (let quiet = 0; quiet < 2 && timeLeft() > 0; quiet = this.requests.size > 0 ? 0 : quiet + 1)
      await sleep(QUIET_MS);
    const front = await this.front();
    if (this.crashed) throw new Error('A tab crashed while the agent played.');
    if (front) return front;
    throw new Error('No tab is left to check: the browser died, or the agent closed its last tab.');
  }

  /** The open tab that was opened or used last. */
  async front(): Promise<Page | undefined> {
    const tabs = await Promise.all(
      this.context.pages().map(async (page) => ({ page, id: await this.targetIdOf(page) })),
    );
    const time = (id: string): number => this.lastUse.get(id) ?? 0;
    return tabs.sort((a, b) => time(a.id) - time(b.id)).findLast(({ page }) => !page.isClosed())?.page;
  }

  private targetIdOf(page: Page): Promise<string> {
    // A tab's target id is its main frame's id. Asking fails only if the tab closes meanwhile.
    const id =
      this.targetIds.get(page) ??
      this.context
        .newCDPSession(page)
        .then(frameIdOf)
        .catch(() => '');
    this.targetIds.set(page, id);
    return id;
  }
}

async function cdpUrlOf(session: CDPSession): Promise<URL> {
  const { arguments: switches } = await session.send('Browser.getBrowserCommandLine');
  const profile = switches.find((each) => each.startsWith(PROFILE_SWITCH))!.slice(PROFILE_SWITCH.length);
  const [port, path] = (await readFile(join(profile, 'DevToolsActivePort'), 'utf8')).split(/\r?\n/);
  return new URL(`ws://127.0.0.1:${port}${path}`);
}
