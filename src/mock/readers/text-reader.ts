// Finds a solution's elements and values in a page that was given as text. For `{ icon: 'star', near: 'Vera' }`,
// this gives 5:
//
//   Vera Castro | Team photos |
//   [4] button "" icon="archive"
//   [5] button "" icon="star"
//
// Text carries no colours or charts, so a query for one finds nothing.
import type { ElementQuery, ListQuery, ValueQuery } from '../solution.js';
import { bestFits, includesWords, equalsWords, textAfter } from '../words.js';
import type { PageLine } from './page-formats.js';
import type { Purpose, Reader } from './reader.js';

const FIELD_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton', 'listbox']);

const textOf = ({ text }: PageLine): string => text;
const cellsOf = ({ text }: PageLine): string[] => text.split('|').map((cell) => cell.trim());
const indexIn = (line: PageLine, words: string): number =>
  cellsOf(line).findIndex((text) => equalsWords(text, words));

/** The candidate that belongs to a line: in its block, the first after it or else the last before it. */
function belongingTo(lines: PageLine[], anchor: PageLine, candidates: PageLine[]): PageLine | undefined {
  const inBlock = candidates.filter(({ block }) => block === anchor.block);
  return inBlock.find((line) => lines.indexOf(line) >= lines.indexOf(anchor)) ?? inBlock.at(-1);
}

/** The controls with these words for a name, or else a tooltip or placeholder, or else a label beside them. */
function named(lines: PageLine[], controls: PageLine[], words: string): PageLine[] {
  const byName = bestFits(controls, words, textOf);
  if (byName.length > 0) return byName;
  const byHint = bestFits(controls, words, ({ control }) => control?.title ?? control?.placeholder ?? '');
  if (byHint.length > 0) return byHint;
  const nameless = controls.filter(({ text, control }) => text === '' && FIELD_ROLES.has(control!.role));
  const labels = bestFits(
    lines.filter(({ control }) => !control),
    words,
    textOf,
  );
  return labels.flatMap((label) => belongingTo(lines, label, nameless) ?? []);
}

/** The controls whose icon, name or tooltip is the icon's name. Lucide's `trash-2` is any "trash". */
function withIcon(controls: PageLine[], icon: string): PageLine[] {
  const toWords = (name = ''): string => name.replace(/-\d+$/, '').replace(/[-_]/g, ' ');
  const words = toWords(icon);
  const labelsOf = ({ text, control }: PageLine): string[] => [
    toWords(control?.icon),
    text,
    control?.title ?? '',
  ];
  const exact = controls.filter((line) => labelsOf(line).some((label) => equalsWords(label, words)));
  // "Star message" is surely the star only if no control that the text says nothing about could be.
  if (exact.length > 0 || controls.some((line) => labelsOf(line).join('') === '')) return exact;
  return controls.filter(
    (line) => line.control?.role !== 'link' && labelsOf(line).some((label) => includesWords(label, words)),
  );
}

/** A column or list is often no control itself, but what is dropped on the first control under its heading lands in it. */
function firstUnder(lines: PageLine[], heading: string): PageLine[] {
  return bestFits(lines, heading, textOf).flatMap(
    (line) => lines.slice(lines.indexOf(line)).find(({ control }) => control) ?? [],
  );
}

function locate(lines: PageLine[], element: ElementQuery, purpose: Purpose): PageLine[] {
  const { text, exact, near, role, icon, colour } = element;
  if (typeof near === 'object' || (colour && text === undefined && icon === undefined)) return [];
  const anchors = near === undefined ? undefined : lines.filter((line) => includesWords(line.text, near));
  const usable = lines.filter(
    ({ control, block }) =>
      control &&
      !control.disabled &&
      (purpose !== 'field' || FIELD_ROLES.has(control.role)) &&
      (role === undefined || (control.multiline ? 'textarea' : control.role) === role) &&
      (anchors?.some((anchor) => anchor.block === block) ?? true),
  );
  const atAnchors = (fits: PageLine[]): PageLine[] =>
    anchors ? [...new Set(anchors.flatMap((anchor) => belongingTo(lines, anchor, fits) ?? []))] : fits;
  if (text === undefined && icon === undefined) return atAnchors(usable);

  const byText =
    text === undefined ? [] : named(lines, usable, text).filter((line) => !exact || line.text === text);
  if (byText.length > 0) return atAnchors(byText);
  if (icon === undefined) return purpose === 'drop' ? firstUnder(lines, text!) : [];
  // As in an image, identical icons leave nothing to choose by.
  const byIcon = withIcon(usable, icon);
  return byIcon.length === 1 || element.nth || purpose === 'every' ? byIcon : [];
}

function valueAfter(lines: PageLine[], label: string): string | undefined {
  const isLabel = ({ text }: PageLine): boolean =>
    text.split(/[|:：]/).some((part) => equalsWords(part, label));
  const mentioning = lines.filter(({ text }) => includesWords(text, label));
  const line = mentioning.find(isLabel) ?? mentioning[0];
  if (!line) return undefined;
  if (line.control) return line.control.value;
  const next = lines[lines.indexOf(line) + 1];
  // A link's words are a value, as plain words are. Any other control's name is not.
  const below = next?.control && next.control.role !== 'link' ? next.control.value : next?.text;
  return textAfter(line.text, label) || (isLabel(line) ? below : undefined);
}

/** The place of a column in its table. Headings that all sort the table are a block of controls, one a line. */
function columnIndex(lines: PageLine[], column: string): number | undefined {
  const row = lines.find((line) => line.text.includes('|') && indexIn(line, column) >= 0);
  if (row) return indexIn(row, column);
  const heading = lines.findLast(({ text }) => equalsWords(text, column));
  return heading && lines.filter(({ block }) => block === heading.block).indexOf(heading);
}

/** The cells under a heading, of the rows that have a cell with some words. */
function cellsUnder(lines: PageLine[], column: string, row: string, except?: string): string[] {
  const index = columnIndex(lines, column);
  if (index === undefined) return [];
  const isExcepted = ({ block }: PageLine): boolean =>
    except !== undefined && lines.some((line) => line.block === block && includesWords(line.text, except));
  return lines
    .filter((line) => line.text.includes('|') && indexIn(line, row) >= 0 && !isExcepted(line))
    .flatMap((line) => cellsOf(line)[index] ?? []);
}

function read(lines: PageLine[], query: ValueQuery): string | undefined {
  if ('after' in query) return valueAfter(lines, query.after);
  return 'row' in query && typeof query.row === 'string'
    ? cellsUnder(lines, query.column, query.row)[0]
    : undefined;
}

function list(lines: PageLine[], { rows, except, column }: ListQuery): string[] | undefined {
  return typeof rows === 'object' || typeof except === 'object'
    ? undefined
    : cellsUnder(lines, column, rows, except);
}

export function textReader(lines: PageLine[]): Reader {
  return {
    locate: (element, purpose) =>
      Promise.resolve(locate(lines, element, purpose).flatMap(({ control }) => control?.id ?? [])),
    twins: () => Promise.resolve([]),
    read(query) {
      const text = read(lines, query);
      return Promise.resolve(text === undefined ? undefined : { text });
    },
    list: (query) => Promise.resolve(list(lines, query)),
    slide(slider, text) {
      const sliders = lines.filter(({ control }) => !control || control.role === 'slider');
      const id = locate(sliders, slider, 'any')[0]?.control?.id;
      return Promise.resolve(id === undefined ? undefined : { verb: 'type', targets: [id], text });
    },
    sees: (words) => Promise.resolve(lines.some(({ text }) => includesWords(text, words))),
  };
}
