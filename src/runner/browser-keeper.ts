import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright';
import { launchBrowser, type LaunchOptions } from '../browser/launch.js';

/** The run's one browser, started again if it dies. */
export class BrowserKeeper {
  private current?: Promise<Browser>;
  private closed = false;

  constructor(readonly options: LaunchOptions) {}

  get(): Promise<Browser> {
    if (this.closed) return Promise.reject(new Error('The browser has been closed.'));
    return (this.current ??= this.launch());
  }

  async newContext(options?: BrowserContextOptions): Promise<BrowserContext> {
    return (await this.get()).newContext(options);
  }

  async close(): Promise<void> {
    this.closed = true;
    const browser = await this.current?.catch(() => undefined);
    await browser?.close();
  }

  private async launch(): Promise<Browser> {
    const browser = await launchBrowser(this.options);
    return browser.once('disconnected', () => (this.current = undefined));
  }
}
