import { LIMITS } from '../../snapshot/frame-types.js';
import type { Control } from '../../snapshot-types.js';
import { attribute, closest, matches, parentOf, styleOf, unclobbered } from '../flat-tree.js';
import { shorten, normaliseSpace } from './names.js';
import type { ControlCandidate } from './parts.js';

export type State = Omit<Control, 'id' | 'role' | 'name' | 'box'>;

/** Input types that are shown to the model: their value has a fixed format, or they look like a plain field or button. */
const REPORTED_TYPES = /^(date|time|datetime-local|month|week|color|file|password)$/;
const CHECKABLE = /^(checkbox|radio|switch|menuitemcheckbox|menuitemradio)$/;

/**
 * The words with which pages usually name a state in a class: `on`, `is-active`, `menu-item-selected`. After a plain
 * prefix, `active` often names only the look of a button while it is held down.
 */
const STATE_CLASS =
  /(?<=^|\s)(?:on|off)(?=\s|$)|(?<=^|\s|is-|--|item-|tab-)active(?=\s|$)|(?<=^|\s|(?<!\b(?:not|no|non))[-_])(selected|checked|indeterminate|current|disabled|unread)(?=\s|$)/;
const STATE_ATTRIBUTES = ['active', 'selected', 'checked'];

/**
 * The state that a control's markup names where ARIA does not. An item of a list often carries it for its one link,
 * but an item that is a control itself carries it for itself.
 */
export function markOf({ rendered: element, ancestry: { control } }: ControlCandidate): string | undefined {
  const own = STATE_ATTRIBUTES.find((name) =>
    /^(true)?$/.test(attribute(element, `data-${name}`) ?? 'false'),
  );
  const parent = unclobbered(element).parentElement;
  const isFirstInItem = parent?.localName === 'li' && parent.firstElementChild === element;
  const item = isFirstInItem && control?.candidate?.element !== parent ? parent.className : '';
  const found = STATE_CLASS.exec(
    `${attribute(element, 'class') ?? ''} ${attribute(element, 'data-state') ?? ''} ${item}`,
  );
  return own ?? found?.[0];
}

/** A checkbox that lets the mouse through has no number, so the menu item or card that it is in shows its state. */
export function passStateToControl({
  element,
  rendered,
  role,
  ancestry: { control },
}: ControlCandidate): void {
  if (control && CHECKABLE.test(role) && styleOf(rendered).pointerEvents === 'none')
    control.checked = stateOf(element, role).checked;
}

/** Sets a field's value, and notes if it is too long to give whole. */
export function setValue(state: State, value: string): void {
  state.value = shorten(value, LIMITS.fieldValue);
  if (value.length > LIMITS.fieldValue) state.valueIsPartial = true;
}

/** Why the browser will not send a field. It quotes pieces of the value, which may be pieces of a secret. */
function validationMessageOf(element: Element): string {
  const { validationMessage = '' } = element as Partial<HTMLInputElement>;
  return shorten(
    normaliseSpace(validationMessage.replace(/(?<=^|\s)'(?!.')\S.*?'(?=[\s.]|$)/g, "'…'")),
    LIMITS.name,
  );
}

function levelOf(item: Element): number {
  const outer = closest(parentOf(item), (each) => attribute(each, 'role') === 'treeitem');
  return Number(attribute(item, 'aria-level')) || (outer ? levelOf(outer) + 1 : 1);
}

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
  else setValue(state, value);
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
  else if (role === 'slider' || role === 'spinbutton' || role === 'separator') {
    state.value = aria('valuetext') ?? aria('valuenow') ?? '';
    const [min, max] = [parseFloat(aria('valuemin') ?? ''), parseFloat(aria('valuemax') ?? '')];
    if (role === 'slider' && max > min) state.range = { min, max };
  }
  if (role === 'treeitem' && levelOf(element) > 1) state.level = levelOf(element);
  const sorted = unclobbered(element).closest('[aria-sort]')?.getAttribute('aria-sort');
  if (sorted === 'ascending' || sorted === 'descending') state.sorted = sorted;

  if (isDisabled(element)) state.disabled = true;
  // Focus counts where a screenshot would show it too: in a field, or after the keyboard moved it.
  if (matches(element, ':focus-visible')) state.focused = true;
  if (role === 'link') return state;
  if (matches(element, ':required, [aria-required="true"]')) state.required = true;
  if (matches(element, ':user-invalid, [aria-invalid="true"]')) state.invalid = true;
  if (state.invalid && validationMessageOf(element)) state.error = validationMessageOf(element);
  return state;
}
