import type { Line, Reader } from './reader.js';
import type { Thing } from '../solution.js';
import { after, bestFits, mentions, says } from '../words.js';

const FIELDS = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton', 'listbox']);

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

/** A column or list is often no control itself, so what is dropped on the first control under its heading lands in it. */
function within(lines: Line[], heading: string): Line[] {
  const headings = bestFits(lines, heading, (line) => line.text);
  return headings.flatMap((line) => lines.slice(lines.indexOf(line)).find(({ control }) => control) ?? []);
}

function locate(
  lines: Line[],
  { text, exact, near, role, icon, colour }: Thing,
  kind: 'field' | 'any' | 'place',
): Line[] {
  if ((text === undefined && (icon ?? colour)) || typeof near === 'object') return [];
  const usable = lines.filter(
    ({ control }) =>
      control &&
      !control.disabled &&
      (kind !== 'field' || FIELDS.has(control.role)) &&
      (role === undefined || control.kind === role),
  );
  const fitting = text === undefined ? usable : called(lines, usable, text);
  const named = fitting.filter((line) => !exact || line.text === text);
  if (kind === 'place' && named.length === 0 && text !== undefined) return within(lines, text);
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
export function textReader(lines: Line[]): Reader {
  return {
    locate: (thing, kind) =>
      Promise.resolve(locate(lines, thing, kind).flatMap(({ control }) => control?.id ?? [])),
    read(reading) {
      if ('after' in reading) return Promise.resolve(valueAfter(lines, reading.after));
      const isCell = 'row' in reading && typeof reading.row === 'string';
      return Promise.resolve(isCell ? cell(lines, reading.row as string, reading.column) : undefined);
    },
    slide(thing, text) {
      const sliders = lines.filter(({ control }) => !control || control.role === 'slider');
      const id = locate(sliders, thing, 'any')[0]?.control?.id;
      return Promise.resolve(id === undefined ? undefined : { verb: 'type', targets: [id], text });
    },
    sees: (words) => Promise.resolve(lines.some(({ text }) => mentions(text, words))),
  };
}
