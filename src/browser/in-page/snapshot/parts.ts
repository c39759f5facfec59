// The tree that a walk builds: only what is drawn, and only what a snapshot is made from.
import type { Box } from '../../../base/geometry.js';
import type { Overflow } from '../../snapshot-types.js';
import type { Ancestry } from './ancestry.js';

export type Layout = 'inline' | 'spaced' | 'block' | 'heading' | 'item' | 'row' | 'cell';

/** Something that gets a number, unless it turns out to be covered. */
export interface ControlCandidate {
  role: string;
  element: Element;
  /** The element that is drawn for it: usually itself, but the label of a hidden checkbox, for example. */
  rendered: Element;
  box: Box;
  ancestry: Ancestry;
  more?: Overflow;
}

/** A drawn element. */
export interface DrawnElement {
  element: Element;
  layout: Layout;
  children: (DrawnElement | TextRun)[];
  /** How many controls and frames it contains. */
  controlCount: number;
  candidate?: ControlCandidate;
  /** Set on the outermost element with a fixed position, such as a toast or a dialog. */
  isFixed?: boolean;
  /** Set on a frame element. */
  frame?: Ancestry;
  /** Set on a control by what is in it: a tick, or something hidden until the mouse comes. */
  isTicked?: boolean;
  revealsOnHover?: boolean;
  /** Set on a control by a checkbox or radio button in it that leaves its clicks to the control. */
  checked?: boolean | 'mixed';
  /** A control's `textContent`, once it has been needed. */
  allText?: string;
}

export interface TextRun {
  text: string;
  node: Node;
  parent: Element;
  /** The box of the nearest measured ancestor. */
  around: Box;
  ancestry: Ancestry;
  keepsBreaks?: boolean;
}

/** What is known of an element while its contents are walked. */
export interface Visit {
  part: DrawnElement;
  tag: string;
  style: CSSStyleDeclaration;
  box: Box;
  visible: boolean;
  /** The ancestry of its children. */
  inner: Ancestry;
  depth: number;
  /** Whether its text is drawn inside its box, not shrunk or indented away. Computed on first use. */
  isPlain?: boolean;
}
