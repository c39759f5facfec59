// Elements that do not say that they are controls, but that a script or a cursor makes one.
import { area, type Box } from '../../../base/geometry.js';
import { drawnBox } from '../boxes.js';
import { attribute } from '../flat-tree.js';
import type { ControlCandidate, DrawnElement } from './parts.js';
import type { Ancestry } from './ancestry.js';
import { listening } from '../registry.js';

/** Why an element may be clickable: a hand cursor, a click listener, or an attribute such as `tabindex`. */
export type Cue = 'cursor' | 'listener' | 'markup';

/** Controls that may have clickable parts of their own, such as a tab's close button. */
const COMPOSITE = new Set([undefined, 'clickable', 'tab', 'treeitem', 'combobox']);
const ONE_LINE = 64;
/** In square pixels. An element this small is not the page's background, however small the window. */
const SMALL = 40_000;

export function cueOf(element: Element, tag: string, pointer: boolean, ancestry: Ancestry): Cue | undefined {
  if (tag === 'body' || tag === 'html' || !COMPOSITE.has(ancestry.inside)) return undefined;
  if (tag === 'label' && (element as HTMLLabelElement).control) return undefined;
  if (pointer && !ancestry.pointer && !ancestry.inside) return 'cursor';
  if (listening.has(element)) return pointer && !ancestry.inside ? 'cursor' : 'listener';
  const anchor = tag === 'a' && !element.id && attribute(element, 'name') === null;
  // A row with a hand cursor may do nothing itself, and leave the click to an anchor in it that a script handles.
  if (anchor && pointer && ancestry.inside === 'clickable') return 'cursor';
  if (ancestry.inside) return undefined;
  if (attribute(element, 'draggable') === 'true') return 'cursor';
  const focusable = tag !== 'pre' && attribute(element, 'tabindex') === '0';
  return focusable || anchor ? 'markup' : undefined;
}

function candidatesIn(part: DrawnElement): DrawnElement[] {
  return part.children.flatMap((child) =>
    'text' in child ? [] : [...(child.candidate ? [child] : []), ...candidatesIn(child)],
  );
}

/** The length of the text that is not in a control, counted no further than `enough`. */
function ownText(part: DrawnElement, enough: number): number {
  let length = 0;
  for (const child of part.children) {
    if (length >= enough) break;
    if ('text' in child) length += child.text.trim().length;
    else if (!child.candidate && child.element.localName !== 'label')
      length += ownText(child, enough - length);
  }
  return length;
}

/** A custom drop-down is a clickable box round a bare input, with the choice as text beside it: one control. */
function takeDropDown(part: DrawnElement, box: Box): ControlCandidate | undefined {
  if (box.height > ONE_LINE) return undefined;
  const fields = candidatesIn(part).filter((inner) => inner.candidate?.role === 'combobox');
  const field = fields.length === 1 ? fields[0] : undefined;
  const candidate = field?.candidate;
  if (
    !field ||
    !(candidate?.element instanceof HTMLInputElement) ||
    box.width > 3 * candidate.box.width + 200
  ) {
    return undefined;
  }
  field.candidate = undefined;
  return candidate;
}

/** A tab or menu item that is nothing but a link or a button is one control, and is clicked there. */
export function withSoleLink(part: DrawnElement, candidate: ControlCandidate): ControlCandidate {
  if (part.controlCount !== 1 || !/^(tab|menuitem|treeitem|option)$/.test(candidate.role)) return candidate;
  const [inner] = candidatesIn(part);
  const link = inner?.candidate;
  if (!inner || !link || ownText(part, 1) > 0) return candidate;
  // A small button on a wordless tab may be what closes it.
  const fills = link.role === 'button' && area(link.box) > area(candidate.box) / 2;
  if (link.role !== 'link' && !fills) return candidate;
  inner.candidate = undefined;
  part.controlCount = 0;
  return { ...candidate, rendered: link.rendered, box: link.box };
}

/** Makes each item of a list clickable, for a list that handles their clicks by event delegation. */
function offerItems(list: DrawnElement, ancestry: Ancestry): boolean {
  const items = list.children.filter(
    (child): child is DrawnElement => 'layout' in child && /item|row/.test(child.layout),
  );
  if (items.length < 2) return false;
  for (const item of items) {
    const { element } = item;
    item.candidate = { role: 'clickable', element, rendered: element, box: drawnBox(element), ancestry };
  }
  list.controlCount = items.length;
  return true;
}

/** Decides, once its contents are known, whether an element with a cue is a control or only delegates for some. */
export function asClickable(
  part: DrawnElement,
  cue: Cue,
  box: Box,
  ancestry: Ancestry,
): ControlCandidate | undefined {
  const { element, controlCount } = part;
  const candidate = { role: 'clickable', element, rendered: element, box, ancestry };
  const share = area(box) / (innerWidth * innerHeight);
  if (controlCount === 0) {
    if (cue === 'cursor') return candidate;
    if (cue === 'listener' && offerItems(part, ancestry)) return undefined;
    return (share < 0.25 || area(box) < SMALL) && ownText(part, 400) < 400 ? candidate : undefined;
  }
  const dropDown = cue === 'markup' ? undefined : takeDropDown(part, box);
  if (dropDown) return { ...dropDown, rendered: element, box, ancestry };
  return cue === 'cursor' && share < 0.5 && ownText(part, 1) > 0 ? candidate : undefined;
}
