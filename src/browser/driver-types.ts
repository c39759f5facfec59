import type { Page } from 'playwright';
import type { Point } from '../base/geometry.js';
import type { Surroundings } from './in-page/input/element-intent.js';
import type { Control, Detail, Scope, Snapshot } from './snapshot-types.js';

/** Where to act: a control of the latest snapshot (`at` is a share of its box, 0 to 1), or a viewport point. */
export type ResolvedTarget = { control: Control; at?: Point } | { point: Point };

export type Direction = 'up' | 'down' | 'left' | 'right';

/** An action that could not be done. The message goes back to the model, so it holds no page text. */
export class ActionFailure extends Error {}

export interface DriverOptions {
  /** Origins that `goto` may visit, besides those that the page has been on. */
  allowedOrigins?: string[];
  /** Paths of the files that may be uploaded. A model knows them by their base names. */
  files?: string[];
  /** The longest that any method takes, 30 s by default. Settling gets a third of it, and a navigation half. */
  timeoutMs?: number;
}

/**
 * Eyes and hands on a page that someone else owns, and on the tabs that it opens.
 * Actions throw `ActionFailure` for what a model can mend; anything else thrown ends the episode as an error.
 */
export interface Driver {
  /** The tab in front. */
  readonly page: Page;
  snapshot(scope: Scope, details?: Detail[]): Promise<Snapshot>;
  /** Those of a snapshot's controls that a CSS selector matches. Throws `ActionFailure` if it is not one. */
  match(selector: string, controls: Control[]): Promise<Control[]>;
  /** A selector for a control that is made of tags and positions, and so holds no text. */
  pathTo(control: Control): Promise<string>;
  /** The control of the latest snapshot that a click at a point would go to. A pane does not count. */
  controlAt(point: Point): Promise<Control | undefined>;
  /** What the markup says that a spot, or the focused element, is for. */
  purposeOf(spot: ResolvedTarget | 'focus'): Promise<Surroundings>;
  /** The viewport as an encoded image, at any pixel ratio. */
  screenshot(): Promise<Buffer>;
  /** Waits, under a cap, for what the last action or navigation set going. */
  settle(): Promise<void>;
  /** Sentences on dialogs, downloads and tabs since the last call. */
  takeNotices(): string[];
  click(spot: ResolvedTarget, count?: 1 | 2): Promise<void>;
  hover(spot: ResolvedTarget): Promise<void>;
  type(spot: ResolvedTarget, text: string): Promise<void>;
  select(spot: ResolvedTarget, label: string): Promise<void>;
  press(keys: string): Promise<void>;
  drag(from: ResolvedTarget, to: ResolvedTarget): Promise<void>;
  scroll(direction: Direction, pane?: ResolvedTarget): Promise<void>;
  back(): Promise<void>;
  /** `address` is absolute, or relative to the current page. */
  goto(address: string): Promise<void>;
  /** Waits, under a cap, for `text` to appear, or for the page to change. */
  wait(text?: string): Promise<void>;
  detach(): Promise<void>;
}
