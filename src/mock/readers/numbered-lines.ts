import type { Line, PageFormat } from './reader.js';

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const CONTROL = new RegExp(String.raw`^\[(\w+)\] (\S+) (${QUOTED})(.*)$`);
const VALUE = new RegExp(`value=(${QUOTED})`);

/** `[id] role "name"` and its state, or else words of the page. */
function readLine(line: string, group: number): Line {
  const [, id, role = '', name = '""', state = ''] = CONTROL.exec(line) ?? [];
  if (id === undefined) return { text: line.replace(/^#+ /, ''), group };
  const value = VALUE.exec(state)?.[1];
  const flags = `${state.replace(new RegExp(QUOTED, 'g'), '')} `;
  const has = (words: string): boolean => flags.includes(` ${words} `);
  const control = {
    id,
    role,
    kind: has('multiline') ? 'textarea' : role,
    value: value && (JSON.parse(value) as string),
    disabled: has('disabled'),
    more: has('more') ? { above: has('more above'), below: has('more below') } : undefined,
  };
  return { text: JSON.parse(name) as string, group, control };
}

export const numberedLines: PageFormat = {
  opening: 'Page text:',
  lines: (page) =>
    page.split('\n\n').flatMap((block, group) => block.split('\n').map((line) => readLine(line, group))),
};

/** Boxes and contexts follow a control's state, and covered controls come before the opening. */
export const anchorLines: PageFormat = { ...numberedLines, opening: 'Page, with ids:' };
