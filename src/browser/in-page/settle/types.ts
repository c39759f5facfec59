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
  /** What it last copied since then. */
  copied?: CopiedData;
}

export interface WaitOptions {
  limitMs: number;
  /** For a step within an action, which needs the page's content and not its final look. */
  skipAnimations?: boolean;
}

export interface FrameTracker {
  /** Resolves when the document has nothing left to do, or when `limitMs` is over. */
  waitUntilIdle(wait: WaitOptions): Promise<IdleResult>;
  /** Puts back everything that the tracker replaced. */
  remove(): void;
}
