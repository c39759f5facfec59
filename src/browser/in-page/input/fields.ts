// Finds the field that an action means, and reads it. What is typed, and whether it was kept, is decided in Node.
import { centre } from '../../../base/geometry.js';
import {
  activeElement,
  attribute,
  closest,
  matches,
  parentOf,
  rectOf,
  rootOf,
  styleOf,
} from '../flat-tree.js';
import { hitAt } from '../hit-test.js';
import { isDisabled } from '../snapshot/states.js';
import { editContextOf, editorBoxOf, editorText } from './editors.js';

export interface FieldInfo {
  /**
   * A `picker` is set and not typed; `other` may turn into a field when it is clicked. A click on an `unfocusable`
   * one left the focus in another field.
   */
  kind: 'text' | 'picker' | 'select' | 'file' | 'readonly' | 'disabled' | 'unfocusable' | 'button' | 'other';
  inputType: string;
  multiline: boolean;
  empty: boolean;
  /** An editor keeps its text and selection for itself. A `hidden-field` one draws them away from its field. */
  editor?: 'editable' | 'hidden-field';
  /** The most characters that it takes, if it says. */
  maxLength?: number;
  /** It is one of a row of small boxes, such as those of a one-time code. */
  isBox: boolean;
}

export interface FieldContent {
  /** What it holds, followed by what each box holds that the page passed the focus to. */
  text: string;
  /** The text without a completion that the page has added and selected. */
  beforeSelection: string;
  /** The texts of the elements round it, where a tag field puts what it has taken. */
  nearby: string[];
  invisible: boolean;
  placeholder: string;
}

export interface NativeOption {
  label: string;
  value: string;
  disabled: boolean;
  selected: boolean;
}

const FIELDS = 'input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false])';
const BUTTONS = 'a[href], button, summary, [role=button], [role=link], [role=checkbox], [role=radio]';
const PICKER_TYPES = /^(date|time|datetime-local|month|week|color|range)$/;
const BUTTON_TYPES = /^(button|submit|reset|image|checkbox|radio)$/;
const WIDEST_BOX = 80;
/** How many wrappers a library may put between a field and the widget that it is part of. */
const WRAPPERS = 4;

/** The field being worked on. It is kept between calls, because a click on it may cover or replace it. */
let field: Element | undefined;
/** The boxes that were filled before it, if the page has passed the focus on. */
let earlierBoxes: Element[] = [];
/** The other fields that were in sight before it was clicked. */
let otherFields: Element[] = [];

export const currentField = (): Element => field ?? document.body;

/** The nearest ancestors of an element, within which the other parts of its widget lie. */
export function wrappersOf(element: Element): Element[] {
  const wrappers: Element[] = [];
  for (let each = parentOf(element); each && wrappers.length < WRAPPERS; each = parentOf(each))
    if (!matches(each, 'html, body')) wrappers.push(each);
  return wrappers;
}

/** Finds the field that `element` is, labels, lies in or wraps. */
export function findField(element: Element): FieldInfo {
  const inner = [...(rootOf(element) ?? element).querySelectorAll(FIELDS)];
  const wrapped = inner.length === 1 && !element.matches('html, body') ? inner[0] : undefined;
  const around = closest(element, (each) => matches(each, FIELDS) || editContextOf(each) !== undefined);
  earlierBoxes = [];
  field = around ?? element.closest('label')?.control ?? wrapped ?? element;
  // A drop-down that is drawn by script often keeps its native select, out of sight.
  if (field === wrapped && field instanceof HTMLSelectElement && !field.checkVisibility()) field = element;
  otherFields = hasValue(field) && !field.readOnly ? fieldsInSight(field) : [];
  return describe(field);
}

function fieldsInSight(except: Element): Element[] {
  return [...(except.getRootNode() as ParentNode).querySelectorAll('input, textarea')].filter(
    (it) =>
      it !== except && it.checkVisibility({ opacityProperty: true }) && hitAt(centre(rectOf(it))) === it,
  );
}

/**
 * After a click on the field: takes the field that the page gave the focus to, and selects its content. That may be
 * one that the click opened, or a hidden one that does the work, but never one that could have been named instead.
 */
export function focusField(): FieldInfo {
  const focused = activeElement();
  if (focused && otherFields.includes(focused)) return { ...describe(currentField()), kind: 'unfocusable' };
  const kind = focused && describe(focused).kind;
  if (kind === 'text' || (kind === 'readonly' && editorBoxOf(focused!))) field = focused!;
  earlierBoxes = [];
  return selectContent();
}

/** Goes back to the first box, to type the text again. */
export function restartField(): FieldInfo {
  field = earlierBoxes[0] ?? field;
  earlierBoxes = [];
  return selectContent();
}

/** Between two keys: moves on to the next box, if the page has. */
export function followFocus(): void {
  const focused = activeElement();
  if (!field || !focused || focused === field || describe(focused).kind !== 'text') return;
  if (!field.isConnected) return void (field = focused);
  earlierBoxes.push(field);
  field = focused;
  selectContent();
}

function selectContent(): FieldInfo {
  const found = describe(currentField());
  if (found.kind !== 'text' || !(field instanceof HTMLElement)) return found;
  field.focus({ preventScroll: true });
  if (hasValue(field) && !found.editor) field.select();
  return found;
}

/** Undefined if the page has moved on, and the field is gone. */
export function readField(atSamePlace: Element): FieldContent | undefined {
  if (field && !field.isConnected) field = successorOf(field, atSamePlace) ?? field;
  if (!field?.isConnected) return undefined;
  const text = [...earlierBoxes, field].map(contentOf).join('');
  const isCompleted = hasValue(field) && field.selectionEnd === text.length;
  const nearby = [...(wrappersOf(field).at(-1)?.querySelectorAll('*') ?? [])].slice(0, 500);
  return {
    text,
    beforeSelection: isCompleted ? text.slice(0, (field as HTMLInputElement).selectionStart!) : text,
    nearby: nearby.flatMap((it) =>
      [...it.childNodes].flatMap((node) => (node instanceof Text ? node.data.trim() : [])),
    ),
    placeholder: attribute(field, 'placeholder') ?? '',
    invisible: styleOf(field).opacity === '0',
  };
}

/** The field that the page drew in place of `old`: the one at its place, or else the only one like it. */
function successorOf(old: Element, atSamePlace: Element): Element | undefined {
  if (isRedrawn(old, atSamePlace)) return atSamePlace;
  const fields = (atSamePlace.getRootNode() as Document).querySelectorAll('input, textarea');
  const alike = [...fields].filter((each) => isRedrawn(old, each));
  return alike.length === 1 ? alike[0] : undefined;
}

function isRedrawn(old: Element, now: Element): boolean {
  const names = ['id', 'name', 'aria-label', 'placeholder'].filter((name) => attribute(old, name));
  return (
    hasValue(now) && names.length > 0 && names.every((name) => attribute(old, name) === attribute(now, name))
  );
}

/** Sends the page a clipboard event with data of its own, so that the system's clipboard is not involved. */
function offerClipboardEvent(type: 'copy' | 'paste', clipboardData: DataTransfer): boolean {
  const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
  return !currentField().dispatchEvent(new ClipboardEvent(type, init));
}

/** Says whether the page dealt with the paste itself. `asParagraphs` offers the text as HTML too. */
export function offerPaste(_: Element, text: string, asParagraphs: boolean): boolean {
  const data = new DataTransfer();
  data.setData('text/plain', text);
  const paragraph = (line: string): string => {
    const element = document.createElement('p');
    element.style.whiteSpace = 'pre-wrap';
    element.append(line || document.createElement('br'));
    return element.outerHTML;
  };
  if (asParagraphs) data.setData('text/html', text.split('\n').map(paragraph).join(''));
  return offerClipboardEvent('paste', data);
}

/** What an editor would copy. With everything selected that is its whole text, drawn or not. */
export function copyFromEditor(): string | undefined {
  if (!field?.isConnected) return undefined;
  const data = new DataTransfer();
  if (offerClipboardEvent('copy', data) && data.types.includes('text/plain'))
    return data.getData('text/plain');
  return editContextOf(field)?.text ?? contentOf(field);
}

/** Sets a picker as its pop-up would. */
export function setValue(_: Element, value: string): void {
  const input = field as HTMLInputElement;
  input.focus({ preventScroll: true });
  input.value = value;
  fireChangeEvents(input);
}

export function nativeOptions(): NativeOption[] {
  return [...(field as HTMLSelectElement).options].map((option) => ({
    label: option.label,
    value: option.value,
    disabled: option.matches(':disabled') || option.hidden !== false,
    selected: option.selected,
  }));
}

/** In a list that allows several, the option is added to those already chosen. Says whether the list is open. */
export function chooseOption(_: Element, index: number): boolean {
  const list = field as HTMLSelectElement;
  const option = list.options[index];
  const open = CSS.supports('selector(:open)') && list.matches(':open');
  if (!open) list.focus({ preventScroll: true });
  if (option && !option.selected) {
    option.selected = true;
    fireChangeEvents(list);
  }
  return open;
}

function describe(element: Element): FieldInfo {
  const inputType = element instanceof HTMLInputElement ? element.type : '';
  const kind = kindOf(element, inputType);
  const hasHiddenField = editContextOf(element) ?? editorBoxOf(element);
  return {
    kind,
    inputType,
    multiline: !inputType,
    empty: kind === 'text' && contentOf(element) === '' && !element.querySelector('img'),
    editor: hasHiddenField ? 'hidden-field' : hasValue(element) ? undefined : 'editable',
    maxLength: hasValue(element) && element.maxLength > 0 ? element.maxLength : undefined,
    isBox: isBox(element),
  };
}

function isBox(element: Element): boolean {
  const isSmall = (it: Element): boolean =>
    rectOf(it).width <= WIDEST_BOX && rectOf(it).top === rectOf(element).top;
  if (!(element instanceof HTMLInputElement) || !isSmall(element)) return false;
  const inputs = (wrappersOf(element).at(-1) ?? document).querySelectorAll('input');
  return [...inputs].filter(isSmall).length > 1;
}

function kindOf(element: Element, inputType: string): FieldInfo['kind'] {
  if (isDisabled(element)) return 'disabled';
  if (element instanceof HTMLSelectElement) return 'select';
  if (inputType === 'file') return 'file';
  if (BUTTON_TYPES.test(inputType)) return 'button';
  if (hasValue(element) && element.readOnly) return 'readonly';
  if (PICKER_TYPES.test(inputType)) return 'picker';
  if (hasValue(element) || (element instanceof HTMLElement && element.isContentEditable)) return 'text';
  if (editContextOf(element)) return 'text';
  return element.closest(BUTTONS) ? 'button' : 'other';
}

function hasValue(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

function contentOf(element: Element): string {
  return hasValue(element) ? element.value : editorText(element).text;
}

export function fireChangeEvents(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}
