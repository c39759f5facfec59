// The DevTools protocol has no timeouts of its own, so a call into a hung page would wait for ever.

/** The page, or a frame, did not answer in time. */
export class PageTimeout extends Error {}

/** The result of `work`, which must come within `ms`. The work itself is not stopped. */
export function within<T>(ms: number, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new PageTimeout(`The page did not answer within ${ms / 1000} s.`)),
      ms,
    );
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Waits up to `ms` for `work`. Gives its result, or undefined if it has not finished by then. */
export function ifInTime<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return within(ms, work).catch((error: unknown) => {
    if (error instanceof PageTimeout) return undefined;
    throw error;
  });
}

/** Returns a function that gives how much of `ms` is left. */
export function countdown(ms: number): () => number {
  const end = performance.now() + ms;
  return () => Math.max(0, end - performance.now());
}
