import type { Box, Size } from '../geometry.js';

export type Scope = 'viewport' | 'page';

/** Facts that are gathered only for a route that asks for them. */
export type Detail = 'anchors' | 'selectors';

/** Anything with a number: a control proper, a picture (`canvas`, `image`) or a scrolling `pane`. */
export interface Control {
  /** From 1, in reading order; the same in text and in marks. */
  id: number;
  role: string;
  name: string;
  /** The visible part, in CSS pixels of the top viewport. */
  box: Box;
  /** Live state. A password field has `filled` and never a `value`. */
  value?: string;
  filled?: boolean;
  checked?: boolean | 'mixed';
  selected?: boolean;
  expanded?: boolean;
  disabled?: boolean;
  options?: string[];
  /** Further state, ready to print: `required`, `type=date`, `placeholder="…"`, `icon="trash"`. */
  hints?: string[];
  /** On a pane: how much of it is scrolled out of sight. */
  more?: Overflow;
}

/** CSS pixels out of sight on each side. */
export interface Overflow {
  above: number;
  below: number;
  left: number;
  right: number;
}

/** One capture of a page, from which every route renders its observation. Plain data. */
export interface Snapshot {
  url: string;
  viewport: Size;
  more: Overflow;
  controls: Control[];
  /** In reading order: a line of text, a control, or `''` between rows and list items that hold controls. */
  lines: (string | Control)[];
  /** Whether something in view is drawn, not written: a canvas, a picture, a nameless control, a bare patch of colour. */
  hasUnreadable: boolean;
  /** What was left out to stay within limits, in a sentence that holds no page text. */
  cut?: string;
}
