// What a drag needs to know of the page: where a row is picked up, and whether it has moved afterwards.
import { centre, type Point } from '../../../base/geometry.js';
import { closest, isWithin, matches, parentOf, rectOf, styleOf, unclobbered } from '../flat-tree.js';
import { hitAt } from '../hit-test.js';
import { lastLocated } from './aim.js';

const ROWS = 'li, tr, [role=row], [role=listitem], [role=option], [role=treeitem]';
/** These are dragged for their own sake, even inside a row that has a grip. */
const SURFACES = 'canvas, input[type=range], [role=slider], [role=separator]';

const isGrabbable = (element: Element): boolean =>
  /grab|move|all-scroll/.test(styleOf(element).cursor) || matches(element, '[draggable=true]');

/** The outermost grabbable things inside an element. */
function gripsIn(element: Element): Element[] {
  return [...unclobbered(element).children].flatMap((child) =>
    isGrabbable(child) || matches(child, '[aria-roledescription$=able]') ? [child] : gripsIn(child),
  );
}

/** A dialog also has one grip, its title bar, and dragging something in the dialog does not mean that. */
const isRow = (element: Element): boolean =>
  matches(element, ROWS) ||
  [element.previousElementSibling, element.nextElementSibling].some(
    (sibling) => sibling?.tagName === element.tagName && gripsIn(sibling).length === 1,
  );

/** From the point at which `element` was located to the grip of its row, if the row is picked up only there. */
export function offsetToGrip(element: Element): Point | undefined {
  if (/grab|move|all-scroll|resize/.test(styleOf(element).cursor)) return undefined;
  if (closest(element, (each) => isGrabbable(each) || matches(each, SURFACES))) return undefined;
  const row = closest(element, (each) => isRow(each) && gripsIn(each).length > 0);
  const [grip, another] = row ? gripsIn(row) : [];
  if (!grip || another) return undefined;
  const point = centre(rectOf(grip));
  const hit = hitAt(point);
  if (!hit || !isWithin(hit, grip)) return undefined;
  return { x: point.x - lastLocated.x, y: point.y - lastLocated.y };
}

export function dragsNatively(element: Element): boolean {
  return closest(element, (each) => matches(each, '[draggable=true]')) !== undefined;
}

let pressed: { element: Element; at: Point; text: string | null; selection: string } | undefined;

export function beforeDrag(element: Element): void {
  pressed = {
    element,
    at: centre(rectOf(element)),
    text: element.textContent,
    selection: String(getSelection()),
  };
}

/** `moved` is absent if the element has gone, or now stands for something else. */
export function afterDrag(): { moved?: Point; hasSelectedText: boolean } {
  const { element, at, text, selection } = pressed ?? {};
  pressed = undefined;
  if (!element || !at) return { hasSelectedText: false };
  const now = String(getSelection());
  const hasSelectedText = now.trim() !== '' && now !== selection;
  const box = rectOf(element);
  if (!parentOf(element) || box.width + box.height === 0 || element.textContent !== text)
    return { hasSelectedText };
  const { x, y } = centre(box);
  return { moved: { x: Math.round(x - at.x), y: Math.round(y - at.y) }, hasSelectedText };
}

let dropList: Element | undefined;

/** Remembers the list that a drop is aimed into. Its rows make way for what is dragged, so they cannot be followed. */
export function watchDropList(element: Element): void {
  // The parts of a row inherit its cursor, and would pass for the rows of a list.
  dropList = closest(element, (each) => !isGrabbable(each) && gripsIn(each).length > 1);
}

export function dropListCorner(): Point | undefined {
  if (!dropList?.isConnected) return undefined;
  const { x, y } = rectOf(dropList);
  return { x, y };
}
