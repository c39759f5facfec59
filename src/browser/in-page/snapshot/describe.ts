import type { Box } from '../../../base/geometry.js';
import { type FrameControl, LIMITS } from '../../snapshot/frame-types.js';
import { FIELD_ROLES } from '../../snapshot/content.js';
import { attribute, styleOf, unclobbered } from '../flat-tree.js';
import {
  captionOf,
  iconOf,
  pictureLabelOf,
  shorten,
  accessibleText,
  normaliseSpace,
  tooltipOf,
} from './names.js';
import type { ControlCandidate } from './parts.js';
import { register } from '../registry.js';
import { PICTURE_ROLES } from './roles.js';
import { DRAG_CURSOR } from './clickables.js';
import { generatedText, switchStateOf } from './drawings.js';
import { editorBoxOf, editorText } from '../input/editors.js';
import { makePickable } from '../input/select-picker.js';
import { markOf, setValue, type State, stateOf } from './states.js';

const INITIALS = /^\p{Lu}{1,2}$/u;
const WORDY = /[\p{L}\p{N}]/u;
/** One or two letters, such as B or Aa, are usually an icon, except in scripts such as Chinese. */
const WORD = /\p{L}{3}|\p{Lo}/u;

/** Takes from the front of `texts` as many as fit in a name; the rest stay on the page as lines. */
function takeName(texts: string[], all: boolean): string {
  const joined = texts.join(' ');
  if (all && joined.length <= LIMITS.name) return texts.splice(0).join(' ');
  // A row often opens with an avatar, whose initials do not say what the row is.
  const [first = '', second] = texts;
  if (INITIALS.test(first) && second && first.length + second.length < LIMITS.name)
    return texts.splice(0, 2).join(' ');
  return texts[0] && texts[0].length > LIMITS.name ? shorten(texts[0], 60) : (texts.shift() ?? '');
}

function nameFromContents(
  { element, rendered, role }: ControlCandidate,
  given: string,
  texts: string[],
  all: boolean,
): string {
  const shown = texts.join(' ');
  if (given) {
    if (!WORDY.test(shown) || given.toLowerCase().includes(shown.toLowerCase())) texts.length = 0;
    return given;
  }
  const name = captionOf(element) || takeName(texts, all);
  if (WORDY.test(name)) return name;
  // The visible name is empty or only a symbol, so prefer screen-reader text or a tooltip.
  // The words of the controls on a surface, such as a map's markers, are not its name.
  const spoken = all || role !== 'clickable' ? accessibleText(rendered) : '';
  // A tick that CSS draws on a checkbox would read as its state.
  const generated = role === 'checkbox' || role === 'radio' ? '' : generatedText(rendered);
  return (WORDY.test(spoken) ? spoken : tooltipOf(rendered)) || name || (generated ?? '');
}

/** What else tells apart a control with no word in its name: a bare icon, a count on a badge, a day of a month. */
function cluesTo(rendered: Element, name: string): Pick<State, 'title' | 'icon' | 'href'> {
  const title = tooltipOf(rendered);
  const icon = iconOf(rendered);
  const leadsAway = rendered instanceof HTMLAnchorElement && rendered.pathname !== location.pathname;
  return {
    ...(title && title !== name && { title: shorten(title, 60) }),
    ...(icon && { icon }),
    ...(!name && !icon && leadsAway && rendered.pathname && { href: shorten(rendered.pathname, 60) }),
  };
}

function isEditor(element: Element): boolean {
  return (element as HTMLElement).isContentEditable || editorBoxOf(element) !== undefined;
}

/** A field's placeholder. A custom field draws it as text, which is then taken out of `texts` so that it is no value. */
function placeholderOf({ element, rendered }: ControlCandidate, texts: string[]): string {
  const drawn =
    texts.length === 1 && unclobbered(rendered).querySelector('[class*=placeholder i]')?.textContent;
  if (drawn && normaliseSpace(drawn) === texts[0]) return texts.pop()!;
  return normaliseSpace(attribute(element, 'placeholder') ?? attribute(element, 'aria-placeholder') ?? '');
}

/**
 * Names a control and reads its state. `texts` are the lines drawn inside it: those that become its name or value
 * are taken out, from the front. With `all`, there is nothing else inside it.
 */
export function describe(
  candidate: ControlCandidate,
  box: Box,
  given: string,
  texts: string[],
  all: boolean,
): FrameControl {
  const { element, rendered, box: whole, more } = candidate;
  let { role } = candidate;
  const state = stateOf(element, role);
  let name: string;
  if (role === 'pane' || role === 'track' || PICTURE_ROLES.has(role)) name = given || pictureLabelOf(element);
  else if (FIELD_ROLES.has(role)) {
    const placeholder = placeholderOf(candidate, texts);
    name = given || placeholder || tooltipOf(element);
    if (element instanceof HTMLSelectElement) makePickable(element);
    else if (isEditor(element) && state.filled === undefined) {
      const { text, partial } = editorText(element);
      setValue(state, /\S/.test(text) ? text : '');
      if (partial) state.valueIsPartial = true;
      texts.length = 0;
    } else if (!state.value && state.filled === undefined && texts.length > 0)
      setValue(state, texts.splice(0).join(role === 'textbox' ? '\n' : ' '));
    const isEmpty = !state.value && !state.filled;
    if (isEmpty && placeholder && placeholder !== name) state.placeholder = shorten(placeholder, LIMITS.name);
  } else {
    name = nameFromContents(candidate, given, texts, all);
    const isOn = !name && state.checked === undefined ? switchStateOf(rendered, whole) : undefined;
    if (isOn !== undefined) [role, state.checked] = ['switch', isOn];
    else if (!WORD.test(name)) Object.assign(state, cluesTo(rendered, name));
    const hasState = state.checked !== undefined || state.selected || state.pressed || state.current;
    const mark = !hasState && markOf(candidate);
    if (mark && !(mark === 'disabled' && state.disabled)) state.marked = mark;
    if (
      role !== 'link' &&
      role !== 'track' &&
      (DRAG_CURSOR.test(styleOf(rendered).cursor) || attribute(rendered, 'draggable') === 'true')
    )
      state.draggable = true;
  }
  const seen = {
    x: (box.x - whole.x) / whole.width,
    y: (box.y - whole.y) / whole.height,
    width: box.width / whole.width,
    height: box.height / whole.height,
  };
  const key = register(element, rendered, seen);
  return { key, role, name: shorten(name, LIMITS.name), box, ...state, more };
}
