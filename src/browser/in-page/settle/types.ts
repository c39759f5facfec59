/** The watcher of a document is at `window[Symbol.for(WATCH_KEY)]`. */
export const WATCH_KEY = 'routebench.watch';

/** How long a request may hold up settling, before it counts as a long poll. */
export const REQUEST_PATIENCE_MS = 3000;

/** What was copied, by media type. */
export type Clip = Record<string, string>;

export interface IdleResult {
  /** Whether the document had anything to do. */
  worked: boolean;
  /** Whether it followed a download link since it was last asked. The browser tells of that only later. */
  download: boolean;
  /** What it last copied since then. */
  copied?: Clip;
}

export interface Wait {
  capMs: number;
  /** For a step within an action, which needs the page's content and not its final look. */
  skipAnimations?: boolean;
}

export interface Watch {
  /** Resolves when the document has nothing left to do, or when `capMs` is over. */
  quiet(wait: Wait): Promise<IdleResult>;
  /** Puts back everything that the watcher replaced. */
  remove(): void;
}
