import { area, type Box, intersect } from '../../base/geometry.js';
import type { Placement } from '../snapshot/frame-types.js';
import { pointInParent } from '../snapshot/placement.js';
import type { Overflow } from '../snapshot-types.js';
import { parentOf, rectOf, unclobbered } from './flat-tree.js';
import { screenScroll } from './viewport.js';

export const NOWHERE: Box = { x: 0, y: 0, width: 0, height: 0 };
export const EVERYWHERE: Box = { x: -1e9, y: -1e9, width: 2e9, height: 2e9 };

const range = document.createRange();

/** Copies a DOMRect into a plain object, which is faster to read and can be spread. */
export function toBox({ x, y, width, height }: Box): Box {
  return { x, y, width, height };
}

/** The box of a node's contents, or of some of a text's characters. */
export function contentsBox(node: Node, from?: number, to?: number): Box {
  range.selectNodeContents(node);
  if (from !== undefined && to !== undefined) {
    range.setStart(node, from);
    range.setEnd(node, to);
  }
  const box = toBox(range.getBoundingClientRect());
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
  const whole = image ? toBox(rectOf(image)) : NOWHERE;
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
export function drawnBox(element: Element, own: Box = toBox(rectOf(element))): Box {
  if (area(own) > 0) return own;
  if (element instanceof HTMLAreaElement) return regionBox(element);
  const contents = contentsBox(element);
  return area(contents) > 0 ? contents : (generatedBox(element, own) ?? own);
}

/** A box that is larger than this both ways is a surface, such as a map or a pane. */
const SURFACE_PIXELS = 150;
/** Neighbours overlap by less than this many pixels. */
const OVERLAP_PIXELS = 2;
/** A strip thinner than this, and than a quarter of its control, shows nothing to know the control by. */
const SLIVER_PIXELS = 8;

/**
 * The largest part of `box` that `cover` leaves in sight, or nothing if only a sliver is left. A row is cut across and
 * not along its words, where there is a choice. Too much would be lost for one covered corner of a surface, or for a
 * cover smaller than the box, such as a field's floating label, so there it must cross the whole box to cut it.
 */
export function uncoveredPart(box: Box | undefined, cover: Box): Box | undefined {
  const shared = box && intersect(box, cover);
  if (!shared || Math.min(shared.width, shared.height) < OVERLAP_PIXELS) return box;
  const isCrossed = shared.width >= box.width - 1 || shared.height >= box.height - 1;
  if (!isCrossed && (Math.min(box.width, box.height) > SURFACE_PIXELS || area(cover) < area(box))) return box;
  const [right, bottom] = [shared.x + shared.width, shared.y + shared.height];
  const shows = (left: number, whole: number): boolean => left >= Math.min(SLIVER_PIXELS, whole / 4);
  const parts = [
    { ...box, width: shared.x - box.x },
    { ...box, x: right, width: box.x + box.width - right },
    { ...box, height: shared.y - box.y },
    { ...box, y: bottom, height: box.y + box.height - bottom },
  ].filter(({ width, height }) => shows(width, box.width) && shows(height, box.height));
  const worth = (part: Box): number => area(part) * (part.height / box.height) ** 2;
  return parts.sort((a, b) => worth(b) - worth(a))[0];
}

/** Whether a box is no thicker than a scroll bar. */
export const isThin = ({ width, height }: Box): boolean => Math.min(width, height) <= 17;

/** Layout sizes are rounded, so under a pixel is no scaling. */
function ratio(drawn: number, laid?: number): number {
  return laid && Math.abs(drawn - laid) >= 1 ? drawn / laid : 1;
}

/** How much transforms and zoom enlarge an element. */
function scaleOf(element: Element, box: Box): [number, number] {
  const { offsetWidth, offsetHeight } = unclobbered(element) as Partial<HTMLElement>;
  return [ratio(box.width, offsetWidth), ratio(box.height, offsetHeight)];
}

/** The box inside the borders and scroll bars. */
export function innerBox(element: Element, box: Box): Box {
  if (!(element instanceof HTMLElement)) return box;
  const [scaleX, scaleY] = scaleOf(element, box);
  const { clientLeft, clientTop, clientWidth, clientHeight } = unclobbered(element);
  return {
    x: box.x + clientLeft * scaleX,
    y: box.y + clientTop * scaleY,
    width: clientWidth * scaleX,
    height: clientHeight * scaleY,
  };
}

/** How an element and its ancestors are turned, skewed, flipped and stretched. */
function transformOf(element: Element | undefined): DOMMatrix {
  if (!element) return new DOMMatrix();
  const { rotate, scale, transform } = getComputedStyle(element);
  const own = [
    /^\S+deg$/.test(rotate) && `rotate(${rotate})`,
    scale !== 'none' && `scale(${scale.split(' ', 2).join()})`,
    transform !== 'none' && transform,
  ];
  return transformOf(parentOf(element)).multiply(new DOMMatrix(own.filter(Boolean).join(' ')));
}

export function placementOf(frame: Element): Placement {
  const box = toBox(rectOf(frame));
  const { offsetWidth: width, offsetHeight: height, clientLeft, clientTop } = frame as HTMLElement;
  const { a, b, c, d } = transformOf(frame);
  // Zoom is in no matrix, but shows in the size of the box.
  const zoomX = ratio(box.width, Math.abs(a) * width + Math.abs(c) * height);
  const zoomY = ratio(box.height, Math.abs(b) * width + Math.abs(d) * height);
  const [across, down] = [
    { x: a * zoomX, y: b * zoomY },
    { x: c * zoomX, y: d * zoomY },
  ];
  // The box touches one corner of the frame on its left, and one at its top.
  const before = (along: number, length: number): number => Math.min(0, along * length);
  const corner = {
    x: box.x - before(across.x, width) - before(down.x, height),
    y: box.y - before(across.y, width) - before(down.y, height),
  };
  const { paddingLeft, paddingTop } = getComputedStyle(frame);
  const inset = { x: clientLeft + parseFloat(paddingLeft), y: clientTop + parseFloat(paddingTop) };
  return { origin: pointInParent(inset, { origin: corner, across, down }), across, down };
}

/** How much of a scroller is out of sight. Rounding leaves a pixel or two that nobody can scroll to. */
export function overflowOf(element: Element, style: CSSStyleDeclaration): Overflow {
  const split = (hidden: number, offset: number, reversed: boolean): number[] => {
    const before = reversed || offset < 0 ? hidden + offset : offset;
    return [before, hidden - before].map((pixels) => (pixels > 2 ? Math.round(pixels) : 0));
  };
  const { scrollWidth, scrollHeight } = unclobbered(element);
  const { scrollTop, scrollLeft, clientWidth, clientHeight } = screenScroll(element) ?? unclobbered(element);
  const upwards = style.flexDirection === 'column-reverse' && element !== document.scrollingElement;
  const [above = 0, below = 0] = split(scrollHeight - clientHeight, scrollTop, upwards);
  const [left = 0, right = 0] = split(scrollWidth - clientWidth, scrollLeft, style.direction === 'rtl');
  return { above, below, left, right };
}

export function hasMore(more: Overflow): boolean {
  return more.above + more.below + more.left + more.right > 0;
}
