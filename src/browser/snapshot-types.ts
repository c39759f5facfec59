// What one capture of a page holds. It is structure, from which each route renders its text; nothing parses that back.
import type { Box, Size } from '../base/geometry.js';

export type Scope = 'viewport' | 'page';

/** Facts that are gathered only for a route that asks for them. */
export type Detail = 'anchors' | 'selectors';

/** Anything with a number: a control proper, a picture (`canvas`, `image`) or a scrolling `pane`. */
export interface Control {
  /** Absent, which tells a control from the other items of a block. */
  kind?: undefined;
  /** From 1, in reading order; the same in text and in marks. */
  id: number;
  role: string;
  name: string;
  /** The visible part, in CSS pixels of the top viewport. */
  box: Box;
  /** With the `page` scope: scrolled out of the window or of a pane, so that something else may be drawn in its box. */
  outOfSight?: true;
  /** Live state. A password field has `filled` and never a `value`. */
  value?: string;
  /** The field holds more than `value`: it is very long, or an editor that draws only some of its lines. */
  valueIsPartial?: true;
  filled?: boolean;
  checked?: boolean | 'mixed';
  selected?: boolean;
  expanded?: boolean;
  disabled?: boolean;
  options?: string[];
  pressed?: true;
  /** The current page or step, among links or tabs. */
  current?: true;
  focused?: true;
  required?: true;
  invalid?: true;
  /** The browser's reason for `invalid`. */
  error?: string;
  draggable?: true;
  revealsOnHover?: true;
  /** On the control of a column's header. */
  sorted?: 'ascending' | 'descending';
  /** A tree item's depth, from 2. */
  level?: number;
  /** The state that a class or data attribute names, such as `active`, where ARIA gives none. */
  marked?: string;
  /** From 0, in a table row that holds only controls. */
  column?: number;
  readonly?: true;
  multiline?: true;
  multiple?: true;
  /** How many of a long list's options are missing from `options`. */
  unlistedOptions?: number;
  /** Set only for the types that a model must know of, such as `date`, `file` and `password`. */
  inputType?: string;
  range?: { min: number; max: number };
  /** Set while a field is empty, unless the placeholder is its name. */
  placeholder?: string;
  /** Clues from the markup, set only when the name is no word, such as `3` or `B`. */
  title?: string;
  icon?: string;
  href?: string;
  /** On a pane: how much of it is scrolled out of sight. */
  more?: Overflow;
  /** With the `selectors` detail: matches this control alone. ` >>> ` steps into a shadow root or frame. */
  selector?: string;
}

/** A line of the page's text, or the cells of a table row. */
export type TextItem = { kind: 'text' | 'heading'; text: string } | { kind: 'cells'; cells: string[] };

export type Item = TextItem | Control;

/**
 * Items that belong together. A block ends wherever a group begins or ends, and a group is a frame, a pane, or
 * a row, card or form that holds controls. So a card with a form in the middle of it makes three blocks.
 */
export interface Block {
  items: Item[];
  /** The groups that it lies in, outermost first, numbered within this snapshot. */
  groups: number[];
  /** The innermost of them that the markup declares a table row, list item or article. */
  row?: number;
}

/** CSS pixels out of sight on each side. */
export interface Overflow {
  above: number;
  below: number;
  left: number;
  right: number;
}

/** Something that a control lies in, such as a row, a form or a dialog. */
export interface Context {
  kind: string;
  /** Its title, or the first texts of a row or card. */
  texts: string[];
  /** Set on one of a run of like things. `list` says which run, and `key` is what its markup calls it. */
  row?: { node: string; list: string; key: string; values: string };
}

/** What keeps the mouse from a control. */
export interface Obstacle extends Context {
  /** The nodes of its first controls, one of which may dismiss it. */
  controls: string[];
}

/** Where a control is, and what tells it from others once its node has been replaced. */
export interface Anchor {
  /** Names the element, and no other in any document. */
  node: string;
  /** The nodes of the frames that it is in. */
  frames: string[];
  /** Innermost first. */
  contexts: Context[];
  /** The texts of its row, or else of the smallest thing round it. Never shown. */
  near: string[];
  /** What its markup says that it stands for, such as a link's address. Never shown. */
  traits: string;
  /** Its place in its row, or else in its document. */
  path: string;
  /** Absent when all of it shows. */
  visibility?: 'partly in view' | 'partly covered' | 'out of view';
  coveredBy?: Obstacle;
}

export type OutOfView = 'above' | 'below' | 'left' | 'right' | 'hidden';

export interface Anchors {
  /** Changes when another document is loaded. */
  document: string;
  /** The snapshot's controls, and then the covered ones, which are in none of its other lists. */
  listed: (Anchor & { control: Control })[];
  /** Nodes that were listed earlier, and are still on the page. */
  elsewhere: Record<string, OutOfView>;
}

/** One capture of a page, from which every route renders its observation. Plain data. */
export interface Snapshot {
  url: string;
  scope: Scope;
  viewport: Size;
  more: Overflow;
  controls: Control[];
  /** For each of `controls`, a name for its element that no other element has, in any document. */
  nodes: string[];
  /** All text and controls, in reading order. */
  blocks: Block[];
  /** Whether something in view is drawn, not written: a canvas, a picture, a nameless control, a bare patch of colour. */
  hasUnreadable: boolean;
  /** What was left out to stay within limits, in a sentence that holds no page text. */
  cut?: string;
  /** With the `anchors` detail. */
  anchors?: Anchors;
}
