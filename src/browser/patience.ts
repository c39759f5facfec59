import { Unresponsive, within } from './deadline.js';

/** The result of `work`, or undefined once `ms` have passed. The work itself is not stopped. */
export function ifInTime<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return within(ms, work).catch((error: unknown) => {
    if (error instanceof Unresponsive) return undefined;
    throw error;
  });
}

/** Returns a function that gives how much of `ms` is left. */
export function countdown(ms: number): () => number {
  const end = performance.now() + ms;
  return () => Math.max(0, end - performance.now());
}
