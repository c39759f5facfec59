import type { Point } from '../../../base/geometry.js';
import type { Direction } from '../../driver-types.js';
import { parentOf } from '../flat-tree.js';
import { hitAt } from '../hit-test.js';
import { offScreen, toScreen, viewportBox } from '../viewport.js';

/** Whether something moved or, where only the wheel can move it, how far to turn that. */
export type Scrolled = boolean | Point;

/** The share of what is in sight that one step moves. The rest overlaps, so no line is cut at both ends. */
const STEP = 0.85;
const GRID = [0.1, 0.3, 0.5, 0.7, 0.9];
const SIDES = { up: 'above', down: 'below', left: 'left', right: 'right' } as const;

const isVertical = (direction: Direction): boolean => direction === 'up' || direction === 'down';
const page = (): Element => document.scrollingElement ?? document.documentElement;
/** No script can move a phone's screen across a larger window. */
const canPan = (direction: Direction): boolean => offScreen()[SIDES[direction]] > 2;

/** Scrolls the nearest pane that holds `element`, or else its document; with `panesOnly`, never that. */
export function scrollPane(element: Element, direction: Direction, panesOnly: boolean): Scrolled {
  for (const box of selfAndAncestors(element)) {
    if (scrolls(box, direction)) return move(box, direction);
    // A virtual list hides its overflow and moves it by script.
    const isClipped = overflowOf(box, direction) === 'hidden' && hiddenLength(box, direction) > 20;
    if (isClipped) return canMove(box, direction) && step(box, direction);
  }
  if (panesOnly) return false;
  if (!pageScrolls(direction)) return step(page(), direction);
  return move(page(), direction) || (canPan(direction) && step(page(), direction));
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
  return largest?.pane ? go(largest.pane, largest.point) : toScreen(middle);
}

/** Changes when the content under a point moves. */
export function position(element: Element): string {
  const { x, y } = toScreen(element.getBoundingClientRect());
  return [x, y, ...selfAndAncestors(element).flatMap((box) => [box.scrollTop, box.scrollLeft])].join();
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

export function dragsNatively(element: Element): boolean {
  return selfAndAncestors(element).some((box) => box.matches('[draggable=true]'));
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

/** A page that has locked its scrolling, as under a dialog, stays locked for the model too. */
function pageScrolls(direction: Direction): boolean {
  const own = overflowOf(document.documentElement, direction);
  const overflow = own === 'visible' && document.body ? overflowOf(document.body, direction) : own;
  return hiddenLength(page(), direction) > 1 && !/hidden|clip/.test(overflow);
}

function canMove(box: Element, direction: Direction): boolean {
  const offset = isVertical(direction) ? box.scrollTop : box.scrollLeft;
  return direction === 'up' || direction === 'left' ? offset > 0 : offset < hiddenLength(box, direction) - 1;
}

function isFixed(box: Element): boolean {
  return getComputedStyle(box).position === 'fixed';
}

function move(box: Element, direction: Direction): boolean {
  const { scrollTop, scrollLeft } = box;
  if (!savedOffsets.has(box)) savedOffsets.set(box, { x: scrollLeft, y: scrollTop });
  const { x, y } = step(box, direction);
  box.scrollBy({ left: x, top: y, behavior: 'instant' });
  return box.scrollTop !== scrollTop || box.scrollLeft !== scrollLeft;
}

function step(box: Element, direction: Direction): Point {
  const view = DOMRect.fromRect(viewportBox());
  const { left, right, top, bottom } = box === page() ? view : box.getBoundingClientRect();
  const [x0, x1] = inSight(left, right, view.left, view.right);
  const [y0, y1] = inSight(top, bottom, view.top, view.bottom);
  const sign = direction === 'up' || direction === 'left' ? -1 : 1;
  if (!isVertical(direction)) return { x: sign * Math.round(STEP * (x1 - x0)), y: 0 };
  return { x: 0, y: sign * Math.round(STEP * uncovered(box, (x0 + x1) / 2, y0, y1)) };
}

function inSight(start: number, end: number, from: number, to: number): [number, number] {
  return end <= from || start >= to ? [start, end] : [Math.max(from, start), Math.min(to, end)];
}

/** The height that sticky headers and footers leave free. A longer step would hide lines behind them. */
function uncovered(pane: Element, x: number, top: number, bottom: number): number {
  const height = bottom - top;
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
  return Math.max(to - from, height / 4);
}
