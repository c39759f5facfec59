import { area, type Box } from '../../../base/geometry.js';
import { attribute, rectOf } from '../flat-tree.js';
import { labelsOf } from './names.js';
import type { Layout } from './parts.js';
import { isClippedAway } from './ancestry.js';

const words = (list: string): Set<string> => new Set(list.split(' '));

export const PICTURE_ROLES = words('canvas image');
const WIDGET_ROLES = words(
  'button link checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem ' +
    'textbox searchbox combobox spinbutton slider',
);
const PICTURE_TAGS = words('img svg video embed object');

const WIDEST_THUMB = 64;

const INPUT_ROLES = new Map([
  ...['button', 'submit', 'reset', 'image', 'file', 'color'].map((type) => [type, 'button'] as const),
  ['checkbox', 'checkbox'],
  ['radio', 'radio'],
  ['range', 'slider'],
  ['number', 'spinbutton'],
  ['search', 'searchbox'],
]);

/** The role of an element that says, by its tag or attributes, that it is a control. */
export function controlRole(element: Element, tag: string, declared: string | null): string | undefined {
  const widget = declared
    ?.split(' ')
    .find((role) => WIDGET_ROLES.has(role) || /^doc-(\w+ref|backlink)$/.test(role));
  if (declared === 'separator' && attribute(element, 'aria-valuenow') !== null) return declared;
  if (widget) return widget.startsWith('doc-') ? 'link' : widget;
  switch (tag) {
    case 'a':
    case 'area':
      return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : undefined;
    case 'button':
    case 'summary':
      return 'button';
    case 'input':
      return INPUT_ROLES.get((element as HTMLInputElement).type) ?? 'textbox';
    case 'textarea':
      return 'textbox';
    case 'select':
      return isListBox(element as HTMLSelectElement) ? 'listbox' : 'combobox';
    case 'option':
      return 'option';
  }
  const editable =
    attribute(element, 'contenteditable') !== null && (element as HTMLElement).isContentEditable;
  return editable && !element.parentElement?.isContentEditable ? 'textbox' : undefined;
}

export function isListBox(select: HTMLSelectElement): boolean {
  return select.multiple || select.size > 1;
}

export function isPicture(tag: string, declared: string | null): boolean {
  return PICTURE_TAGS.has(tag) || declared === 'img' || declared === 'image';
}

export function isSizeable(box: Box): boolean {
  return area(box) >= 4000 && Math.min(box.width, box.height) >= 32;
}

export function layoutOf(tag: string, declared: string | null, display: string): Layout {
  if (declared === 'heading' || (tag.length === 2 && /^h[1-6]$/.test(tag))) return 'heading';
  if (declared === 'row' || display === 'table-row') return 'row';
  if (display === 'table-cell' || (declared && /^(\w*cell|columnheader|rowheader)$/.test(declared)))
    return 'cell';
  if (tag === 'li' || tag === 'tr' || tag === 'article' || declared === 'listitem') return 'item';
  if (tag === 'br' || tag === 'text') return 'block';
  if (display === 'inline' || display === 'contents' || display.startsWith('ruby')) return 'inline';
  return display.startsWith('inline') || display === 'math' ? 'spaced' : 'block';
}

function shows(element: Element): boolean {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return false;
  const { right, bottom, width, height } = rectOf(element);
  const parked = right + scrollX < -500 || bottom + scrollY < -500;
  return width > 2 && height > 2 && !parked && !isClippedAway(getComputedStyle(element));
}

/** The thumb that is drawn in place of a slider that is hidden inside it. */
export function thumbFor(input: Element): Element | undefined {
  const thumb = (input as HTMLInputElement).type === 'range' && !shows(input) && input.parentElement;
  const isVisible = (): boolean => getComputedStyle(input).visibility === 'visible';
  return thumb && isVisible() && rectOf(thumb).width <= WIDEST_THUMB ? thumb : undefined;
}

/** The label that is drawn in place of a hidden checkbox, radio button or file field. */
export function standInFor(element: Element | null): Element | undefined {
  if (!(element instanceof HTMLInputElement) || !/^(checkbox|radio|file)$/.test(element.type))
    return undefined;
  if (shows(element)) return undefined;
  const labels = labelsOf(element).filter((label) => label.checkVisibility());
  return labels.find(shows) ?? labels[0];
}
