import { AsyncLocalStorage } from 'node:async_hooks';
import type { Page } from 'playwright';
import type { Driver } from '../../browser/driver-types.js';
import { attachDriver } from '../../browser/driver.js';
import { ifInTime } from '../../browser/patience.js';
import { isWebAddress } from '../../browser/tabs.js';
import { UsageError } from '../../base/errors.js';
import { NavigationBlocker } from '../../runtime/site-limits.js';
import { guardDriver } from '../../runtime/guarded-driver.js';
import type { Secrets } from '../../runtime/privacy/secrets.js';
import { PageMask } from '../../runtime/privacy/masking.js';
import type { AgentOptions } from './types.js';

/** A hung page cannot be tidied, and that must not hide the error that led here. */
const TIDY_MS = 5000;

const lastTurns = new WeakMap<Page, Promise<unknown>>();
const usable = new WeakSet<Page>();
/** Set for the user's callbacks too, which run while a call waits for them. */
const holding = new AsyncLocalStorage<{ page: Page; isOver: boolean }>();

/** Calls on one page run one after another, whichever agent makes them. */
export function inTurn<T>(page: Page, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  const held = holding.getStore();
  if (held?.page === page && !held.isOver)
    throw new UsageError(
      'A callback cannot call an agent on the same page; read the page with Playwright there.',
    );
  const hold = { page, isOver: false };
  const earlier = lastTurns.get(page) ?? Promise.resolve();
  const turn = untilAborted(earlier, signal).then(() =>
    holding.run(hold, work).finally(() => (hold.isOver = true)),
  );
  lastTurns.set(
    page,
    Promise.allSettled([earlier, turn]).then(() => {}),
  );
  return turn;
}

export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}

async function checkPage(page: Page): Promise<void> {
  if (page.isClosed()) throw new UsageError('The page is closed; give the agent one that is open.');
  if (usable.has(page)) return;
  if (page.context().browser()?.browserType().name() !== 'chromium')
    throw new UsageError('The agent reads pages through Chromium; launch with chromium, Chrome or Edge.');
  const script = (await page.addInitScript(';')) as { dispose(): Promise<void> } | undefined;
  if (!script)
    throw new UsageError('This Playwright cannot take a script out of a page again; use 1.59 or later.');
  await script.dispose();
  usable.add(page);
}

/** Hands `use` a fenced and veiled driver for a page, and then takes all of that off the page again. */
export async function borrow<T>(
  page: Page,
  { sites = [], mask = [], files = [] }: AgentOptions,
  secrets: Secrets,
  use: (driver: Driver) => Promise<T>,
): Promise<T> {
  await checkPage(page);
  const origins = [page.url(), ...sites].filter(isWebAddress).map((site) => new URL(site).origin);
  const undo: (() => unknown)[] = [];
  try {
    const driver = await attachDriver(page, { allowedOrigins: origins, files: [...files] });
    undo.push(() => driver.detach());
    const veil =
      mask.length > 0 || secrets.any ? await PageMask.install(page, [...mask], secrets) : undefined;
    undo.push(() => veil && ifInTime(TIDY_MS, veil.remove()));
    const fence = await NavigationBlocker.install(page, origins, 'page');
    undo.push(fence.remove);
    return await use(guardDriver(driver, fence, secrets, veil));
  } finally {
    // The veil and the watcher patch the same functions, so the last in is the first out.
    for (const each of undo.reverse()) await each();
  }
}
