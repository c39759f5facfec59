import type { Page } from 'playwright';
import type { Point } from '../base/geometry.js';
import type { TargetIntent } from './in-page/input/element-intent.js';
import type { PageChange } from './in-page/settle/types.js';
import type { InputContext } from './input/context.js';
import type { SecretFinder } from './snapshot/text-search.js';
import type { Control, Detail, Scope, Snapshot } from './snapshot-types.js';

export type { PageChange };

/** Where to act: a control of the latest snapshot (`at` is a share of its box, 0 to 1), or a viewport point. */
export type ResolvedTarget = { control: Control; at?: Point } | { point: Point; isOnWords?: true };

export type Direction = 'up' | 'down' | 'left' | 'right';

/** An action that could not be done. The message goes back to the model, so it holds no page text. */
export class ActionFailure extends Error {}

export interface DriverOptions {
  /** Paths of the files that may be uploaded. A model knows them by their base names. */
  files?: readonly string[];
  /** The longest that any method takes, 30 s by default. Settling gets a third of it, and a navigation half. */
  timeoutMs?: number;
  /** Reads a page's text through `read`, and also gives what finds the secrets in that text. */
  withSecrets?<T>(page: Page, read: () => Promise<T>): Promise<[T, SecretFinder?]>;
}

/** Reads a page and the tabs that it opens. Routes get this as `view.driver`. */
export interface Driver {
  /** The tab in front. */
  readonly page: Page;
  /** The snapshot that targets refer to. */
  readonly lastSnapshot: Snapshot | undefined;
  snapshot(scope: Scope, details?: Detail[]): Promise<Snapshot>;
  /** Whether the page's markup or field values have changed since it was last read. Far cheaper than a snapshot. */
  hasChanged(): Promise<boolean>;
  /** Those of a snapshot's controls that a CSS selector matches. Throws `ActionFailure` if it is not one. */
  match(selector: string, controls: Control[]): Promise<Control[]>;
  /** A selector for a control that is made of tags and positions, and so holds no text. */
  pathTo(control: Control): Promise<string>;
  /** The control of the latest snapshot that a click at a point would go to. A pane does not count. */
  controlAt(point: Point): Promise<Control | undefined>;
  /** The points at which some words can be seen. A line that holds only them outranks one that says more. */
  pointsOnWords(words: string): Promise<Point[]>;
  /** What the markup says that a target, or the focused element, is for. With `offset`, what lies that far from it. */
  intentOf(target: ResolvedTarget | 'focus', offset?: Point): Promise<TargetIntent>;
  /** The viewport as an encoded image, at any pixel ratio. */
  screenshot(): Promise<Buffer>;
  /** Waits, under a cap, for what the last action or navigation set going. */
  settle(): Promise<void>;
  /** What the last action did to the page. Ask once it has settled. */
  lastChange(): Promise<PageChange>;
  /** Sentences on dialogs, downloads and tabs since the last call. */
  takeNotices(): string[];
}

export interface AttachedDriver extends Driver {
  /** The last web address of the front tab. An error page has none of its own. */
  readonly address: string;
  /** Every origin that a tab has shown. */
  readonly visitedOrigins: ReadonlySet<string>;
  /** Runs one action's input on the front tab, within the time limit. One that is not measured counts as a change. */
  act(work: (input: InputContext) => Promise<unknown>, how?: { isMeasured: boolean }): Promise<void>;
  /** Leaves the page open, and as it would be had a person acted on it. */
  detach(): Promise<void>;
}
