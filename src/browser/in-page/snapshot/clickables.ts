// Elements that do not say that they are controls, but that a listener, a cursor or a hover rule makes one.
//
// The walk asks `cueOf` on its way down. On its way up, when the contents are known, `offerByCue` decides whether the
// element gets the number, its items do, or it only listens on behalf of controls that have numbers already.
import { area, type Box, intersect } from '../../../base/geometry.js';
import { drawnBox, isThin } from '../boxes.js';
import { attribute, matches, rectOf, tagOf, unclobbered } from '../flat-tree.js';
import type { ControlCandidate, DrawnElement, TextRun } from './parts.js';
import type { Ancestry } from './ancestry.js';
import { tagAndClassOf } from './grouping.js';
import { hoverListening, listening } from '../registry.js';

/**
 * Why an element may be a control: a cursor that invites a click or a drag, a click or hover listener, an attribute
 * such as `tabindex`, being a cell of a grid, or being a part of a button with a listener of its own.
 */
export type Cue = 'cursor' | 'drag' | 'listener' | 'hover' | 'markup' | 'cell' | 'part';

/** The cursors that invite an action. */
const ACTION_CURSOR = /pointer|grab|move|resize|all-scroll|crosshair|zoom|context-menu|help/;
export const DRAG_CURSOR = /grab|move|resize|all-scroll/;
/** Controls that may have clickable parts of any size, such as a tab's close button. */
const COMPOSITE = new Set([undefined, 'clickable', 'tab', 'treeitem', 'combobox']);
/** Regions that take the focus so that the keyboard can enter or scroll them, and not to be clicked. */
const REGION = /^(tabpanel|dialog|alertdialog|region|main|document|log)$/;
const ONE_LINE = 64;
const ICON_SIDE = 40;
const CARD_HEIGHT = 300;
/** In square pixels. An element this small is not the page's background, however small the window. */
const SMALL = 40_000;
/** An element with this many characters of text is a region of the page, not a control. */
const MUCH_TEXT = 400;

/** Empty unless the cursor invites an action. */
export function actionCursorOf({ cursor }: CSSStyleDeclaration): string {
  return cursor !== 'auto' && ACTION_CURSOR.test(cursor) ? cursor : '';
}

/** A drop-down that a script draws cannot have a real label, so it listens to the one that names it. */
const namesDropDown = ({ id }: Element): boolean =>
  document.querySelector(`[role=combobox][aria-labelledby~="${CSS.escape(id)}"]`) !== null;

export function cueOf(
  element: Element,
  tag: string,
  declared: string | null,
  cursor: string,
  { inside, cursor: outerCursor }: Ancestry,
): Cue | undefined {
  if (tag === 'body' || tag === 'html') return undefined;
  if (tag === 'label' && (element as HTMLLabelElement).control) return undefined;
  const hasOwnCursor = cursor !== '' && cursor !== outerCursor;
  const drags = hasOwnCursor && DRAG_CURSOR.test(cursor);
  const listens = listening.has(element);
  if (tag === 'label' && listens && namesDropDown(element)) return undefined;
  if (!COMPOSITE.has(inside)) return listens || drags ? 'part' : undefined;
  if (declared === 'gridcell' && (!inside || listens)) return 'cell';
  if (drags) return 'drag';
  if (hasOwnCursor && (!inside || outerCursor)) return cursor === 'help' && !listens ? 'hover' : 'cursor';
  if (listens) return cursor && !inside ? 'cursor' : 'listener';
  const anchor = tag === 'a' && !element.id && attribute(element, 'name') === null;
  // A row with a hand cursor may do nothing itself, and leave the click to an anchor in it that a script handles.
  if (anchor && cursor && inside === 'clickable') return 'cursor';
  if (inside) return undefined;
  if (attribute(element, 'draggable') === 'true') return 'drag';
  const isRegion = tag === 'pre' || REGION.test(declared ?? '');
  if (anchor || (!isRegion && attribute(element, 'tabindex') === '0')) return 'markup';
  return hoverListening.has(element) ? 'hover' : undefined;
}

/** The first few parts within `part` that are controls. Stopping early keeps nested calls from being quadratic. */
function controlsIn(part: DrawnElement, found: DrawnElement[] = []): DrawnElement[] {
  for (const child of part.children) {
    if (found.length >= 12) break;
    if ('text' in child) continue;
    if (child.candidate) found.push(child);
    if (child.controlCount > 0) controlsIn(child, found);
  }
  return found;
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

const shareOfWindow = (box: Box): number => area(box) / (innerWidth * innerHeight);

function isModest(part: DrawnElement, box: Box): boolean {
  return (area(box) < SMALL || shareOfWindow(box) < 0.25) && ownText(part, MUCH_TEXT) < MUCH_TEXT;
}

/** A custom drop-down is a clickable box round a bare input, with the choice as text beside it: one control. */
function takeDropDown(part: DrawnElement, controls: DrawnElement[], box: Box): ControlCandidate | undefined {
  const fields = controls.filter((inner) => inner.candidate?.role === 'combobox');
  const field = fields.length === 1 && box.height <= ONE_LINE ? fields[0] : undefined;
  const candidate = field?.candidate;
  if (!field || !(candidate?.element instanceof HTMLInputElement)) return undefined;
  if (box.width > 3 * candidate.box.width + 200) return undefined;
  // Words beside a drop-down that shows its choice already, or in other cells, belong to a row that holds it.
  if (ownText(part, 1) > 0 && (ownText(field, 1) > 0 || part.layout === 'row')) return undefined;
  field.candidate = undefined;
  return candidate;
}

/** A control that is nothing but another one, such as a tab round a link, gets one number and is clicked on the inner. */
export function withSoleControl(part: DrawnElement, candidate: ControlCandidate): ControlCandidate {
  const isItem = /^(tab|menuitem|treeitem|option)$/.test(candidate.role);
  // An open tree item also holds its children, after its own label.
  if (part.controlCount === 0 || (part.controlCount > 1 && candidate.role !== 'treeitem')) return candidate;
  const [inner, next] = controlsIn(part);
  const sole = inner?.candidate;
  if (!sole || candidate.role === 'pane' || ownText(part, 1) > 0) return candidate;
  if (next && next.candidate?.role !== 'treeitem') return candidate;
  // A small button on a wordless tab may be what closes it.
  const fills = sole.role === 'button' && area(sole.box) > area(candidate.box) / 2;
  const isSame = sole.role === 'clickable' ? /^(button|link)$/.test(candidate.role) || isItem : isItem;
  if (!isSame || !(fills || sole.role === 'link' || sole.role === 'clickable')) return candidate;
  inner.candidate = undefined;
  part.controlCount--;
  return isItem ? { ...candidate, rendered: sole.rendered, box: sole.box } : candidate;
}

/** The rows or items of a list, through whatever wraps only the list. */
function itemsOf(list: DrawnElement): DrawnElement[] {
  const parts = list.children.filter((child) => 'layout' in child);
  if (tagOf(list.element) === 'table')
    return parts.filter(({ element }) => tagOf(element) === 'tbody').flatMap(itemsOf);
  const items = parts.filter(({ layout }) => layout === 'item' || layout === 'row');
  if (items.length > 0 || parts.length === 0) return items;
  if (parts.length === 1) return parts[0]!.candidate ? [] : itemsOf(parts[0]!);
  if (parts[0]!.layout !== 'block') return [];
  const kind = tagAndClassOf(parts[0]!.element);
  const areAlike = !kind.endsWith('.') && parts.every(({ element }) => tagAndClassOf(element) === kind);
  return areAlike && parts.length > 2 ? parts : [];
}

/** Numbers the items of a list that listens for their clicks, unless controls in them explain the listener. */
function offerItems(list: DrawnElement, ancestry: Ancestry): boolean {
  const items = itemsOf(list).filter(({ element }) => !matches(element, 'tr:not(:has(> td))'));
  if (items.length < 2 || items.some((item) => item.candidate || item.controlCount > 0)) return false;
  for (const item of items.filter(({ children }) => children.length > 0)) {
    const { element } = item;
    item.candidate = { role: 'clickable', element, rendered: element, box: drawnBox(element), ancestry };
    list.controlCount++;
  }
  return true;
}

/** Whether an element is one of a run of things that each listen for themselves, and so not a root that delegates. */
function isOneOfMany({ element, layout }: DrawnElement): boolean {
  if (layout === 'row' || layout === 'item') return true;
  // The roots that dialogs and pop-ups are mounted in stand side by side too, but take up no room.
  if (area(rectOf(element)) === 0) return false;
  const { previousElementSibling, nextElementSibling } = unclobbered(element);
  return [previousElementSibling, nextElementSibling].some(
    (other) => other && listening.has(other) && tagAndClassOf(other) === tagAndClassOf(element),
  );
}

/** A slider's own box is its thumb, so the track that the thumb runs on needs a number too. */
function isTrack(controls: DrawnElement[], box: Box): boolean {
  const isThumb = ({ candidate }: DrawnElement): boolean =>
    candidate!.role === 'slider' && Math.max(box.width, box.height) > 3 * candidate!.box.width;
  return Math.min(box.width, box.height) <= ONE_LINE && controls.length > 0 && controls.every(isThumb);
}

/** A tooltip, or the box round one, listens to the mouse only to stay open. */
function isTooltip(element: Element, box: Box): boolean {
  const tip =
    attribute(element, 'role') === 'tooltip' ? element : unclobbered(element).querySelector('[role=tooltip]');
  const overlap = tip && intersect(drawnBox(tip), box);
  return !!overlap && area(overlap) > area(box) / 2;
}

const isMenuItem = ({ candidate }: DrawnElement): boolean => candidate!.role.startsWith('menuitem');

function roleByCue(part: DrawnElement, cue: Cue, box: Box, controls: DrawnElement[]): string | false {
  const role = cue === 'hover' ? 'hoverable' : cue === 'cell' ? 'cell' : 'clickable';
  if (cue === 'part') return Math.max(box.width, box.height) <= ICON_SIDE && ownText(part, 2) < 2 && role;
  const isSure = cue === 'cursor' || cue === 'drag' || cue === 'cell';
  if (controls.length === 0)
    return (isSure || (isModest(part, box) && !isTooltip(part.element, box))) && role;
  if (isTrack(controls, box)) return 'track';
  // A map is dragged between its markers, and a title bar beside its buttons.
  if (cue === 'drag' && !controls.some(({ candidate }) => area(candidate!.box) > 0.9 * area(box)))
    return role;
  // Words beside a menu's items are their group's heading.
  if (ownText(part, 1) === 0 || (!isSure && controls.some(isMenuItem))) return false;
  return (
    (isSure ? shareOfWindow(box) < 0.5 : cue !== 'markup' && isOneOfMany(part) && isModest(part, box)) && role
  );
}

export function offerByCue(part: DrawnElement, cue: Cue, box: Box, ancestry: Ancestry): void {
  if (cue === 'listener' && part.layout !== 'row' && offerItems(part, ancestry)) return;
  const { element } = part;
  const controls = part.controlCount > 0 ? controlsIn(part) : [];
  const dropDown = (cue === 'cursor' || cue === 'listener') && takeDropDown(part, controls, box);
  const role = !dropDown && roleByCue(part, cue, box, controls);
  if (dropDown) part.candidate = { ...dropDown, rendered: element, box, ancestry };
  else if (role) part.candidate = { role, element, rendered: element, box, ancestry };
}

/** Whether it is worth asking the style sheets about a hidden element, given the box of what it is in. */
export function mayAppearOnHover(hidden: Element, around: Box): boolean {
  const { firstChild, previousElementSibling: before } = unclobbered(hidden);
  if (around.height > CARD_HEIGHT || !(firstChild || matches(hidden, 'a, button, [role]'))) return false;
  // A menu that follows a link or a button is opened from there, and that has a number already.
  if (before && matches(before, 'a[href], button') && !matches(hidden, 'a, button')) return false;
  // A heading's link to itself leads nowhere.
  return !(hidden instanceof HTMLAnchorElement && hidden.hash === `#${hidden.closest('[id]')?.id}`);
}

/** For an element that reveals more under the mouse: says so on the control that stands for it, or numbers it. */
export function offerHover(part: DrawnElement, box: Box, ancestry: Ancestry): void {
  const { element } = part;
  const control = part.candidate ? part : ancestry.control;
  if (control) control.revealsOnHover = true;
  else if (!isModest(part, box)) return;
  else if (part.controlCount > 0 && ownText(part, 1) === 0) {
    const [first] = controlsIn(part);
    if (first) first.revealsOnHover = true;
  } else part.candidate = { role: 'hoverable', element, rendered: element, box, ancestry };
}

/** Leaves of a code editor only what pops up in it, such as suggestions: its lines are the field's value. */
export function keepOnlyControls(part: DrawnElement): void {
  const isPopUp = ({ candidate }: DrawnElement): boolean =>
    candidate !== undefined && !/^(clickable|hoverable|canvas|image|pane)$/.test(candidate.role);
  const find = (parent: DrawnElement): DrawnElement[] =>
    parent.children.flatMap((child) => ('text' in child ? [] : isPopUp(child) ? child : find(child)));
  part.children = find(part);
  part.controlCount = part.children.length;
}

/** An editor's line numbers stand just before it, hidden from screen readers, and say nothing that its value does not. */
export function dropGutter(parent: DrawnElement, editor: DrawnElement): void {
  const gutter = parent.children.at(-1);
  if (!gutter || 'text' in gutter || !(editor.element as HTMLElement).isContentEditable) return;
  if (attribute(gutter.element, 'aria-hidden') !== 'true' || /\p{L}/u.test(gutter.element.textContent))
    return;
  parent.children.pop();
  parent.controlCount -= gutter.controlCount + (gutter.candidate ? 1 : 0);
}

/** A grid may make its scroll bars of thin panes, which follow the pane that they scroll and add nothing to it. */
export function dropScrollBar(parent: DrawnElement, pane: DrawnElement): void {
  const isPane = (part: DrawnElement | TextRun): boolean =>
    'layout' in part && part.candidate?.role === 'pane';
  if (
    isThin(pane.candidate!.box) &&
    ownText(pane, 1) + pane.controlCount === 0 &&
    parent.children.some(isPane)
  )
    pane.candidate = undefined;
}
