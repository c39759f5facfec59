import { existsSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext } from 'playwright';
import { readText } from '../../base/files.js';
import { launchBrowser } from '../../browser/launch/launch.js';
import { isWebAddress } from '../../browser/tabs.js';
import { hasCode, messageOf, UsageError } from '../../base/errors.js';
import { parseJson } from '../../base/values.js';
import { type Auth, isEmptyAuth, saveAuth, sessionStorageOf } from './auth.js';

const POLL_MS = 200;

export interface LoginOptions {
  browser?: string;
  /** Called once the page is open. Resolves when the person says that they have signed in. */
  waitForEnter(): Promise<void>;
  signal: AbortSignal;
}

/** Waits for the person to sign in. Session storage is lost if they close the tab, so it is polled until then. */
async function whenSignedIn(context: BrowserContext, options: LoginOptions): Promise<Auth> {
  let done = false;
  void options.waitForEnter().then(() => (done = true));
  let sessionStorage: Auth['sessionStorage'] = [];
  while (context.pages().length > 0 && !options.signal.aborted) {
    const isLastRead = done;
    sessionStorage = (await sessionStorageOf(context)) ?? sessionStorage;
    if (isLastRead) break;
    await sleep(POLL_MS);
  }
  if (options.signal.aborted) throw new UsageError('Interrupted; nothing was saved.');
  const state = await context.storageState({ indexedDB: true }).catch(() => {
    throw new UsageError('The browser quit before the login was read; sign in again, and press Enter here.');
  });
  return { ...state, sessionStorage };
}

/** Opens a window on `url`, and saves what signing in there leaves behind. */
export async function recordLogin(url: string, file: string, options: LoginOptions): Promise<void> {
  if (!isWebAddress(url) || !URL.canParse(url))
    throw new UsageError('Give an address that starts with http:// or https://.');
  if (existsSync(file) && !Object.hasOwn(parseJson(readText(file)) ?? {}, 'cookies'))
    throw new UsageError(`${file} is not a saved login, and would be lost; choose another --out.`);
  const browser = await launchBrowser({ browser: options.browser, headed: true }).catch((error: unknown) => {
    if (!hasCode(error, 'no-display')) throw error;
    throw new UsageError(
      'There is no display for a window: sign in on a machine with one, and copy the file here.',
    );
  });
  try {
    const context = await browser.newContext({ viewport: null });
    const page = await context.newPage();
    // With no listener, Playwright would dismiss the site's dialogs before the person saw them.
    context.on('dialog', () => {});
    await page.goto(url, { waitUntil: 'commit' }).catch((error: unknown) => {
      throw new UsageError(`Cannot open the page (${messageOf(error)}); check the address.`);
    });
    const auth = await whenSignedIn(context, options);
    if (isEmptyAuth(auth))
      throw new UsageError('The site stored no login, so nothing was saved; sign in first.');
    saveAuth(file, auth);
    const ignore = join(dirname(file), '.gitignore');
    if (basename(dirname(file)) === '.auth' && !existsSync(ignore)) writeFileSync(ignore, '*\n');
  } finally {
    await browser.close();
  }
}
