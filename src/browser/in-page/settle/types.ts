/** The tracker of a document is at `window[Symbol.for(TRACKER_KEY)]`. */
export const TRACKER_KEY = 'routebench.tracker';

/** How long a request may hold up settling, before it counts as a long poll. */
export const REQUEST_TIMEOUT_MS = 3000;

/** What was copied, by media type. */
export type CopiedData = Record<string, string>;

export interface IdleResult {
  /** Whether the document had anything to do. */
  worked: boolean;
  /** Whether it followed a download link since it was last asked. The browser tells of that only later. */
  download: boolean;
  /** Whether the action under way is already known to have changed it. */
  changed: boolean;
  /** What it last copied since then. */
  copied?: CopiedData;
}

export interface WaitOptions {
  limitMs: number;
  /** For a step within an action, which needs the page's content and not its final look. */
  skipAnimations?: boolean;
}

/**
 * What came of an action. All but `changed` mean that it had no effect: `focus-only` that it left the focus on
 * something that does not show it, and `background-only` that parts of the page, such as a clock, change by themselves.
 */
export type PageChange = 'changed' | 'background-only' | 'focus-only' | 'none';

export interface FrameTracker {
  beginAction(): void;
  /** What the document has done since `beginAction`. */
  endAction(): PageChange;
  /** Resolves when the document has nothing left to do, or when `limitMs` is over. */
  waitUntilIdle(wait: WaitOptions): Promise<IdleResult>;
  /** Puts back everything that the tracker replaced. */
  remove(): void;
}
