// A page in sentences. All that a page says is in quotes, and only a control's sentence starts with "A" or "An".
import { isControl, textOf } from '../../browser/snapshot/content.js';
import type { Control, Item, Snapshot } from '../../browser/snapshot-types.js';
import { withoutLineBreaks, stateWords } from './page-text.js';

const NOUNS: Record<string, string> = {
  textbox: 'text field',
  searchbox: 'search field',
  spinbutton: 'number field',
  combobox: 'drop-down',
  listbox: 'list box',
  radio: 'radio button',
  clickable: 'clickable area',
  hoverable: 'hoverable area',
  pane: 'scrolling pane',
};

/** How a state's label reads in a sentence. */
const PHRASES: Record<string, string> = {
  value: 'holding',
  options: 'offering',
  placeholder: 'prompting',
  type: 'of type',
  range: 'ranging over',
  icon: 'with the icon',
  title: 'titled',
  href: 'leading to',
  more: 'with more',
  level: 'at level',
  error: 'refused with',
  marked: 'marked',
};

function describeControl(control: Control): string {
  const noun = NOUNS[control.role] ?? control.role;
  const clauses = stateWords(control, (name, value) => `${PHRASES[name]} ${value}`);
  const subject = [/^[aeiou]/.test(noun) ? 'An' : 'A', noun, control.name && JSON.stringify(control.name)];
  const state = clauses.length > 0 ? `, ${clauses.join(', ')},` : '';
  return `${subject.filter(Boolean).join(' ')}${state} is at \`${control.selector}\`.`;
}

/** A paragraph for each row, card or other group. */
export function renderProse({ blocks }: Snapshot): string {
  const sentenceOf = (item: Item, index: number, items: Item[]): string => {
    if (isControl(item)) return describeControl(item);
    const quoted = JSON.stringify(textOf(item));
    if (item.kind === 'heading') return `The heading is ${quoted}.`;
    const before = items[index - 1]?.kind;
    return before === 'text' || before === 'cells' ? quoted : `It says ${quoted}`;
  };
  const paragraphs = blocks.map(({ items }) => items.map(sentenceOf).map(withoutLineBreaks).join('\n'));
  return paragraphs.join('\n\n') || 'The page shows nothing.';
}
