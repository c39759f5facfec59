import type { Reader } from './reader.js';
import type { Thing } from './solution.js';
import { after, bestFits, mentions, says } from './words.js';

interface Line {
  /** A control's name, or the line itself. */
  text: string;
  /** Lines between two blank ones share a group: a row or a card. */
  group: number;
  control?: { id: string; role: string; value?: string; disabled: boolean };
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
      const disabled = /\bdisabled\b/.test(state.replace(new RegExp(QUOTED, 'g'), ''));
      const control = { id, role, value: value && (JSON.parse(value) as string), disabled };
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

function locate(lines: Line[], { text, near }: Thing, kind: 'field' | 'any'): Line[] {
  if (text === undefined || typeof near === 'object') return [];
  const usable = lines.filter(
    ({ control }) => control && !control.disabled && (kind === 'any' || FIELDS.has(control.role)),
  );
  const named = bestFits(usable, text, (line) => line.text);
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
