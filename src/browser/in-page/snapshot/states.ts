import { LIMITS } from '../../snapshot/frame-types.js';
import type { Control } from '../../snapshot-types.js';
import { attribute, matches } from '../flat-tree.js';
import { shorten, normaliseSpace } from './names.js';

export type State = Omit<Control, 'id' | 'role' | 'name' | 'box'>;

/** Input types that are shown to the model: their value has a fixed format, or they look like a plain field or button. */
const REPORTED_TYPES = /^(date|time|datetime-local|month|week|color|file|password)$/;
const CHECKABLE = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;

export function isDisabled(element: Element): boolean {
  return matches(element, ':disabled, [aria-disabled="true"], [aria-disabled="true"] *');
}

function readInput(input: HTMLInputElement | HTMLTextAreaElement, state: State): void {
  const { type, value } = input;
  if (REPORTED_TYPES.test(type)) state.inputType = type;
  if (input instanceof HTMLTextAreaElement) state.multiline = true;
  else {
    if (/^(submit|reset|button|image)$/.test(type)) return;
    if (type === 'checkbox' || type === 'radio') {
      state.checked = input.indeterminate && type === 'checkbox' ? 'mixed' : input.checked;
      return;
    }
    if (type === 'range') state.range = { min: Number(input.min) || 0, max: Number(input.max || 100) || 0 };
    if (input.list)
      state.options = [...input.list.options].slice(0, LIMITS.options).map(({ value }) => value);
    if (type === 'file') {
      state.value = [...(input.files ?? [])].map(({ name }) => name).join(', ');
      return;
    }
  }
  const masked =
    type === 'password' || getComputedStyle(input).getPropertyValue('-webkit-text-security') !== 'none';
  if (masked) state.filled = value !== '';
  else state.value = shorten(value, LIMITS.value);
  if (input.readOnly && attribute(input, 'role') !== 'combobox') state.readonly = true;
}

function readSelect(select: HTMLSelectElement, state: State): void {
  const label = (option: HTMLOptionElement): string => shorten(normaliseSpace(option.label), LIMITS.name);
  const offered = [...select.options].filter((option) => !option.hidden && !matches(option, ':disabled'));
  state.value = [...select.selectedOptions].map(label).join(', ');
  state.options = offered.slice(0, LIMITS.options).map(label);
  if (offered.length > LIMITS.options) state.unlistedOptions = offered.length - LIMITS.options;
  if (select.multiple) state.multiple = true;
  if (matches(select, ':open')) state.expanded = true;
}

/** A control's state as it is now, not as its markup first gave it. */
export function stateOf(element: Element, role: string): State {
  const state: State = {};
  const aria = (name: string): string | null => attribute(element, `aria-${name}`);
  if (CHECKABLE.test(role))
    state.checked = aria('checked') === 'mixed' ? 'mixed' : aria('checked') === 'true';
  if (aria('expanded')) state.expanded = aria('expanded') === 'true';
  if (aria('selected') === 'true') state.selected = true;
  if (aria('pressed') === 'true') state.pressed = true;
  if ((aria('current') ?? 'false') !== 'false') state.current = true;

  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)
    readInput(element, state);
  else if (element instanceof HTMLSelectElement) readSelect(element, state);
  else if (element instanceof HTMLOptionElement) state.selected = element.selected;
  else if (element.localName === 'summary') state.expanded = matches(element, 'details[open] > *');
  else if (role === 'slider' || role === 'spinbutton')
    state.value = aria('valuetext') ?? aria('valuenow') ?? '';

  if (isDisabled(element)) state.disabled = true;
  // Focus counts where a screenshot would show it too: in a field, or after the keyboard moved it.
  if (matches(element, ':focus-visible')) state.focused = true;
  if (role === 'link') return state;
  if (matches(element, ':required, [aria-required="true"]')) state.required = true;
  if (matches(element, ':user-invalid, [aria-invalid="true"]')) state.invalid = true;
  return state;
}
