import type { Reader } from './reader.js';
import type { Thing } from './solution.js';
import { after, bestFits, mentions, says } from './words.js';

interface Line {
  /** A control's name, or the line itself. */
  text: string;
  /** Lines between two blank ones share a group: a row or a card. */
  group: number;
  control?: { id: string; role: string; value?: string; disabled: boolean; kind: string };
}

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const CONTROL = new RegExp(String.raw`^\[(\d+)\] (\S+) (${QUOTED})(.*)$`);
const VALUE = new RegExp(`value=(${QUOTED})`);
const FIELDS = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton', 'listbox']);

function parseLines(pageText: string): Line[] {
  return pageText.split('\n\n').flatMap((block, group) =>
    block.split('\n').map((line): Line => {
      const [, id, role = '', name = '""', state = ''] = CONTROL.exec(line) ?? [];
      if (id === undefined) return { text: line.replace(/^#+ /, ''), group };
      const value = VALUE.exec(state)?.[1];
      const flags = state.replace(new RegExp(QUOTED, 'g'), '').split(' ');
      const kind = flags.includes('multiline') ? 'textarea' : role;
      const disabled = flags.includes('disabled');
      const control = { id, role, kind, value: value && (JSON.parse(value) as string), disabled };
      return { text: JSON.parse(name) as string, group, control };
    }),
  );
}

const cellsOf = (text: string): string[] => text.split('|').map((cell) => cell.trim());

/** Of several controls in one group, the first after the anchor belongs to it; failing that, the last before. */
function beside(lines: Line[], anchor: Line, candidates: Line[]): Line | undefined {
  const grouped = candidates.filter(({ group }) => group === anchor.group);
  return grouped.find((line) => lines.indexOf(line) >= lines.indexOf(anchor)) ?? grouped.at(-1);
}

/** The controls with these words for a name or, failing them, the nameless ones that the words stand beside. */
function called(lines: Line[], controls: Line[], words: string): Line[] {
  const named = bestFits(controls, words, (line) => line.text);
  if (named.length > 0) return named;
  const nameless = controls.filter(({ text, control }) => text === '' && FIELDS.has(control!.role));
  const labels = bestFits(
    lines.filter(({ control }) => !control),
    words,
    (line) => line.text,
  );
  return labels.flatMap((label) => beside(lines, label, nameless) ?? []);
}

function locate(
  lines: Line[],
  { text, exact, near, role, icon, colour }: Thing,
  kind: 'field' | 'any',
): Line[] {
  if ((text === undefined && (icon ?? colour)) || typeof near === 'object') return [];
  const usable = lines.filter(
    ({ control }) =>
      control &&
      !control.disabled &&
      (kind === 'any' || FIELDS.has(control.role)) &&
      (role === undefined || control.kind === role),
  );
  const fitting = text === undefined ? usable : called(lines, usable, text);
  const named = fitting.filter((line) => !exact || line.text === text);
  if (near === undefined) return named;
  const anchors = lines.filter((line) => mentions(line.text, near));
  return anchors.flatMap((anchor) => beside(lines, anchor, named) ?? []);
}

function valueAfter(lines: Line[], label: string): string | undefined {
  const labelled = (line: Line): boolean => line.text.split(/[|:：]/).some((part) => says(part, label));
  const found = lines.filter((line) => mentions(line.text, label));
  const line = found.find(labelled) ?? found[0];
  if (!line) return undefined;
  if (line.control) return line.control.value;
  const next = lines[lines.indexOf(line) + 1];
  const below = labelled(line) && next ? (next.control ? next.control.value : next.text) : undefined;
  return after(line.text, label) || below;
}

function cell(lines: Line[], row: string, column: string): string | undefined {
  const indexIn = (line: Line, words: string): number =>
    cellsOf(line.text).findIndex((text) => says(text, words));
  const heading = lines.find((line) => indexIn(line, column) >= 0);
  const found = lines.find((line) => line.text.includes('|') && indexIn(line, row) >= 0);
  return heading && found && cellsOf(found.text)[indexIn(heading, column)];
}

/** Reads a page's text. Icons, colours and charts are not in it, so it finds none. */
export function textReader(pageText: string): Reader {
  const lines = parseLines(pageText);
  return {
    locate: (thing, kind) =>
      Promise.resolve(locate(lines, thing, kind).flatMap(({ control }) => control?.id ?? [])),
    read(reading) {
      if ('after' in reading) return Promise.resolve(valueAfter(lines, reading.after));
      const isCell = 'row' in reading && typeof reading.row === 'string';
      return Promise.resolve(isCell ? cell(lines, reading.row as string, reading.column) : undefined);
    },
    sees: (words) => Promise.resolve(lines.some(({ text }) => mentions(text, words))),
  };
}
