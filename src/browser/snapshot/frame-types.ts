import type { Box, Point } from '../../base/geometry.js';
import type {
  Anchor,
  Anchors,
  Context,
  Control,
  Detail,
  Overflow,
  Scope,
  TextItem,
} from '../snapshot-types.js';

/** Bounds on one observation. docs/reference/observation.md states them. */
export const LIMITS = {
  elements: 150_000,
  depth: 600,
  walkMs: 4_000,
  characters: 400_000,
  controls: 5_000,
  listeners: 5_000,
  frames: 40,
  /** Closed shadow roots inside each other: each level takes another look. */
  closedRoots: 12,
  name: 200,
  value: 2_000,
  fieldValue: 10_000,
  options: 300,
  covered: 200,
  pageMs: 15_000,
  frameMs: 5_000,
};

/** CSS cannot step into a shadow root or a frame, so this stands between the selectors on either side. */
export const PIERCE = ' >>> ';

/** What a listener tells of its element: that it can be clicked, hovered or scrolled. */
export type ListenerKind = 'click' | 'hover' | 'wheel';

/** What a frame's ancestors mean for it. Boxes are in the frame's own pixels. */
export interface FrameView {
  scope: Scope;
  details: Detail[];
  /** The part of a child frame that shows in the top viewport. */
  window?: Box;
  /** What ancestors draw over the frame. */
  coveredAreas: Box[];
  inert: boolean;
}

/** Where a frame's origin lies in its parent, and where one of its pixels leads along each of its axes. */
export interface Placement {
  origin: Point;
  across: Point;
  down: Point;
}

/** `key` names the element for as long as its document lives. */
export type FrameControl = Omit<Control, 'id'> & { key: number; anchor?: Anchor };

export interface ChildFrame {
  kind: 'frame';
  key: number;
  placement: Placement;
  view: FrameView;
  /** Details of the frame element, which its controls inherit. */
  selector?: string;
  inherited?: { node: string; contexts: Context[] };
}

/** Where a group begins or ends. See `Block`. */
export type GroupEdge = { kind: 'open'; isRow: boolean } | { kind: 'close' };

export type FrameItem = TextItem | GroupEdge | FrameControl | ChildFrame;

/** The result of one walk through one frame. */
export interface FrameCapture {
  url: string;
  /** A random name for the document, with which its nodes' names begin. */
  document: string;
  viewport: Box;
  more: Overflow;
  items: FrameItem[];
  hasUnreadable: boolean;
  cuts: string[];
  anchors?: Omit<Anchors, 'listed'>;
}

/** Points of a frame that reach a target, or why there are none. */
export type ReachablePoints = Point[] | 'gone' | 'disabled';
