// Which actions would pay, delete or send, judged from what the page's markup says.
import { unescape } from 'node:querystring';
import { parseJson } from '../../../base/values.js';
import type { Purpose, Surroundings } from '../../../browser/in-page/input/element-intent.js';
import { abbreviated, labelled } from '../../../browser/input/labels.js';
import type { Risk } from '../types.js';
import {
  ASSENT,
  DOUBTFUL,
  EVERYDAY,
  isInnocent,
  KEEPING,
  MESSAGE,
  type Named,
  riskMarked,
  riskNamed,
  SETTING,
  spaced,
} from './words.js';

/** A click on these only chooses, or moves the focus. */
const PASSIVE = /^(textbox|searchbox|combobox|spinbutton|listbox|checkbox|radio|tab)$/;
const COMMANDS = /^(button|menuitem|slider)$/;
/** On a link or an option, anything longer is a headline. */
const COMMAND_WORDS = 6;
const COMMAND_SIGNS = 12;
const VERB_KEYS = /^_?(action|act|do|op|cmd|command|method|task|mode)$/i;
/** Requests that pages make all the time, whatever their verb. */
const ROUTINE = /\b(cart|basket|analytics|events?|track(ing)?|collect|logs?|metrics?|telemetry|typing)\b/;

function riskOfLabel(label: string, isCommand: boolean, mayBeHeadline = true): Named | undefined {
  const named = riskNamed(label);
  if (!named || isCommand) return named?.kind;
  const words = spaced(label).split(' ');
  const isShort =
    words.length <= COMMAND_WORDS && (label.match(/\p{sc=Han}/gu)?.length ?? 0) <= COMMAND_SIGNS;
  // German and Japanese put the verb last.
  return (isShort || !mayBeHeadline) &&
    (named.after <= 1 || (words.length <= 3 && /[^\0-\x7f]|en$/.test(words.at(-1)!)))
    ? named.kind
    : undefined;
}

/** By the last parts of its path, or a verb in its query. What is searched for does not count. */
export function riskOfAddress(address: string): Named | undefined {
  const url = URL.parse(address, 'http://page/');
  if (!url) return undefined;
  if (url.protocol === 'javascript:') return riskMarked(url.pathname);
  const path = `${unescape(url.pathname)}/${url.hash.startsWith('#/') ? url.hash : ''}`;
  if (/\b(cart|basket|filters?|search|help|docs|wiki|blog|auth|login|sessions?)\b/i.test(path))
    return undefined;
  const parts = path
    .split('/')
    .filter((part) => /^[a-z][a-z_.-]*$/i.test(part))
    .slice(-2);
  const verbs = [...url.searchParams].map(([key, value]) => (VERB_KEYS.test(key) ? value : key));
  return [...parts.map((part) => part.replace(/\.\w+$/, '')), ...verbs]
    .filter((name) => spaced(name).split(' ').length <= 2 && !/^(trash|bin|cgi.bin)$/i.test(name))
    .map(riskMarked)
    .find(Boolean);
}

export function riskOfClick(purpose: Purpose): Risk | undefined {
  const { role, labels, marks, address, form, dialog, part } = purpose;
  if (PASSIVE.test(role)) return undefined;
  const isCommand = COMMANDS.test(role);
  const leadsAway = address !== undefined && !/^(#?$|javascript:)/i.test(address);
  const named =
    labels.map((label) => riskOfLabel(label, isCommand, leadsAway || role === 'option')).find(Boolean) ??
    (part && riskOfClick(part));
  if (named) return named;
  if (labels.some(isInnocent)) return undefined;

  const words = labels.map(spaced).filter((label) => /\p{L}{2}|\p{sc=Han}|\p{sc=Hangul}/u.test(label));
  const assents = words.some((label) => ASSENT.test(label));
  const saysLittle = assents || words.length === 0 || (isCommand && words.includes('trash'));
  const marked = [...(saysLittle ? [...marks, ...words] : marks.filter((mark) => mark === 'delete'))]
    .map(riskMarked)
    .find(Boolean);
  if (marked) return marked;
  // A dialog's question is in its first words; a cookie notice goes on to talk of much else.
  const asked = assents && dialog && riskNamed(/^.*[?？]/.exec(dialog)?.[0] ?? dialog.slice(0, 80));
  if (asked) return asked.kind;

  const addressed = address === undefined ? undefined : riskOfAddress(address);
  // A link to /pay or /send leads to the form that does it.
  if (addressed === 'delete' || (addressed && (form || saysLittle))) return addressed;
  const keeps = words.some((label) => KEEPING.test(label));
  if (form?.hasCard && !keeps) return 'pay';
  if (form?.hasMessage && !form.hasPassword && !keeps) return 'send';
  if (isCommand && labels.some((label) => DOUBTFUL.test(spaced(label)))) return 'unclear';
  const isBare =
    labels.every((label) => /^[×✕✖✗❌xX]\p{M}?$/u.test(label)) &&
    !marks.some((mark) => isInnocent(mark) || /cart/i.test(mark));
  return isBare && purpose.isBareRowIcon ? 'unclear' : undefined;
}

function riskOfOption(label: string, list: Purpose): Named | undefined {
  // Choosing in a drawn list may click a menu's item that is not in that list at all.
  const isFilter = list.options !== undefined && list.labels.some(isInnocent);
  return isFilter || SETTING.test(spaced(label)) ? undefined : riskOfLabel(label, false);
}

export function riskOfChoice(list: Purpose, label: string): Risk | undefined {
  const { options } = list;
  if (options) {
    const labelOf = (option: { label: string }): string => option.label;
    const option =
      labelled(options, label, labelOf) ??
      options.find(({ value }) => value === label) ??
      abbreviated(options, label, labelOf);
    return option && riskOfOption(option.label, list);
  }
  // A drawn list is opened by a click, and a label that is cut short could turn out to be any of its options.
  return (
    riskOfClick(list) ??
    riskOfOption(label, list) ??
    (/^.{0,12}(\.\.\.|…)$/.test(label.trim()) ? 'unclear' : undefined)
  );
}

function riskOfEnter(focus: Surroundings): Risk | undefined {
  const { onEnter, labels, role } = focus;
  if (!PASSIVE.test(role)) return riskOfClick(focus);
  if (onEnter?.form && riskOfClick(onEnter)) return riskOfClick(onEnter);
  if (role === 'searchbox' || labels.some((label) => EVERYDAY.test(spaced(label)))) return undefined;
  if (onEnter && !onEnter.form && riskOfClick({ ...onEnter, isBareRowIcon: false }))
    return riskOfClick(onEnter);
  return focus.isEditable && labels.some((label) => MESSAGE.test(spaced(label))) ? 'send' : undefined;
}

/** `chord` is the keys that are held, and last the one that is pressed. */
export function riskOfKeys(focus: Surroundings, chord: string[]): Risk | undefined {
  const key = chord.at(-1)!.replace(/^ $/, 'Space');
  const isCommand = chord.includes('ControlOrMeta') || chord.includes('Alt');
  const writes = focus.isEditable && !isCommand;
  if (key === 'Enter') {
    const isSending = isCommand && focus.role === 'textbox' && !focus.labels.some(isInnocent);
    return riskOfEnter(focus) ?? (isSending ? 'send' : undefined);
  }
  if (writes || /^(Tab|Escape|Shift)$/.test(key)) return undefined;
  if (/^(Delete|Backspace|#)$/.test(key) && !focus.isEditable) return 'delete';
  if (key === 'Space' && riskOfClick(focus)) return riskOfClick(focus);
  const declared = focus.shortcuts
    .filter(({ keys }) =>
      keys
        .toLowerCase()
        .split(/[\s+,]+/)
        .includes(key.toLowerCase()),
    )
    .map(({ purpose }) => riskOfClick(purpose));
  // A key changes a closed drop-down's choice at once.
  const chosen = isCommand ? [] : (focus.options ?? []).map(({ label }) => riskOfOption(label, focus));
  return [...declared, ...chosen].find(Boolean);
}

/** Of the page's own `confirm()` or `prompt()`. */
export function riskOfDialog(type: string, message: string): Risk | undefined {
  if (type !== 'confirm' && type !== 'prompt') return undefined;
  return riskNamed(message)?.kind ?? (type === 'prompt' || isInnocent(message) ? undefined : 'unclear');
}

export interface Request {
  method: string;
  url: string;
  postData?: string;
}

/** By a GraphQL mutation's name, or a field such as `action`. What a person wrote does not count. */
function riskOfBody(body = ''): Named | undefined {
  const json = [parseJson(body)].flat() as (Record<string, unknown> | null | undefined)[];
  const fields = /^\s*[[{]/.test(body)
    ? json.flatMap((each) => Object.entries(each ?? {}))
    : [...new URLSearchParams(body)];
  return fields
    .flatMap(([key, value]) => {
      if (typeof value !== 'string') return [];
      if (key === 'query') return /^\s*mutation\b[^{]*\{\s*(\w+)/.exec(value)?.[1] ?? [];
      // A to-do list has a field called task.
      return VERB_KEYS.test(key) && key !== 'task' && /^[\w.-]+$/.test(value) ? value : [];
    })
    .filter((verb) => !ROUTINE.test(spaced(verb)))
    .map(riskMarked)
    .find(Boolean);
}

export function riskOfRequest(
  { method, url: address, postData }: Request,
  { isOwnSite = true, isPage = false } = {},
): Risk | undefined {
  // Scripts fetch the pages behind links ahead of any click.
  if (/^(GET|HEAD|OPTIONS)$/.test(method))
    return isPage && isOwnSite && riskOfAddress(address) === 'delete' ? 'delete' : undefined;
  const kind = riskOfAddress(method === 'DELETE' ? `${new URL(address).pathname}/delete` : address);
  // Analytics "send" all the time, and tell of every "purchase".
  if (!isOwnSite) return kind === 'send' ? undefined : kind;
  return kind ?? (ROUTINE.test(spaced(new URL(address).pathname)) ? undefined : riskOfBody(postData));
}
