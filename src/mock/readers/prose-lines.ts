import type { Line, PageFormat } from './reader.js';

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const CONTROL = new RegExp(String.raw`^An? ([a-z -]+?)(?: (${QUOTED}))?(, .*,)? is at \x60([^\x60]+)\x60\.$`);
const WORDS = new RegExp(QUOTED, 'g');
const VALUE = new RegExp(`^, holding (${QUOTED})`);

const ROLES: Record<string, string> = {
  'text field': 'textbox',
  'search field': 'searchbox',
  'number field': 'spinbutton',
  'drop-down': 'combobox',
  'list box': 'listbox',
  'radio button': 'radio',
  'clickable area': 'clickable',
  'scrolling pane': 'pane',
};

const unquote = (quoted = '""'): string => JSON.parse(quoted) as string;

function readSentence(sentence: string, group: number): Line {
  const [, noun = '', name, state = '', id] = CONTROL.exec(sentence) ?? [];
  if (id === undefined) return { text: unquote(sentence.match(WORDS)?.[0]), group };
  const role = ROLES[noun] ?? noun;
  const clauses = state.replace(WORDS, '').split(/, ?/);
  const has = (clause: string): boolean => clauses.includes(clause);
  const value = VALUE.exec(state)?.[1];
  const scrolls = clauses.some((clause) => clause.startsWith('with more '));
  const control = {
    id,
    role,
    kind: has('multiline') ? 'textarea' : role,
    value: value && unquote(value),
    disabled: has('disabled'),
    more: scrolls ? { above: has('with more above'), below: has('with more below') } : undefined,
  };
  return { text: unquote(name), group, control };
}

export const proseLines: PageFormat = {
  opening: 'Page description:',
  lines: (page) =>
    page
      .split('\n\n')
      .flatMap((paragraph, group) => paragraph.split('\n').map((each) => readSentence(each, group))),
};
