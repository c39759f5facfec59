// All the contexts of a browser share one clipboard, and with a window it is the user's own. So a paste never
// reads it: each context pastes only what was copied in it.
import type { Page } from 'playwright';
import { ActionFailure } from '../driver-types.js';
import type { Clip } from '../in-page/settle/types.js';
import { copiedIn, liveFrames, quietFrame } from '../settle/tracker.js';

const PASTE = /^(ControlOrMeta\+v|ControlOrMeta\+Shift\+V|Shift\+Insert)$/;
/** For a copy that came just before, in the same action. */
const COPY_WAIT_MS = 1000;

/** Runs in each frame. The one with the focus offers the paste to its page, and says whether the page took it. */
function offer(clip: Clip): boolean {
  let target = document.activeElement;
  while (target?.shadowRoot?.activeElement) target = target.shadowRoot.activeElement;
  if (!target || target instanceof HTMLIFrameElement || !document.hasFocus()) return false;
  const clipboardData = new DataTransfer();
  for (const [type, data] of Object.entries(clip)) clipboardData.setData(type, data);
  const how = { clipboardData, bubbles: true, cancelable: true, composed: true };
  return !target.dispatchEvent(new ClipboardEvent('paste', how));
}

async function paste(page: Page): Promise<void> {
  const frames = liveFrames(page);
  await Promise.allSettled(frames.map((frame) => quietFrame(frame, { capMs: COPY_WAIT_MS })));
  const clip = copiedIn.get(page.context());
  if (!clip) throw new ActionFailure('Nothing has been copied; use type for text.');
  const taken = await Promise.all(frames.map((frame) => frame.evaluate(offer, clip).catch(() => false)));
  if (!taken.includes(true) && clip['text/plain']) await page.keyboard.insertText(clip['text/plain']);
}

export function pressChord(page: Page, chord: string): Promise<void> {
  return PASTE.test(chord) ? paste(page) : page.keyboard.press(chord);
}
