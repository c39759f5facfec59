// Settling is waiting, after an action, until the page has finished answering it, with no fixed sleep.
//
// Say a click on "Search" starts a 300 ms timer, which sends a fetch, whose answer adds an image. Each frame's tracker
// (in-page/settle/) follows the timer and the fetch, and `NetworkActivity` follows the image and any new document or
// tab. Either can start more work for the other, so the loop below asks both until one round finds nothing new.
import type { Frame, Page } from 'playwright';
import { countdown, ifInTime } from '../timeouts.js';
import type { WaitOptions } from '../in-page/settle/types.js';
import { askedUserSince } from '../dialogs.js';
import type { Notices } from '../notices.js';
import type { Tab, Tabs } from '../tabs.js';
import { liveFrames, waitForIdleFrame } from './tracker.js';

export interface SettleLimits {
  settleMs: number;
  navigationMs: number;
}

/** Asking a frame usually fails because it is between two documents. After this many tries it is left alone. */
const MAX_FAILURES = 3;

/** Child frames that have not answered an earlier wait. They are skipped, so a hung one delays only one step. */
const unanswered = new WeakSet<Frame>();

export const answeringFrames = (page: Page): Frame[] =>
  liveFrames(page).filter((frame) => !unanswered.has(frame));

/** Waits until the front tab has been idle for one animation frame, following it to new documents and tabs. */
export async function settle(
  tabs: Tabs,
  notices: Notices,
  { settleMs, navigationMs }: SettleLimits,
  skipAnimations = false,
): Promise<void> {
  const left = countdown(settleMs);
  const navigationLeft = countdown(navigationMs);
  const startedAt = performance.now();
  let failures = 0;
  for (let pass = 0; ; pass++) {
    await tabs.update();
    const { page, network } = tabs.front;
    if (page.isClosed()) return;
    while (network.navigating && navigationLeft() > 0) await network.nextChange(navigationLeft());
    if (network.navigating) {
      if (askedUserSince(page, startedAt)) return;
      await network.stopNavigating();
      notices.add('The next page did not answer in time, so loading was stopped.');
    }
    while (network.busy && !tabs.changed && left() > 0) await network.nextChange(left());
    if (tabs.changed && navigationLeft() > 0) continue;

    const before = network.changes;
    const frames = answeringFrames(page);
    const outcomes =
      (await ifInTime(left(), waitForIdleFrames(tabs.front, frames, { limitMs: left(), skipAnimations }))) ??
      [];
    if (left() === 0 && !(network.navigating && navigationLeft() > 0)) return tabs.update();
    if (frames.length > 1) await network.lookForTabs().catch(() => {});
    // Frames talk to each other, so one that was idle may have been woken since.
    const mayHaveWoken = frames.length > 1 && (pass === 0 || outcomes.includes('worked'));
    const mayRetry = outcomes.includes('failed') && ++failures < MAX_FAILURES;
    if (!mayHaveWoken && !mayRetry && network.changes === before && !network.busy && !tabs.changed) return;
  }
}

function waitForIdleFrames({ page, network }: Tab, frames: Frame[], wait: WaitOptions): Promise<string[]> {
  return Promise.all(
    frames.map(async (frame) => {
      if (frame !== page.mainFrame()) unanswered.add(frame);
      const result = await waitForIdleFrame(frame, wait).catch(() => undefined);
      unanswered.delete(frame);
      if (result?.download) network.expect('download');
      if (!result) return 'failed';
      return result.worked ? 'worked' : 'idle';
    }),
  );
}
