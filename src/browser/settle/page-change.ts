// Measures what an action did to a tab, so that a click on a dead button is not reported as a plain success.
//
//   const measure = await watchAction(tab, notices, lastSnapshot, peek);
//   … act and settle …
//   await measure(); // 'changed', or one of the ways in which nothing did
//
// Whatever cannot be told, as when a frame does not answer, counts as a change.
import type { PageChange } from '../driver-types.js';
import type { Notices } from '../notices.js';
import { layoutDigest, pageDigest } from '../snapshot/changes.js';
import type { Scope, Snapshot } from '../snapshot-types.js';
import type { Tab } from '../tabs.js';
import { ifInTime } from '../timeouts.js';
import { answeringFrames } from './settle.js';
import { liveFrames, markAction, seenToChange } from './tracker.js';

/** How long a frame gets to answer. */
const FRAME_MS = 1000;

/** Starts to watch. The function that it returns measures once, and gives the same answer after that. */
export async function watchAction(
  { page, network }: Tab,
  notices: Notices,
  seen: Snapshot | undefined,
  peek: (scope: Scope) => Promise<Snapshot>,
): Promise<() => Promise<PageChange>> {
  // Dialogs, tabs, downloads, file choosers and new documents are seen from outside the page.
  const outsideEvents = (): number => network.changes + notices.count;
  const eventsBefore = outsideEvents();
  const tellFrames = (edge: 'beginAction' | 'endAction'): Promise<(PageChange | void)[] | undefined> =>
    ifInTime(FRAME_MS, Promise.all(answeringFrames(page).map((frame) => markAction(frame, edge))));
  const hasBegun = !network.navigating && (await tellFrames('beginAction')) !== undefined;
  seenToChange.delete(page);

  async function measure(): Promise<PageChange> {
    const answering = tellFrames('endAction');
    // Most actions plainly change something, and the next observation need not wait to hear that again.
    if (seenToChange.has(page)) return 'changed';
    const answers = await answering;
    if (!seen || !hasBegun || page.isClosed() || outsideEvents() !== eventsBefore) return 'changed';
    if (answers?.length !== liveFrames(page).length) return 'changed';
    if (answers.some((answer) => !answer || answer === 'changed')) return 'changed';
    // A style sheet can open a menu for `:hover` or `:focus`, of which no script hears. Only a snapshot shows that.
    const now = await peek(seen.scope);
    if (answers.includes('background-only'))
      return layoutDigest(now) === layoutDigest(seen) ? 'background-only' : 'changed';
    if (pageDigest(now, 'focused') !== pageDigest(seen, 'focused')) return 'changed';
    return answers.includes('focus-only') ? 'focus-only' : 'none';
  }

  let measured: Promise<PageChange> | undefined;
  return () => (measured ??= measure());
}
