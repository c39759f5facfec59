import { area, type Box, centre, intersect, type Point } from '../../../base/geometry.js';
import type { ReachablePoints } from '../../snapshot/frame-types.js';
import { pointInFrame, pointInParent } from '../../snapshot/placement.js';
import { drawnBox, placementOf } from '../boxes.js';
import { fromScreen, toScreen, viewportBox } from '../viewport.js';
import { activeElement, attribute, closest, isWithin, parentOf, rectOf, tagOf } from '../flat-tree.js';
import { hitAt, pointsOn, reaches } from '../hit-test.js';
import { mayHideRoot } from '../snapshot/possible-hosts.js';
import { elementKey, listening, lookUp } from '../registry.js';
import { controlRole } from '../snapshot/roles.js';
import { isDisabled } from '../snapshot/states.js';

/** Whether a click on `hit` would go to a control inside the target, such as a link in a label. */
function hitsInnerControl(hit: Element | undefined, element: Element, rendered: Element): boolean {
  const isControl = (each: Element): boolean =>
    listening.has(each) || controlRole(each, tagOf(each), attribute(each, 'role')) !== undefined;
  const receiver = closest(hit, (each) => each === rendered || isControl(each));
  // A box round a field listens in order to pass the click on to it.
  return receiver !== rendered && !(receiver && isWithin(element, receiver));
}

/** Chips can fill every usual point of a drop-down's box, and a click on one may remove it. The field itself is free. */
function* pointsToTry(element: Element, rendered: Element, visible: Box): Generator<Point> {
  yield* pointsOn(rendered, visible);
  const inner = element !== rendered && intersect(drawnBox(element), visible);
  if (inner) yield centre(inner);
}

/** The points of this frame that reach an observed element, best first. */
export function aim(key: number, at?: Point): ReachablePoints {
  const entry = lookUp(key);
  if (!entry) return 'gone';
  const { element, rendered, seen = { x: 0, y: 0, width: 1, height: 1 } } = entry;
  const box = rendered === document.documentElement ? viewportBox() : drawnBox(rendered);
  if (area(box) === 0 || getComputedStyle(rendered).visibility !== 'visible') return 'gone';
  if (isDisabled(element)) return 'disabled';
  if (at) {
    const inside = (share: number, size: number): number => Math.min(Math.max(share * size, 0.5), size - 1);
    const point = {
      x: box.x + inside(seen.x + at.x * seen.width, box.width),
      y: box.y + inside(seen.y + at.y * seen.height, box.height),
    };
    if (!intersect({ ...point, width: 1, height: 1 }, viewportBox())) return [];
    const hit = hitAt(point);
    // A chart may be several canvases and overlays, stacked in one wrapper; so may a text area and its grips.
    const wrapper = /^(canvas|textarea)$/.test(tagOf(rendered)) && parentOf(rendered);
    const inStack = hit && wrapper && area(rectOf(wrapper)) < 1.2 * area(box) && isWithin(hit, wrapper);
    return inStack || reaches(hit, element, rendered) ? [toScreen(point)] : [];
  }
  const visible = intersect(box, viewportBox());
  const [own, shared]: [Point[], Point[]] = [[], []];
  for (const point of visible ? pointsToTry(element, rendered, visible) : []) {
    const hit = hitAt(point);
    if (reaches(hit, element, rendered))
      (hitsInnerControl(hit, element, rendered) ? shared : own).push(point);
    // Only a parent frame can rule a point out later.
    if (own.length > 0 && window === window.parent) break;
  }
  return [...own, ...shared].map(toScreen);
}

/** Those of a child frame's points at which the mouse reaches that frame, in this frame's pixels. */
export function aimThrough(key: number, points: Point[]): ReachablePoints {
  const frame = lookUp(key)?.element;
  if (!frame) return 'gone';
  const placement = placementOf(frame);
  const inSight = (point: Point): boolean =>
    intersect({ ...point, width: 1, height: 1 }, viewportBox()) !== undefined;
  return points
    .map((point) => pointInParent(point, placement))
    .filter((point) => inSight(point) && hitAt(point) === frame)
    .map(toScreen);
}

export function reveal(key: number, where: ScrollLogicalPosition): void {
  lookUp(key)?.rendered.scrollIntoView({ block: where, inline: where, behavior: 'instant' });
}

let pressed: { element: Element; at: Point; focused: Element | null } | undefined;

export function beforePress(element: Element): void {
  pressed = { element, at: centre(rectOf(element)), focused: activeElement() };
}

/** How far the pressed element has moved, if the press took the focus from another. */
export function shiftSincePress(): Point | undefined {
  if (!pressed || pressed.focused === activeElement() || area(rectOf(pressed.element)) === 0)
    return undefined;
  const { x, y } = centre(rectOf(pressed.element));
  return x === pressed.at.x && y === pressed.at.y ? undefined : { x: x - pressed.at.x, y: y - pressed.at.y };
}

/** Waits for two frames, but not for ever: a hidden frame draws none. */
export function painted(): Promise<void> {
  return new Promise((resolve) => {
    requestAnimationFrame(() => requestAnimationFrame(() => resolve()));
    setTimeout(resolve, 200);
  });
}

/** The point that `elementAt` was last asked about, in this frame's pixels. */
export let lastLocated: Point = { x: 0, y: 0 };

/** The element at a point: its key, itself, the point inside it if it is a frame, and whether it may be a host. */
export function elementAt(onScreen: Point): [number, Element, number[], boolean] | [] {
  const point = (lastLocated = fromScreen(onScreen));
  const element = hitAt(point);
  if (!element) return [];
  const inner = /^i?frame$/.test(tagOf(element)) ? pointInFrame(point, placementOf(element)) : undefined;
  return [elementKey(element), element, inner ? [inner.x, inner.y] : [], mayHideRoot(element)];
}

/** The keys of what a click on an element may go to, innermost first: its ancestors, and the controls of labels. */
export function clickReceiversOf(key: number): number[] {
  const receivers: Element[] = [];
  for (let each = lookUp(key)?.element; each; each = parentOf(each))
    receivers.push(each, ...(each instanceof HTMLLabelElement && each.control ? [each.control] : []));
  return receivers.map(elementKey);
}
