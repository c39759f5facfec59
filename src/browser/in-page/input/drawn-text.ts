// The text that a frame draws, line by line, and where a stretch of it is on the screen. The words that are sought never
// come here: they are matched in Node, after secrets have been redacted (browser/snapshot/text-search.ts).
import { centre, intersect, type Point } from '../../../base/geometry.js';
import { childrenOf, closest, matches, parentOf, styleOf, tagOf } from '../flat-tree.js';
import { hitAt, reaches } from '../hit-test.js';
import { elementKey } from '../registry.js';
import { hasBackground, isTransparent } from '../snapshot/runs.js';
import { toScreen, viewportBox } from '../viewport.js';

/** A part of a line. It is counted in characters other than white space, which lines have collapsed. */
export interface Stretch {
  line: number;
  start: number;
  length: number;
}

type Field = HTMLInputElement | HTMLTextAreaElement;

const NO_TEXT = /^(head|script|style|template|noscript|select|canvas|video|defs|symbol|title|desc)$/;
const WRITTEN_FIELDS = 'textarea, input:not([type=password], [type=checkbox], [type=radio], [type=range])';

/** The nodes of each line that was last read. */
let lines: (Text | Field)[][] = [];

const textOf = (node: Text | Field): string =>
  node instanceof Text ? node.data : node.value || node.placeholder;

/** The lines as JSON, and the keys and elements of the child frames. */
export function drawnText(): [string, number[], Element[]] {
  const frames: Element[] = [];
  lines = [[]];
  const endLine = (): void => void (lines.at(-1)!.length > 0 && lines.push([]));
  function visit(element: Element): void {
    const [tag, style] = [tagOf(element), styleOf(element)];
    // Masked parts are transparent, so they end here.
    if (NO_TEXT.test(tag) || style.display === 'none' || style.opacity === '0') return;
    const isLegible =
      style.visibility === 'visible' &&
      style.getPropertyValue('-webkit-text-security') === 'none' &&
      (!isTransparent(style.color) || style.backgroundClip === 'text');
    const isApart = tag === 'br' || !/^(inline|contents)$/.test(style.display);
    if (isApart) endLine();
    if (/^i?frame$/.test(tag)) frames.push(element);
    else if (isLegible && matches(element, WRITTEN_FIELDS)) lines.at(-1)!.push(element as Field);
    else
      for (const node of childrenOf(element)) {
        if (node instanceof Element) visit(node);
        else if (node instanceof Text && isLegible) lines.at(-1)!.push(node);
      }
    if (isApart) endLine();
  }
  visit(document.documentElement);
  const texts = lines.map((nodes) => nodes.map(textOf).join('').replace(/\s+/g, ' ').trim());
  return [JSON.stringify(texts), frames.map(elementKey), frames];
}

/** The part of a stretch that lies in the node of its middle character, and the element that draws that. */
function locate({ line, start, length }: Stretch): { element: Element; drawn: Range | Element } | undefined {
  let passed = 0;
  for (const node of lines[line] ?? []) {
    const offsets = [...textOf(node).matchAll(/\S/g)].map(({ index }) => index);
    const from = start - passed;
    passed += offsets.length;
    if (passed <= start + Math.floor(length / 2)) continue;
    if (!node.isConnected) return undefined;
    if (!(node instanceof Text)) return { element: node, drawn: node };
    const drawn = new Range();
    drawn.setStart(node, offsets[Math.max(0, from)]!);
    drawn.setEnd(node, (offsets[from + length - 1] ?? offsets.at(-1)!) + 1);
    const element = closest(parentOf(node), (each) => styleOf(each).display !== 'contents');
    return element && { element, drawn };
  }
  return undefined;
}

/** Whether an element shows at a point: it is not clipped there, and whatever lies over it is transparent. */
function showsAt(element: Element, point: Point): boolean {
  // A label that lets the mouse through is in no hit test, so the nearest thing round it that is stands for it.
  const solid = closest(element, (each) => styleOf(each).pointerEvents !== 'none');
  if (!solid || solid === document.documentElement) return false;
  if (solid !== element) return reaches(hitAt(point), solid, solid);
  const stack = (element.getRootNode() as Document).elementsFromPoint(point.x, point.y);
  const paints = (each: Element): boolean =>
    hasBackground(styleOf(each)) || matches(each, 'img, canvas, video, iframe');
  if (!stack.includes(element)) return reaches(hitAt(point), element, element);
  return !stack.slice(0, stack.indexOf(element)).some(paints);
}

/** The points of this frame at which each stretch can be seen. One that wraps has a point on each line. */
export function pointsOnText(stretches: Stretch[]): Point[][] {
  return stretches.map((stretch) => {
    const found = locate(stretch);
    return [...(found?.drawn.getClientRects() ?? [])]
      .map(centre)
      .filter((point) => intersect({ ...point, width: 1, height: 1 }, viewportBox()))
      .filter((point) => showsAt(found!.element, point))
      .map(toScreen);
  });
}

/** Scrolls a stretch to the middle of the panes that a person could scroll, and says whether it is laid out at all. */
export function revealText(stretch: Stretch): boolean {
  const found = locate(stretch);
  if (!found || found.drawn.getClientRects().length === 0) return false;
  const boxes: Element[] = [];
  for (let box: Element | undefined = found.element; box; box = parentOf(box)) boxes.push(box);
  // The browser also scrolls boxes that only clip, such as a folded section, which leaves them broken.
  const clipping = boxes
    .filter((box) => box !== document.scrollingElement && styleOf(box).overflow === 'hidden')
    .map((box) => ({ box, top: box.scrollTop, left: box.scrollLeft }));
  found.element.scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' });
  for (const { box, top, left } of clipping) box.scrollTo({ top, left, behavior: 'instant' });
  // An element may be taller than its pane, as a log is, and then its middle is not the text's.
  for (const box of boxes) {
    const isWindow = box === document.scrollingElement;
    if (!isWindow && !/auto|scroll/.test(styleOf(box).overflowY)) continue;
    const view = isWindow ? viewportBox() : box.getBoundingClientRect();
    const offset = centre(found.drawn.getBoundingClientRect()).y - centre(view).y;
    if (Math.abs(offset) > view.height / 4) box.scrollBy({ top: offset, behavior: 'instant' });
  }
  return true;
}
