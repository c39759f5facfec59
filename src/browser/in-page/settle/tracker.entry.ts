// Runs in the page's own world, in every frame, because only there can its timers and requests be seen.
import { beginAction, endAction, hasActionChanged, trackChanges, watchMarkup } from './changes.js';
import { takeCopy, trackCopies } from './copies.js';
import { trackMotion } from './motion.js';
import { undoPatches } from './patch.js';
import { waitUntilIdle } from './idle.js';
import { takeDownload, trackNavigation, trackRequests } from './requests.js';
import { trackTimers } from './timers.js';
import { type FrameTracker, TRACKER_KEY } from './types.js';

const key = Symbol.for(TRACKER_KEY);

if (!(key in window)) {
  const tracker: FrameTracker = {
    beginAction,
    endAction,
    async waitUntilIdle(wait) {
      const worked = await waitUntilIdle(wait);
      watchMarkup();
      return { worked, changed: hasActionChanged(), download: takeDownload(), copied: takeCopy() };
    },
    remove() {
      undoPatches();
      Reflect.deleteProperty(window, key);
    },
  };
  Object.defineProperty(window, key, { value: tracker, configurable: true });
  trackNavigation();
  trackTimers();
  trackRequests();
  trackMotion();
  trackCopies();
  trackChanges();
}
