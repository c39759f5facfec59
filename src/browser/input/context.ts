import type { Notices } from '../notices.js';
import type { Tab } from '../tabs.js';

/** What an action works with: the tab that was observed, and the driver's services. */
export interface InputContext extends Tab {
  notices: Notices;
  settle(how?: { skipAnimations: boolean }): Promise<void>;
  /** Milliseconds until a long action should give up, to end within the driver's limit. */
  timeLeft(): number;
}
