import { AsyncLocalStorage } from 'node:async_hooks';
import type { Page } from 'playwright';
import { UsageError } from '../../base/errors.js';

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

export async function checkPage(page: Page): Promise<void> {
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
