import { AsyncLocalStorage } from 'node:async_hooks';
import type { Page } from 'playwright';
import { UsageError } from '../../base/errors.js';

const lastCalls = new WeakMap<Page, Promise<unknown>>();
/** The lock that the running code holds. A user's callback inherits it, so a call from there would wait for ever. */
const holding = new AsyncLocalStorage<{ page: Page; isOver: boolean }>();

/** Calls on one page run one after another, whichever agent makes them. */
export function withPageLock<T>(page: Page, signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  const held = holding.getStore();
  if (held?.page === page && !held.isOver)
    throw new UsageError(
      'A callback cannot call an agent on the same page; read the page with Playwright there.',
    );
  const hold = { page, isOver: false };
  const earlier = lastCalls.get(page) ?? Promise.resolve();
  const turn = untilAborted(earlier, signal).then(() =>
    holding.run(hold, work).finally(() => (hold.isOver = true)),
  );
  lastCalls.set(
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
