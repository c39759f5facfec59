import { area, centre, type Point } from '../../../base/geometry.js';
import type { Direction } from '../../driver-types.js';
import { parentOf } from '../flat-tree.js';
import { hitAt } from '../hit-test.js';
import { elementKey, lookUp } from '../registry.js';
import { offScreen, toScreen, viewportBox } from '../viewport.js';

/** Whether something moved or, where only the wheel can move it, how far to turn that. */
export type Scrolled = boolean | Point;

/** The share of what is in sight that one step moves. The rest overlaps, so no line is cut at both ends. */
const STEP = 0.85;
/** A box that hides fewer pixels than this only trims its content. */
const MIN_CLIPPED = 20;
const GRID = [0.1, 0.3, 0.5, 0.7, 0.9];
const SIDES = { up: 'above', down: 'below', left: 'left', right: 'right' } as const;

const isVertical = (direction: Direction): boolean => direction === 'up' || direction === 'down';
const page = (): Element => document.scrollingElement ?? document.documentElement;
/** No script can move a phone's screen across a larger window. */
const canPan = (direction: Direction): boolean => offScreen()[SIDES[direction]] > 2;

/** Scrolls the nearest pane that holds `element`, or else its document; with `panesOnly`, never that. */
export function scrollPane(element: Element, direction: Direction, panesOnly: boolean): Scrolled {
  for (const box of selfAndAncestors(startOf(element, direction))) {
    if (scrolls(box, direction)) return move(box, direction);
    if (clips(box, direction)) return canMove(box, direction) && step(box, direction);
  }
  if (panesOnly) return false;
  if (!pageScrolls(direction)) return step(page(), direction);
  return move(page(), direction) || (canPan(direction) && step(page(), direction));
}

/** An editor or a list box is often a frame round the pane that moves, and that pane is then what is meant. */
function startOf(element: Element, direction: Direction): Element {
  const drawn = lookUp(elementKey(element))?.rendered ?? element;
  if (scrolls(drawn, direction) || drawn.matches('html, body')) return drawn;
  const box = drawn.getBoundingClientRect();
  const inside = selfAndAncestors(hitAt(centre(box)));
  const fills = (pane: Element): boolean => area(pane.getBoundingClientRect()) > area(box) / 2;
  const isPane = (each: Element): boolean => scrolls(each, direction) || clips(each, direction);
  return (
    inside.slice(0, Math.max(0, inside.indexOf(drawn))).find((each) => isPane(each) && fills(each)) ?? drawn
  );
}

/**
 * Scrolls what a person would take for the page: a dialog in front, else the window, else the largest pane.
 * Returns a point if what lies there must be asked instead, and nothing when called in a frame.
 */
export function scrollMain(_: Element, direction: Direction): boolean | Point | undefined {
  if (window !== top) return undefined;
  const paneAt = (point: Point): Element | undefined =>
    selfAndAncestors(hitAt(point)).find((box) => box.matches('iframe, frame') || scrolls(box, direction));
  const go = (pane: Element, point: Point): boolean | Point =>
    pane.matches('iframe, frame') ? toScreen(point) : move(pane, direction);

  const view = viewportBox();
  const at = (x: number, y: number): Point => ({ x: view.x + x * view.width, y: view.y + y * view.height });
  const middle = at(0.5, 0.5);
  const central = paneAt(middle);
  if (central && selfAndAncestors(central).some(isFixed)) return go(central, middle);
  if (pageScrolls(direction) && move(page(), direction)) return true;

  const points = GRID.flatMap((x) => GRID.map((y) => at(x, y)));
  if (canPan(direction)) return toScreen(points.find((point) => !paneAt(point)) ?? middle);
  const hits = points.map((point) => ({ point, pane: paneAt(point) })).filter(({ pane }) => pane);
  const shareOf = (pane?: Element): number => hits.filter((hit) => hit.pane === pane).length / points.length;
  const [largest] = hits.toSorted((a, b) => shareOf(b.pane) - shareOf(a.pane));
  // Once the window has scrolled to its end, a pane is scrolled instead only if it fills most of the window.
  if (pageScrolls(direction) && shareOf(largest?.pane) < 0.5) return false;
  if (largest?.pane) return go(largest.pane, largest.point);
  // What is left may scroll by script.
  const clipped = points.flatMap((point) => {
    const pane = selfAndAncestors(hitAt(point)).find((box) => clips(box, direction));
    return pane ? { point, size: area(pane.getBoundingClientRect()) } : [];
  });
  return toScreen(clipped.toSorted((a, b) => b.size - a.size)[0]?.point ?? middle);
}

/**
 * The last resort when nothing else moves. Some apps hide the window's overflow by mistake, so a person reaches the rest
 * only with Tab or the browser's search. Such a window is moved. One that is under a dialog stays where it is.
 */
export function scrollLockedPage(_: Element, direction: Direction): boolean | 'covered' {
  if (window !== top || !isVertical(direction) || !canMove(page(), direction)) return false;
  const inFront = selfAndAncestors(hitAt(centre(viewportBox())));
  // A dialog or a menu may instead turn off the mouse for the whole page.
  const isCovered =
    inFront.some(isFixed) || getComputedStyle(document.body ?? page()).pointerEvents === 'none';
  return isCovered ? 'covered' : move(page(), direction);
}

/** `state` changes when the content under a point moves. `offset` is how far the nearest clipping pane has been moved. */
export function position(element: Element, direction: Direction): { state: string; offset?: number } {
  const { x, y } = toScreen(element.getBoundingClientRect());
  const boxes = selfAndAncestors(element);
  const pane = boxes.find((box) => clips(box, direction));
  const offset = pane && offsetOf(pane, direction);
  return { state: [x, y, offset, ...boxes.flatMap((box) => [box.scrollTop, box.scrollLeft])].join(), offset };
}

/** The offsets that `saveScroll` noted, and those from before this frame's panes were next moved. */
const savedOffsets = new Map<Element, Point>();

/** From now on, notes where each pane was before it is scrolled. */
export function saveScroll(): void {
  savedOffsets.clear();
}

export function restoreScroll(): void {
  for (const [box, { x, y }] of savedOffsets) box.scrollTo({ left: x, top: y, behavior: 'instant' });
  savedOffsets.clear();
}

/** The element and its ancestors as they are drawn, short of those that stand for the window. */
function selfAndAncestors(element: Element | undefined): Element[] {
  const boxes = [];
  // The body's overflow is the window's, unless the root has its own.
  const bodyIsWindow = getComputedStyle(document.documentElement).overflow === 'visible';
  for (let box = element; box && box !== document.documentElement; box = parentOf(box)) {
    if (box !== document.body || !bodyIsWindow) boxes.push(box);
  }
  return boxes;
}

function overflowOf(box: Element, direction: Direction): string {
  return getComputedStyle(box)[isVertical(direction) ? 'overflowY' : 'overflowX'];
}

function hiddenLength(box: Element, direction: Direction): number {
  return isVertical(direction) ? box.scrollHeight - box.clientHeight : box.scrollWidth - box.clientWidth;
}

function scrolls(box: Element, direction: Direction): boolean {
  return hiddenLength(box, direction) > 1 && /auto|scroll/.test(overflowOf(box, direction));
}

/** Whether the wheel would move the window, which a page can prevent by hiding its overflow. */
function pageScrolls(direction: Direction): boolean {
  const own = overflowOf(document.documentElement, direction);
  const overflow = own === 'visible' && document.body ? overflowOf(document.body, direction) : own;
  return hiddenLength(page(), direction) > 1 && !/hidden|clip/.test(overflow);
}

function canMove(box: Element, direction: Direction): boolean {
  if (direction === 'up' || direction === 'left') return offsetOf(box, direction) > 0;
  return (isVertical(direction) ? box.scrollTop : box.scrollLeft) < hiddenLength(box, direction) - 1;
}

/** A virtual list or an editor hides its overflow, and moves it by script when the wheel turns. */
function clips(box: Element, direction: Direction): boolean {
  if (!/hidden|clip/.test(overflowOf(box, direction))) return false;
  return Math.max(hiddenLength(box, direction), offsetOf(box, direction)) > MIN_CLIPPED;
}

/** How much of a box's content lies before its start. A script may scroll the box, or shift the content in it. */
function offsetOf(box: Element, direction: Direction): number {
  const [side, scrolled] = isVertical(direction)
    ? (['top', box.scrollTop] as const)
    : (['left', box.scrollLeft] as const);
  const content = box.firstElementChild?.getBoundingClientRect();
  const shifted = content?.height ? box.getBoundingClientRect()[side] - content[side] : 0;
  return Math.round(Math.max(scrolled, shifted));
}

function isFixed(box: Element): boolean {
  return getComputedStyle(box).position === 'fixed';
}

function move(box: Element, direction: Direction): boolean {
  const { scrollTop, scrollLeft } = box;
  if (!savedOffsets.has(box)) savedOffsets.set(box, { x: scrollLeft, y: scrollTop });
  const { x, y } = step(box, direction);
  const before = freeBand(box);
  box.scrollBy({ left: x, top: y, behavior: 'instant' });
  if (isVertical(direction)) {
    // A bar may have stuck only during the step, and would hide the lines that come next.
    const after = freeBand(box);
    const safe = direction === 'down' ? before.to - after.from : after.to - before.from;
    const limit = Math.max(Math.round(STEP * safe), Math.abs(y) / 4);
    if (limit < Math.abs(box.scrollTop - scrollTop))
      box.scrollTo({ top: scrollTop + Math.sign(y) * limit, behavior: 'instant' });
  }
  return box.scrollTop !== scrollTop || box.scrollLeft !== scrollLeft;
}

/** The ancestors that cut a box off at their edges. A positioned box escapes those that it is not placed in. */
function clippersOf(box: Element): Element[] {
  let { position } = getComputedStyle(box);
  return selfAndAncestors(parentOf(box)).filter((ancestor) => {
    const style = getComputedStyle(ancestor);
    if (position === 'fixed' || (position === 'absolute' && style.position === 'static')) return false;
    position = style.position;
    return style.overflow !== 'visible';
  });
}

/** The part of a pane that the window, and the boxes that it is in, leave in sight. */
function visiblePart(box: Element): { left: number; right: number; top: number; bottom: number } {
  const view = DOMRect.fromRect(viewportBox());
  let { left, right, top, bottom } = box === page() ? view : box.getBoundingClientRect();
  for (const clip of [view, ...clippersOf(box).map((each) => each.getBoundingClientRect())]) {
    [left, right] = inSight(left, right, clip.left, clip.right);
    [top, bottom] = inSight(top, bottom, clip.top, clip.bottom);
  }
  return { left, right, top, bottom };
}

function step(box: Element, direction: Direction): Point {
  const { left, right, top, bottom } = visiblePart(box);
  const sign = direction === 'up' || direction === 'left' ? -1 : 1;
  if (!isVertical(direction)) return { x: sign * Math.round(STEP * (right - left)), y: 0 };
  const { from, to } = freeBand(box);
  return { x: 0, y: sign * Math.round(STEP * Math.max(to - from, (bottom - top) / 4)) };
}

function inSight(start: number, end: number, from: number, to: number): [number, number] {
  return end <= from || start >= to ? [start, end] : [Math.max(from, start), Math.min(to, end)];
}

/** The heights between sticky headers and footers. A longer step would hide lines behind them. */
function freeBand(pane: Element): { from: number; to: number } {
  const { left, right, top, bottom } = visiblePart(pane);
  const [x, height] = [(left + right) / 2, bottom - top];
  const barAt = (y: number): DOMRect | undefined => {
    const boxes = selfAndAncestors(hitAt({ x, y }));
    const inside = boxes.includes(pane) ? boxes.slice(0, boxes.indexOf(pane)) : boxes;
    const bar = inside.find((box) => /fixed|sticky/.test(getComputedStyle(box).position));
    const rect = bar?.getBoundingClientRect();
    return rect && rect.height < height / 2 ? rect : undefined;
  };
  let [from, to] = [top, bottom];
  for (let bar; (bar = barAt(from + 2)) && bar.bottom > from;) from = bar.bottom;
  for (let bar; (bar = barAt(to - 2)) && bar.top < to;) to = bar.top;
  return { from, to };
}
