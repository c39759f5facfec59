import { activeElement, rootOf } from '../flat-tree.js';
import { isDisabled } from '../snapshot/states.js';

export interface FieldInfo {
  /** A `picker` is set and not typed; `other` may turn into a field when it is clicked. */
  kind: 'text' | 'picker' | 'select' | 'file' | 'readonly' | 'disabled' | 'button' | 'other';
  inputType: string;
  multiline: boolean;
  empty: boolean;
}

export type Readback = 'same' | 'reformatted' | 'cut' | 'different';

export interface NativeOption {
  label: string;
  value: string;
  disabled: boolean;
}

const FIELDS = 'input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false])';
const BUTTONS = 'a[href], button, summary, [role=button], [role=link], [role=checkbox], [role=radio]';
const PICKER_TYPES = /^(date|time|datetime-local|month|week|color|range)$/;
const BUTTON_TYPES = /^(button|submit|reset|image|checkbox|radio)$/;

/** The field being worked on. It is kept between calls, because a click on it may cover or replace it. */
let field: Element | undefined;

/** Finds the field that `element` is, labels, lies in or wraps. */
export function findField(element: Element): FieldInfo {
  const inner = [...(rootOf(element) ?? element).querySelectorAll(FIELDS)];
  const wrapped = inner.length === 1 && !element.matches('html, body') ? inner[0] : undefined;
  field = element.closest(FIELDS) ?? element.closest('label')?.control ?? wrapped ?? element;
  // A drop-down that is drawn by script often keeps its native select, out of sight.
  if (field === wrapped && field instanceof HTMLSelectElement && !field.checkVisibility()) field = element;
  return describe(field);
}

/** After a click on the field: takes whichever field the page gave the focus to, and selects its content. */
export function focusField(): FieldInfo {
  const focused = activeElement();
  if (focused && describe(focused).kind === 'text') field = focused;
  const found = describe(field ?? document.body);
  if (found.kind !== 'text' || !(field instanceof HTMLElement)) return found;
  field.focus({ preventScroll: true });
  if (hasValue(field)) field.select();
  else getSelection()?.selectAllChildren(field);
  return found;
}

export function readBack(_: Element, typed: string): Readback {
  if (!field?.isConnected) return 'same';
  const held = contentOf(field);
  // Editors lay white space out in their own way, and some input types trim it.
  const spaced = (text: string): string => text.replace(/[\s\u200b\ufeff]+/g, ' ').trim();
  if (spaced(held) === spaced(typed)) return 'same';
  // A terminal catches keys in an invisible field, and draws the text itself.
  if (getComputedStyle(field).opacity === '0') return 'same';
  // The boxes of a one-time code pass the focus on as they fill.
  const next = activeElement();
  const movedOn = next && next !== field && describe(next).kind === 'text' && held !== '';
  if (movedOn && typed.startsWith(held)) return 'same';
  const letters = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  const completed = hasValue(field) && field.selectionStart === typed.length && held.startsWith(typed);
  if (completed || (letters(typed) !== '' && letters(held) === letters(typed))) return 'reformatted';
  return held !== '' && typed.startsWith(held) ? 'cut' : 'different';
}

/** Sets a picker as its pop-up would, and returns what it then holds. */
export function setValue(_: Element, value: string): string {
  const input = field as HTMLInputElement;
  input.focus({ preventScroll: true });
  input.value = value;
  fireChangeEvents(input);
  return input.value;
}

export function nativeOptions(): NativeOption[] {
  return [...(field as HTMLSelectElement).options].map((option) => ({
    label: option.label,
    value: option.value,
    disabled: option.matches(':disabled') || option.hidden !== false,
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
  return { kind, inputType, multiline: !inputType, empty: kind === 'text' && contentOf(element) === '' };
}

function kindOf(element: Element, inputType: string): FieldInfo['kind'] {
  if (isDisabled(element)) return 'disabled';
  if (element instanceof HTMLSelectElement) return 'select';
  if (inputType === 'file') return 'file';
  if (BUTTON_TYPES.test(inputType)) return 'button';
  if (hasValue(element) && element.readOnly) return 'readonly';
  if (PICKER_TYPES.test(inputType)) return 'picker';
  if (hasValue(element) || (element instanceof HTMLElement && element.isContentEditable)) return 'text';
  return element.closest(BUTTONS) ? 'button' : 'other';
}

function hasValue(element: Element): element is HTMLInputElement | HTMLTextAreaElement {
  return element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
}

function contentOf(element: Element): string {
  return hasValue(element) ? element.value : (element as HTMLElement).innerText;
}

function fireChangeEvents(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}
