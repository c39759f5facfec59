// Reads a drop-down that a script draws: whether it is open, what it shows as chosen, and the state of an option.
import { contains, centre } from '../../../base/geometry.js';
import { attribute, childrenOf, closest, matches, parentOf, rectOf, rootOf, styleOf } from '../flat-tree.js';

export interface DropDown {
  /** Undefined if its markup does not say. */
  expanded?: boolean;
  /** It calls itself a combo box, so what it shows is its value. A menu button shows its own name. */
  showsValue: boolean;
  /** Each line of text or chip in its box. */
  shown: string[];
  /** What its search field holds, which may be the chosen option or something half typed. */
  typed: string;
}

export interface OptionState {
  /** The lines of text that a person sees on it. */
  lines: string[];
  checked?: boolean;
  /** Some lists use `aria-selected` for the highlighted option, so it proves less than a tick. */
  selected?: boolean;
  inMultiple: boolean;
  /** It lies in the pop-up that the drop-down says it controls. */
  inPopUp: boolean;
}

const OPENERS = '[role=combobox], [aria-haspopup]:not([aria-haspopup=false])';
const LISTS = '[role=listbox], [role=menu], [role=tree]';
const ROWS = 'tr, td, [role=row], [role=gridcell], [role=cell]';
const TALLEST_BOX = 160;

let opener: Element | undefined;

export function findDropDown(element: Element): DropDown {
  const inner = (rootOf(element) ?? element).querySelectorAll(OPENERS);
  opener =
    closest(element, (each) => matches(each, OPENERS)) ??
    (inner.length === 1 ? inner[0] : undefined) ??
    openerBehind(element) ??
    openerBeside(element) ??
    element;
  return readDropDown()!;
}

/** An open list may lay a backdrop, or its own options, over the control that opened it. */
function openerBehind(element: Element): Element | undefined {
  const cover = rectOf(closest(element, (each) => matches(each, LISTS)) ?? element);
  return [...document.querySelectorAll(OPENERS)].find(
    (each) => attribute(each, 'aria-expanded') === 'true' && contains(cover, centre(rectOf(each))),
  );
}

/** A chip, or the text of the chosen option, lies beside the search field that has the role. */
function openerBeside(element: Element): Element | undefined {
  const box = boxAround(element);
  return box.querySelector(OPENERS) ?? box.querySelector('input:not([type=hidden])') ?? undefined;
}

/** The whole control, as a person sees it: out to its border, or as far as the cursor stays a hand or a caret. */
function boxAround(element: Element): Element {
  const isPart = (each: Element): boolean =>
    rectOf(each).height <= TALLEST_BOX &&
    !matches(each, ROWS) &&
    !each.querySelector('label') &&
    each.querySelectorAll('input:not([type=hidden], [aria-hidden=true])').length <= 1;
  const hasBorder = (each: Element): boolean =>
    parseFloat(styleOf(each).borderBottomWidth) > 0 &&
    (matches(each, 'input') || each.querySelector('input') !== null);
  let box = element;
  for (let each = parentOf(element); each && isPart(each) && !hasBorder(box); each = parentOf(each))
    if (/^(text|pointer)$/.test(styleOf(each).cursor)) box = each;
  return box;
}

export function readDropDown(): DropDown | undefined {
  if (!opener?.isConnected) return undefined;
  const search = opener instanceof HTMLInputElement ? opener : undefined;
  const expanded = attribute(opener, 'aria-expanded');
  const shown = matches(opener, LISTS) ? [] : visibleLines(search ? boxAround(search) : opener);
  return {
    expanded: expanded ? expanded === 'true' : undefined,
    showsValue:
      attribute(opener, 'role') === 'combobox' || (search !== undefined && matches(search, OPENERS)),
    shown: search?.readOnly && search.value ? [...shown, search.value] : shown,
    typed: search && !search.readOnly ? search.value : '',
  };
}

export function readOption(element: Element): OptionState {
  const option = closest(element, (each) => matches(each, '[role=option]')) ?? element;
  const state = (name: string): boolean | undefined => {
    const value = attribute(option, name);
    return value === null ? undefined : value === 'true';
  };
  const tick = option.querySelector<HTMLInputElement>('input[type=checkbox], input[type=radio]');
  return {
    lines: visibleLines(option),
    checked: state('aria-checked') ?? tick?.checked,
    selected: state('aria-selected'),
    inPopUp: popUp()?.contains(option) ?? false,
    inMultiple: closest(option, (each) => attribute(each, 'aria-multiselectable') === 'true') !== undefined,
  };
}

/** A virtual list may keep a small stand-in for screen readers, and draw its rows beside that. */
function popUp(): Element | undefined {
  const id = opener && (attribute(opener, 'aria-controls') ?? attribute(opener, 'aria-owns'));
  const list = id ? (opener!.getRootNode() as Document).getElementById(id) : null;
  const floating = closest(list ?? undefined, (each) => /^(absolute|fixed)$/.test(styleOf(each).position));
  return floating?.contains(opener!) ? list! : floating;
}

/** The drawn text of an element, without any list inside it. A picture's alternative text is not drawn. */
function visibleLines(root: Element): string[] {
  const textOf = (node: Node): string => {
    if (node instanceof Text) return node.data.replace(/[\s\u200b]+/g, ' ');
    if (!(node instanceof Element)) return '';
    const { display, visibility, opacity } = styleOf(node);
    const isHidden = display === 'none' || visibility !== 'visible' || opacity === '0';
    if (node !== root && (isHidden || matches(node, `${LISTS}, [role=option], svg`))) return '';
    const text = childrenOf(node).map(textOf).join('');
    return /^(inline|contents)$/.test(display) ? text : `\n${text}\n`;
  };
  return textOf(root)
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}
