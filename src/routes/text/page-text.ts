import { isControl, textOf } from '../../browser/snapshot/content.js';
import type { Control, Item, Overflow, Snapshot } from '../../browser/snapshot-types.js';

const SIDES: (keyof Overflow)[] = ['above', 'below', 'left', 'right'];
/** Whatever a reader could take for a line break. */
const BREAKS = /[\n\r\v\f\u0085\u2028\u2029]/g;
/** A bracket at the start of a line, even behind empty cells or characters that do not show. */
const OPENS_LIKE_A_CONTROL = /^[\s|\p{C}\p{M}\p{Default_Ignorable_Code_Point}]*[[［]/u;

const isWord = (word: unknown): word is string => typeof word === 'string' && word !== '';

function checkedWord(checked: boolean | 'mixed'): string {
  if (checked === 'mixed') return checked;
  return checked ? 'checked' : 'unchecked';
}

export function withoutLineBreaks(text: string): string {
  return text.replace(BREAKS, ' ');
}

/** Writes a state that has a value. The value is already quoted, if it is the page's text. */
export type StateWriter = (name: string, value: string) => string;

export const writeState: StateWriter = (name, value) =>
  name === 'more' ? `more ${value}` : `${name}=${value}`;

/** The states that have no place of their own on a control's line, as they are written: `required`, `icon="trash"`. */
export function hintsOf(control: Control, write = writeState): string[] {
  const { inputType, range, unlistedOptions, placeholder, title, icon, href, error, marked } = control;
  return [
    control.valueIsPartial && 'value incomplete',
    control.pressed && 'pressed',
    control.current && 'current',
    inputType && write('type', inputType),
    control.multiline && 'multiline',
    range && write('range', `${range.min}..${range.max}`),
    control.readonly && 'readonly',
    unlistedOptions && `${unlistedOptions} options not listed`,
    control.multiple && 'multiple',
    control.focused && 'focused',
    control.required && 'required',
    control.invalid && 'invalid',
    control.sorted && `sorted ${control.sorted}`,
    control.level && write('level', String(control.level)),
    control.draggable && 'draggable',
    control.revealsOnHover && 'reveals on hover',
    ...Object.entries({ error, marked, placeholder, title, icon, href }).map(
      ([name, text]) => text && write(name, JSON.stringify(text)),
    ),
  ].filter(isWord);
}

export function stateWords(control: Control, write = writeState, hints = hintsOf(control, write)): string[] {
  const { value, checked, expanded, options, more } = control;
  const words = [
    value && write('value', JSON.stringify(value)),
    control.filled && 'filled',
    checked !== undefined && checkedWord(checked),
    control.selected && 'selected',
    expanded !== undefined && (expanded ? 'expanded' : 'collapsed'),
    control.disabled && 'disabled',
    ...hints,
    options && write('options', JSON.stringify(options)),
    ...SIDES.map((side) => more?.[side] && write('more', side)),
  ];
  return words.filter(isWord);
}

/** Without what follows every action or scroll: the focus, a hover, a pane's position, and an empty field's placeholder. */
export function settledStateWords(control: Control, write = writeState): string[] {
  return stateWords(
    { ...control, focused: undefined, more: undefined, placeholder: undefined, revealsOnHover: undefined },
    write,
  );
}

export function renderControl(control: Control, hints?: string[]): string {
  return [
    `[${control.id}] ${control.role} ${JSON.stringify(control.name)}`,
    ...stateWords(control, writeState, hints),
  ].join(' ');
}

/** Text as it is written, controls as they are, and `''` between blocks. Only a heading starts with `# `. */
export function linesOf({ blocks }: Pick<Snapshot, 'blocks'>): (string | Control)[] {
  const lineOf = (item: Item): string | Control => {
    if (item.kind === 'heading') return `# ${item.text}`;
    if (item.kind === 'text') return item.text.replace(/^# /, '\\# ');
    return isControl(item) ? item : textOf(item);
  };
  return blocks.flatMap(({ items }, index) => [...(index > 0 ? [''] : []), ...items.map(lineOf)]);
}

/** What goes before a control: a line break or, in a row that is all controls, a bar for each column that it moves on. */
function leadOf({ column }: Control, before: string | Control | undefined): string {
  const from = typeof before === 'object' ? before.column : undefined;
  if (column === undefined) return '\n';
  if (from === undefined || from > column) return `\n${' | '.repeat(column)}`;
  return ' | '.repeat(column - from) || ' ';
}

/** Only a control's line starts with a bracket: page text that would is escaped. */
export function renderLines<C extends Control>(lines: (string | C)[], write: (control: C) => string): string {
  const escaped = (text: string): string =>
    OPENS_LIKE_A_CONTROL.test(text) ? text.replace(/^[ \t]*/, '$&\\') : text;
  const written = lines.map((line, index) =>
    typeof line === 'string'
      ? `\n${withoutLineBreaks(escaped(line))}`
      : leadOf(line, lines[index - 1]) + withoutLineBreaks(write(line)),
  );
  return written.join('').slice(1);
}

/** The page as a model reads it. */
export function renderPageText(
  snapshot: Pick<Snapshot, 'blocks'>,
  write: (control: Control) => string = renderControl,
): string {
  return renderLines(linesOf(snapshot), write);
}
