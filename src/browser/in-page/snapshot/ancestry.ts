// What an element inherits from its ancestors: clipping, inertness, and what kind of control it is in.
import { type Box, intersect } from '../../../base/geometry.js';
import type { Overflow } from '../../snapshot-types.js';
import { EVERYWHERE, hasMore, innerBox, NOWHERE, overflowOf } from '../boxes.js';
import { matches, unclobbered } from '../flat-tree.js';
import type { HoverRules } from '../hover-rules.js';
import type { DrawnElement } from './parts.js';
import { wheelListening } from '../registry.js';

export interface Clip {
  /** What can be seen now. */
  view: Box;
  /** What the scope covers: the same, or all that scrolling could bring into view. */
  reach: Box;
}

export interface Ancestry extends Clip {
  /** The clips that apply to descendants with these positions. */
  absolute: Clip;
  fixed: Clip;
  /** In a layer that stays put as the page scrolls. */
  pinned: boolean;
  inert: boolean;
  /** Outside the open modal dialog. */
  behind: boolean;
  /** In text that CSS cuts short, which is given in full. */
  truncated: boolean;
  /** In text with a line through it. */
  struck: boolean;
  /** The inherited cursor, or empty unless it invites an action. */
  cursor: string;
  /** The control that this is part of, and its role. */
  control?: DrawnElement;
  inside?: string;
  /** In an off-screen subtree whose positioned descendants are already known. */
  searched: boolean;
}

/** Every field is set, as copying objects of one shape is much faster. */
export function rootAncestry(top: Clip, fixed: Clip, inert: boolean): Ancestry {
  const flags = { pinned: false, truncated: false, struck: false, searched: false, behind: true };
  return { ...top, absolute: top, fixed, inert, ...flags, cursor: '', control: undefined, inside: undefined };
}

/** The ancestry of an element that is out of the flow, and so escapes some of its ancestors' clipping. */
export function positioned(ancestry: Ancestry, position: string, element: Element, top: Clip): Ancestry {
  if (position !== 'absolute' && position !== 'fixed') return ancestry;
  const onTop = matches(element, ':modal, :popover-open');
  const { view, reach } = onTop ? top : ancestry[position];
  const pinned = ancestry.pinned || position === 'fixed';
  return { ...ancestry, view, reach, pinned, truncated: false, ...(onTop && { absolute: top, fixed: top }) };
}

function limit(box: Box, by: Box, alongX: boolean, alongY: boolean): Box {
  const { x, width } = alongX ? by : EVERYWHERE;
  const { y, height } = alongY ? by : EVERYWHERE;
  return intersect(box, { x, y, width, height }) ?? NOWHERE;
}

export function scrollable(box: Box, more: Overflow): Box {
  return {
    x: box.x - more.left,
    y: box.y - more.above,
    width: box.width + more.left + more.right,
    height: box.height + more.above + more.below,
  };
}

/** Overflow set on the root, or on the body of a root that sets none, is the viewport's. */
export function scrollsPage(tag: string): boolean {
  return (
    tag === 'html' || (tag === 'body' && getComputedStyle(document.documentElement).overflow === 'visible')
  );
}

/** The ancestry of the children of an element that clips them, and how far a person can scroll it. */
export function clipped(
  ancestry: Ancestry,
  element: Element,
  style: CSSStyleDeclaration,
  box: Box,
  wholePage: boolean,
  hoverRules: HoverRules,
): { inner: Ancestry; more?: Overflow } {
  const { overflowX, overflowY } = style;
  // A virtual list hides its overflow, and scrolls itself when the wheel turns.
  const takesWheel = wheelListening.has(element) || wheelListening.has(unclobbered(element).parentNode!);
  const scrolls = (overflow: string): boolean =>
    overflow === 'auto' || overflow === 'scroll' || (takesWheel && overflow === 'hidden');
  const inside = innerBox(element, box);
  const cut = (outer: Box): Box => limit(outer, inside, overflowX !== 'visible', overflowY !== 'visible');
  const more = overflowOf(element, style);
  if (!scrolls(overflowX) || (overflowX === 'hidden' && style.textOverflow === 'ellipsis'))
    more.left = more.right = 0;
  // The style sheets are slow to read, so they are asked only about a box that hides more than it shows.
  const scrollsOnHover =
    more.above + more.below > box.height &&
    box.height > 0 &&
    overflowY === 'hidden' &&
    hoverRules.scrolls(element);
  if (!scrolls(overflowY) && !scrollsOnHover) more.above = more.below = 0;
  const inner = { ...ancestry, view: cut(ancestry.view), reach: cut(ancestry.reach) };
  if (inner.reach === NOWHERE) return { inner: { ...inner, truncated: false } };
  if (!hasMore(more)) {
    inner.truncated ||= style.textOverflow === 'ellipsis' || style.webkitLineClamp !== 'none';
    return { inner };
  }
  if (wholePage) inner.reach = scrollable(inside, more);
  return { inner, more };
}

/** Whether `clip` or `clip-path` leaves nothing, as in text meant for screen readers. */
export function isClippedAway(style: CSSStyleDeclaration): boolean {
  return (
    /^rect\([01]px, [01]px, [01]px, [01]px\)/.test(style.clip) || /^inset\((50|100)%\)/.test(style.clipPath)
  );
}
