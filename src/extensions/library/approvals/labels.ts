// What a control says that it does. A label can raise a question before anything happens, which catches an action that
// sends no request and names the kind of one that does. A harmless label proves nothing, so requests.ts
// still judges whatever the action sends.
import type { ElementIntent, TargetIntent } from '../../../browser/in-page/input/element-intent.js';
import { findOption } from '../../../browser/input/labels.js';
import type { Risk } from '../types.js';
import {
  ADDS,
  ASSENT,
  EVERYDAY,
  KEEPS_TEXT,
  MESSAGE,
  type NamedRisk,
  PRICE,
  riskOfIdentifier,
  riskOfText,
  SAVES,
  SETTING,
  toWords,
} from './words.js';

/** A click on these only chooses, or moves the focus. */
const PASSIVE = /^(textbox|searchbox|combobox|spinbutton|listbox|checkbox|radio|tab)$/;
const BUTTONS = /^(button|menuitem|slider)$/;
/** On anything but a button, a longer text is a headline and not a command. */
const LONGEST_COMMAND = 6;
const LONGEST_LINK_COMMAND = 3;

/** Two Chinese characters count as a word. */
const lengthInWords = (label: string): number =>
  toWords(label)
    .replace(/\p{sc=Han}{1,2}/gu, ' x ')
    .trim()
    .split(/ +/).length;
const says = ({ labels }: ElementIntent, pattern: RegExp, longest = Infinity): boolean =>
  labels.some((label) => pattern.test(toWords(label)) && lengthInWords(label) <= longest);
const riskOfLabel = (label: string, longest: number): NamedRisk | undefined =>
  lengthInWords(label) <= longest ? riskOfText(label) : undefined;

export function riskOfClick(control: ElementIntent): NamedRisk | undefined {
  const { role, labels, marks, href, form, dialog, part } = control;
  if (PASSIVE.test(role)) return undefined;
  const isButton = BUTTONS.test(role) || /^(#?$|javascript:)/i.test(href ?? 'none');
  const longest = isButton ? Infinity : href === undefined ? LONGEST_COMMAND : LONGEST_LINK_COMMAND;
  const named =
    labels.map((label) => riskOfLabel(label, longest)).find(Boolean) ?? (part && riskOfClick(part));
  if (named || says(control, EVERYDAY)) return named;

  // An icon, or a word such as OK, takes its meaning from its markup, its dialog or its form.
  const assents = says(control, ASSENT);
  const saysLittle = assents || !says(control, /\p{L}{2}|\p{sc=Han}|\p{sc=Hangul}/u);
  if (isButton && says(control, /^trash$/)) return 'delete';
  const marked = marks
    .filter((mark) => saysLittle || mark === 'delete')
    .map(riskOfMarkup)
    .find(Boolean);
  // A dialog's question is in its first words; a cookie notice goes on to talk of much else.
  const asked =
    assents && dialog ? riskOfText(/^.*[?？]/.exec(dialog)?.[0] ?? dialog.slice(0, 80)) : undefined;
  if (marked ?? asked) return marked ?? asked;
  if (!form || [SAVES, ADDS, KEEPS_TEXT].some((pattern) => says(control, pattern))) return undefined;
  return form.hasCard ? 'pay' : form.hasMessage && !form.hasPassword ? 'send' : undefined;
}

/** A delete icon on a cart's line or on a filter is harmless. */
const riskOfMarkup = (mark: string): NamedRisk | undefined =>
  /cart|basket|filter|search/i.test(mark) ? undefined : riskOfIdentifier(toWords(mark));

function riskOfOption(label: string, list: ElementIntent): NamedRisk | undefined {
  // Choosing in a drawn list may click a menu's item that is not in that list at all.
  const isFilter = list.options !== undefined && says(list, EVERYDAY);
  return isFilter || SETTING.test(toWords(label)) ? undefined : riskOfLabel(label, LONGEST_COMMAND);
}

export function riskOfChoice(list: ElementIntent, label: string): Risk | undefined {
  const { options } = list;
  if (options) {
    const option = findOption(options, label);
    return option && riskOfOption(option.label, list);
  }
  // A drawn list is opened by a click, and a label that is cut short could turn out to be any of its options.
  return (
    riskOfClick(list) ??
    riskOfOption(label, list) ??
    (/^.{0,12}(\.\.\.|…)$/.test(label.trim()) ? 'unclear' : undefined)
  );
}

function riskOfEnter(focus: TargetIntent): Risk | undefined {
  const { onEnter, role } = focus;
  if (!PASSIVE.test(role)) return riskOfClick(focus);
  const isSearch = role === 'searchbox' || says(focus, EVERYDAY);
  // A button beside a search field is not what Enter presses, unless the two share a form.
  const pressed = onEnter && (onEnter.form || !isSearch) ? riskOfClick(onEnter) : undefined;
  return pressed ?? (!isSearch && focus.isEditable && says(focus, MESSAGE) ? 'send' : undefined);
}

const isShortcut = (chord: string[]): boolean => chord.includes('ControlOrMeta') || chord.includes('Alt');

/** `chord` is the keys that are held, and last the one that is pressed. */
export function riskOfKeys(focus: TargetIntent, chord: string[]): Risk | undefined {
  const key = chord.at(-1)!.replace(/^ $/, 'Space');
  if (key === 'Enter') {
    const sends = isShortcut(chord) && focus.role === 'textbox' && !says(focus, EVERYDAY);
    return riskOfEnter(focus) ?? (sends ? 'send' : undefined);
  }
  if ((focus.isEditable && !isShortcut(chord)) || /^(Tab|Escape|Shift)$/.test(key)) return undefined;
  if (/^(Delete|Backspace|#)$/.test(key) && !focus.isEditable) return 'delete';
  if (key === 'Space' && riskOfClick(focus)) return riskOfClick(focus);
  const declared = focus.shortcuts
    .filter(({ keys }) =>
      keys
        .toLowerCase()
        .split(/[\s+,]+/)
        .includes(key.toLowerCase()),
    )
    .map(({ element }) => riskOfClick(element));
  // A key changes a closed drop-down's choice at once.
  const chosen = isShortcut(chord)
    ? []
    : (focus.options ?? []).map(({ label }) => riskOfOption(label, focus));
  return [...declared, ...chosen].find(Boolean);
}

/** Of the page's own `confirm()` or `prompt()`. */
export function riskOfDialog(type: string, message: string): Risk | undefined {
  if (type !== 'confirm' && type !== 'prompt') return undefined;
  return (
    riskOfText(message) ?? (type === 'prompt' || EVERYDAY.test(toWords(message)) ? undefined : 'unclear')
  );
}

/**
 * What to make of a write that an action causes, if the request itself is not recognised.
 * `update` submits an ordinary form under a label that is not known: that is everyday if the method is PUT or PATCH.
 */
export type WriteKind = 'everyday' | 'update' | 'pay' | 'unclear';

/** Everyday controls sign in, search, filter, preview, fill a cart, or save an ordinary form. */
export function writeKindOfClick(control: ElementIntent): WriteKind {
  const { form, hasFields, isSearch } = control;
  // "Add NAME to cart" may be long. Any other long label only happens to hold an everyday word.
  if (says(control, EVERYDAY, LONGEST_LINK_COMMAND) || says(control, /^add .*to (\w+ )?(cart|basket|bag)\b/))
    return 'everyday';
  if (form?.hasCard || says(control, PRICE, LONGEST_COMMAND)) return 'pay';
  if (isSearch || form?.isSignIn) return 'everyday';
  if (hasFields && says(control, SAVES, LONGEST_LINK_COMMAND)) return 'everyday';
  if (form?.hasMessage || form?.hasNumber) return 'unclear';
  if (hasFields && says(control, ADDS, LONGEST_LINK_COMMAND)) return 'everyday';
  return form && hasFields ? 'update' : 'unclear';
}

/** Text that is typed may be searched for or saved as it goes. Enter presses the field's button. */
export function writeKindOfKeys(focus: TargetIntent, chord: string[]): WriteKind {
  const key = chord.at(-1)!;
  if (key === 'Tab' || (key !== 'Enter' && focus.isEditable && !isShortcut(chord))) return 'everyday';
  if (!/^(Enter|Space| )$/.test(key) || isShortcut(chord)) return 'unclear';
  const own = writeKindOfClick(focus);
  return own === 'everyday' || !focus.onEnter || key !== 'Enter' ? own : writeKindOfClick(focus.onEnter);
}
