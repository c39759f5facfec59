// Runs in the page's own world, in every frame, because only there can its timers and requests be seen.
import { takeCopy, watchCopies } from './copies.js';
import { watchMotion } from './motion.js';
import { takeDownload, watchNavigation } from './navigation.js';
import { undoPatches } from './patch.js';
import { quiet } from './quiet.js';
import { watchRequests } from './requests.js';
import { watchTimers } from './timers.js';
import { type Watch, WATCH_KEY } from './types.js';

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
