import type { Frame } from 'playwright';
import { countdown, ifInTime } from '../patience.js';
import type { Wait } from '../in-page/settle/types.js';
import { askedUserSince } from '../interruptions.js';
import type { Notices } from '../notices.js';
import type { Tab, Tabs } from '../tabs.js';
import { liveFrames, quietFrame } from './tracker.js';

export interface Caps {
  settleMs: number;
  navigationMs: number;
}

/** A frame that cannot be asked is usually between two documents; one that never can is left alone. */
const MOST_REFUSALS = 3;

/** Child frames that owe an answer from an earlier wait. One that hangs costs the cap once, not each step. */
const unanswered = new WeakSet<Frame>();

/** Waits until the front tab has been quiet for one frame, following it to new documents and tabs. */
export async function settle(
  tabs: Tabs,
  notices: Notices,
  { settleMs, navigationMs }: Caps,
  skipAnimations = false,
): Promise<void> {
  const left = countdown(settleMs);
  const navigationLeft = countdown(navigationMs);
  const startedAt = performance.now();
  let refusals = 0;
  for (let pass = 0; ; pass++) {
    await tabs.update();
    const { page, traffic } = tabs.front;
    if (page.isClosed()) return;
    while (traffic.navigating && navigationLeft() > 0) await traffic.nextChange(navigationLeft());
    if (traffic.navigating) {
      if (askedUserSince(page, startedAt)) return;
      await traffic.stopNavigating();
      notices.add('The next page did not answer in time, so loading was stopped.');
    }
    while (traffic.busy && !tabs.changed && left() > 0) await traffic.nextChange(left());
    if (tabs.changed && navigationLeft() > 0) continue;

    const before = traffic.changes;
    const frames = liveFrames(page).filter((frame) => !unanswered.has(frame));
    const outcomes =
      (await ifInTime(left(), quietAll(tabs.front, frames, { capMs: left(), skipAnimations }))) ?? [];
    if (left() === 0 && !(traffic.navigating && navigationLeft() > 0)) return tabs.update();
    if (frames.length > 1) await traffic.lookForTabs().catch(() => {});
    // Frames talk to each other, so one that was quiet may have been woken since.
    const crossTalk = frames.length > 1 && (pass === 0 || outcomes.includes('worked'));
    const refused = outcomes.includes('refused') && ++refusals < MOST_REFUSALS;
    if (!crossTalk && !refused && traffic.changes === before && !traffic.busy && !tabs.changed) return;
  }
}

function quietAll({ page, traffic }: Tab, frames: Frame[], wait: Wait): Promise<string[]> {
  return Promise.all(
    frames.map(async (frame) => {
      if (frame !== page.mainFrame()) unanswered.add(frame);
      const calm = await quietFrame(frame, wait).catch(() => undefined);
      unanswered.delete(frame);
      if (calm?.download) traffic.expect('download');
      if (!calm) return 'refused';
      return calm.worked ? 'worked' : 'quiet';
    }),
  );
}
