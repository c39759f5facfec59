import { area, type Box, intersect } from '../../geometry.js';
import type { Placement } from '../frame-types.js';
import type { Overflow } from '../snapshot-types.js';
import { rectOf, unshadowed } from './flat-tree.js';
import { screenScroll } from './sight.js';

export const NOWHERE: Box = { x: 0, y: 0, width: 0, height: 0 };
export const EVERYWHERE: Box = { x: -1e9, y: -1e9, width: 2e9, height: 2e9 };

const range = document.createRange();

/** Reading a DOMRect calls into the browser each time, and it does not survive spreading. */
export function plain({ x, y, width, height }: Box): Box {
  return { x, y, width, height };
}

/** The box of a node's contents, or of some of a text's characters. */
export function contentsBox(node: Node, from?: number, to?: number): Box {
  range.selectNodeContents(node);
  if (from !== undefined && to !== undefined) {
    range.setStart(node, from);
    range.setEnd(node, to);
  }
  const box = plain(range.getBoundingClientRect());
  // A live range slows every later change to the nodes that it touches.
  range.setStart(document, 0);
  range.collapse(true);
  return box;
}

function generatedBox(element: Element, own: Box): Box | undefined {
  for (const pseudo of ['::before', '::after']) {
    const style = getComputedStyle(element, pseudo);
    if (style.content === 'none' || style.display === 'none') continue;
    const pixels = (length: string, otherwise = 0): number => parseFloat(length) || otherwise;
    const size = pixels(style.fontSize);
    const box = { ...own, width: pixels(style.width, size), height: pixels(style.height, size) };
    if (style.position !== 'absolute') return box;
    const parent =
      getComputedStyle(element).position === 'static' ? (element as HTMLElement).offsetParent : element;
    const origin = parent ? rectOf(parent) : NOWHERE;
    return { ...box, x: origin.x + pixels(style.left), y: origin.y + pixels(style.top) };
  }
  return undefined;
}

/** The bounds of one region of an image map. */
function regionBox(region: HTMLAreaElement): Box {
  const selector = `img[usemap="#${CSS.escape(region.closest('map')?.name ?? '')}"]`;
  const image = (region.getRootNode() as ParentNode).querySelector(selector);
  const whole = image ? plain(rectOf(image)) : NOWHERE;
  const numbers = region.coords.split(/[\s,]+/).map(Number);
  const [x = 0, y = 0, r = 0] = numbers;
  if (numbers.length < 3) return whole;
  const corners = /^circ/i.test(region.shape) ? [x - r, y - r, x + r, y + r] : numbers;
  const [xs, ys] = [corners.filter((_, i) => i % 2 === 0), corners.filter((_, i) => i % 2 === 1)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const box = {
    x: whole.x + left,
    y: whole.y + top,
    width: Math.max(...xs) - left,
    height: Math.max(...ys) - top,
  };
  return intersect(box, whole) ?? NOWHERE;
}

/** Where an element is drawn: its own box or, if that is empty, that of its contents or generated content. */
export function drawnBox(element: Element, own: Box = plain(rectOf(element))): Box {
  if (area(own) > 0) return own;
  if (element instanceof HTMLAreaElement) return regionBox(element);
  const contents = contentsBox(element);
  return area(contents) > 0 ? contents : (generatedBox(element, own) ?? own);
}

/** How much transforms and zoom enlarge an element. Layout sizes are rounded, so under a pixel is no scaling. */
function scaleOf(element: Element, box: Box): [number, number] {
  const ratio = (drawn: number, laid?: number): number =>
    laid && Math.abs(drawn - laid) >= 1 ? drawn / laid : 1;
  const { offsetWidth, offsetHeight } = unshadowed(element) as Partial<HTMLElement>;
  return [ratio(box.width, offsetWidth), ratio(box.height, offsetHeight)];
}

/** The box inside the borders and scroll bars. */
export function innerBox(element: Element, box: Box): Box {
  if (!(element instanceof HTMLElement)) return box;
  const [scaleX, scaleY] = scaleOf(element, box);
  const { clientLeft, clientTop, clientWidth, clientHeight } = unshadowed(element);
  return {
    x: box.x + clientLeft * scaleX,
    y: box.y + clientTop * scaleY,
    width: clientWidth * scaleX,
    height: clientHeight * scaleY,
  };
}

export function placementOf(frame: Element): Placement {
  const box = plain(rectOf(frame));
  const [scaleX, scaleY] = scaleOf(frame, box);
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const { x, y } = innerBox(frame, box);
  return { x: x + parseFloat(paddingLeft) * scaleX, y: y + parseFloat(paddingTop) * scaleY, scaleX, scaleY };
}

/** How much of a scroller is out of sight. Rounding leaves a pixel or two that nobody can scroll to. */
export function overflowOf(element: Element, style: CSSStyleDeclaration): Overflow {
  const split = (hidden: number, offset: number, reversed: boolean): number[] => {
    const before = reversed || offset < 0 ? hidden + offset : offset;
    return [before, hidden - before].map((pixels) => (pixels > 2 ? Math.round(pixels) : 0));
  };
  const { scrollWidth, scrollHeight } = unshadowed(element);
  const { scrollTop, scrollLeft, clientWidth, clientHeight } = screenScroll(element) ?? unshadowed(element);
  const upwards = style.flexDirection === 'column-reverse' && element !== document.scrollingElement;
  const [above = 0, below = 0] = split(scrollHeight - clientHeight, scrollTop, upwards);
  const [left = 0, right = 0] = split(scrollWidth - clientWidth, scrollLeft, style.direction === 'rtl');
  return { above, below, left, right };
}

export function hasMore(more: Overflow): boolean {
  return more.above + more.below + more.left + more.right > 0;
}
