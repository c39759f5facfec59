// Decides when one document is idle. It is checked once an animation frame, and is idle when no work is pending
// (work.ts), nothing is moving (motion.ts) or loading, and the DOM did not change in that frame.
import { motionCheck } from './motion.js';
import { afterQueuedTasks, native } from './patch.js';
import { abandonFrames } from './timers.js';
import { REQUEST_TIMEOUT_MS, type WaitOptions } from './types.js';
import { abandonAll, finishedCount, hasPendingWork, currentChainMs } from './work.js';

/** Changes with no known cause extend a wait by a frame each, but only this many times. */
const UNEXPLAINED_FRAMES = 10;
const FRAME_TIMEOUT_MS = 2000;
const UNDRAWN_FRAME_MS = 16;

let loadingOverdue = false;

/** Returns whether there was anything to wait for. */
export async function waitUntilIdle({ limitMs, skipAnimations = false }: WaitOptions): Promise<boolean> {
  if (!runsCallbacks()) return false;
  const start = native.now();
  const isMoving = motionCheck(skipAnimations);
  let changes = 0;
  const observer = new MutationObserver(() => currentChainMs() === 0 && changes++);
  observer.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
  let unexplained = 0;
  for (let frames = 0; ; frames++) {
    const drawn = await nextFrame();
    const before = { finished: finishedCount(), changes };
    // Twice, to get behind what the frame itself queued, such as intersection callbacks.
    await new native.Promise<void>((resolve) => afterQueuedTasks(() => afterQueuedTasks(resolve)));
    if (!drawn) abandonFrames();
    const elapsed = native.now() - start;
    const busy =
      (drawn && isMoving()) ||
      hasPendingWork() ||
      finishedCount() !== before.finished ||
      isLoading(elapsed) ||
      (changes !== before.changes && unexplained++ < UNEXPLAINED_FRAMES);
    if (busy && elapsed < limitMs) continue;
    abandonAll();
    observer.disconnect();
    return frames > 0;
  }
}

function isLoading(elapsed: number): boolean {
  const loading = document.readyState !== 'complete' || document.fonts.status === 'loading';
  // One picture that never arrives must not slow every step. A page that is still being parsed gets longer.
  loadingOverdue = loading && (loadingOverdue || elapsed > REQUEST_TIMEOUT_MS);
  return loading && (!loadingOverdue || document.readyState === 'loading');
}

/** A sandboxed frame without scripts evaluates our code, but never calls it back. */
function runsCallbacks(): boolean {
  let called = false;
  const target = new EventTarget();
  target.addEventListener('probe', () => (called = true));
  target.dispatchEvent(new Event('probe'));
  return called;
}

/** Resolves with true in the next frame, or with false where the browser draws none: out of sight. */
function nextFrame(): Promise<boolean> {
  return new native.Promise((resolve) => {
    const finish = (drawn: boolean): void => {
      native.clearTimeout(timer);
      visibility.disconnect();
      resolve(drawn);
    };
    const giveUpIn = (ms: number): number => native.setTimeout(() => finish(false), ms);
    const hidden = document.hidden || innerWidth === 0 || innerHeight === 0;
    let timer = giveUpIn(hidden ? UNDRAWN_FRAME_MS : FRAME_TIMEOUT_MS);
    const visibility = new IntersectionObserver(([entry]) => {
      if (entry?.isIntersecting) return;
      native.clearTimeout(timer);
      timer = giveUpIn(UNDRAWN_FRAME_MS);
    });
    if (window !== top && document.documentElement) visibility.observe(document.documentElement);
    native.requestAnimationFrame(() => finish(true));
  });
}
