import type { Notices } from '../notices.js';
import type { Scope, Snapshot } from '../snapshot-types.js';
import type { SecretFinder, TextMatch } from '../snapshot/text-search.js';
import type { Tab } from '../tabs.js';
import type { Uploads } from './uploads.js';

/** What an action works with: the tab that was observed, and the driver's services. */
export interface InputContext extends Tab {
  notices: Notices;
  uploads: Uploads;
  /** Whether closing this tab would show another. */
  hasTabBehind: boolean;
  lastSnapshot?: Snapshot;
  /** Reads the page as it is now, and leaves `lastSnapshot` alone. */
  snapshot: (scope: Scope) => Promise<Snapshot>;
  /** Reads the page's text through `read`, and also gives what finds the secrets in it, if there are any. */
  withSecrets<T>(read: () => Promise<T>): Promise<[T, SecretFinder?]>;
  /** Where the page has some words, secrets aside. `text` is all that it says, and is never shown to a model. */
  searchText(words: string): Promise<{ matches: TextMatch[]; text: string }>;
  /** The longest that settling takes. */
  settleMs: number;
  settle(how?: { skipAnimations: boolean }): Promise<void>;
  /** Milliseconds until a long action should give up, to end within the driver's limit. */
  timeLeft(): number;
}
