import type { Control, Overflow, Snapshot } from '../../browser/snapshot-types.js';

const SIDES: (keyof Overflow)[] = ['above', 'below', 'left', 'right'];
/** Whatever a reader could take for a line break. */
const BREAKS = /[\n\r\v\f\u0085\u2028\u2029]/g;
/** A bracket at the start of a line, even behind characters that do not show. */
const OPENS_LIKE_A_CONTROL = /^[\s\p{C}\p{M}\p{Default_Ignorable_Code_Point}]*[[［]/u;

function checkedWord(checked: boolean | 'mixed'): string {
  if (checked === 'mixed') return checked;
  return checked ? 'checked' : 'unchecked';
}

export function oneLine(text: string): string {
  return text.replace(BREAKS, ' ');
}

export function stateWords(control: Control): string[] {
  const { value, checked, expanded, options, more } = control;
  const words = [
    value && `value=${JSON.stringify(value)}`,
    control.filled && 'filled',
    checked !== undefined && checkedWord(checked),
    control.selected && 'selected',
    expanded !== undefined && (expanded ? 'expanded' : 'collapsed'),
    control.disabled && 'disabled',
    ...(control.hints ?? []),
    options && `options=${JSON.stringify(options)}`,
    ...SIDES.map((side) => more?.[side] && `more ${side}`),
  ];
  return words.flatMap((word) => word || []);
}

function renderControl(control: Control): string {
  return [`[${control.id}] ${control.role} ${JSON.stringify(control.name)}`, ...stateWords(control)].join(
    ' ',
  );
}

/** The page as a model reads it. Only a control's line starts with a bracket: page text that would is escaped. */
export function renderPageText({ lines }: Pick<Snapshot, 'lines'>, write = renderControl): string {
  return lines
    .map((line) => {
      if (typeof line !== 'string') return write(line);
      return OPENS_LIKE_A_CONTROL.test(line) ? `\\${line}` : line;
    })
    .map(oneLine)
    .join('\n');
}
