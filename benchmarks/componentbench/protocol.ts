// What is run inside a ComponentBench page. Each function is sent there as source, so it closes over nothing.
import type { Page } from 'playwright';

/** A script that seeds `Math.random`. Some pages draw their contents, and every route must meet the same ones. */
export const seedRandomScript = (seed: number): string => `(${String(seedRandom)})(${seed})`;

/** A linear congruential generator. */
function seedRandom(seed: number): void {
  let state = Math.imul(seed, 0x9e3779b1);
  Math.random = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

/** The page fetches its task before it draws anything. One that never draws is an error, and no failure of the model's. */
export async function waitUntilDrawn(page: Page): Promise<void> {
  await page.waitForFunction(() => document.querySelector('main > *') !== null);
}

/** The benchmark's own test: its banner, or the flag that the page sets just before showing it. */
export async function hasSucceeded(page: Page): Promise<boolean> {
  if (page.isClosed()) return false;
  return page.evaluate(
    () =>
      document.getElementById('cb-success-banner') !== null ||
      document.documentElement.dataset.taskDone === 'true',
  );
}
