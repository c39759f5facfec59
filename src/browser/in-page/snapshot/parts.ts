// The tree that a walk builds: only what is drawn, and only what lines are made from.
import type { Box } from '../../../base/geometry.js';
import type { Overflow } from '../../snapshot-types.js';
import type { Place } from './place.js';

export type Layout = 'inline' | 'spaced' | 'block' | 'heading' | 'item' | 'row' | 'cell';

/** Something that gets a number, unless it turns out to be covered. */
export interface Candidate {
  role: string;
  element: Element;
  /** What is drawn for it; usually the element itself. */
  face: Element;
  box: Box;
  place: Place;
  more?: Overflow;
}

export interface Part {
  element: Element;
  layout: Layout;
  children: (Part | Run)[];
  /** The controls among its descendants. */
  holds: number;
  candidate?: Candidate;
  /** Set on a frame element. */
  frame?: Place;
}

export interface Run {
  text: string;
  node: Node;
  parent: Element;
  /** The box of the nearest measured ancestor. */
  around: Box;
  place: Place;
  keepsBreaks?: boolean;
}
