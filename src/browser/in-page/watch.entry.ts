// Runs in the page's own world, in every frame, because only there can its timers and requests be seen.
import { takeCopy, watchCopies } from './watch-copies.js';
import { watchMotion } from './watch-motion.js';
import { takeDownload, watchNavigation } from './watch-navigation.js';
import { undoPatches } from './watch-patch.js';
import { quiet } from './watch-quiet.js';
import { watchRequests } from './watch-requests.js';
import { watchTimers } from './watch-timers.js';
import { type Watch, WATCH_KEY } from './watch-types.js';

const key = Symbol.for(WATCH_KEY);

if (!(key in window)) {
  const watch: Watch = {
    quiet: async (wait) => ({ worked: await quiet(wait), download: takeDownload(), copied: takeCopy() }),
    remove() {
      undoPatches();
      Reflect.deleteProperty(window, key);
    },
  };
  Object.defineProperty(window, key, { value: watch, configurable: true });
  watchNavigation();
  watchTimers();
  watchRequests();
  watchMotion();
  watchCopies();
}
