import CliTable from 'cli-table3';
import wrapAnsi from 'wrap-ansi';
import { NEEDS_MODEL } from '../format.js';
import { plain, plainLine } from '../../base/plain-text.js';
import type { Table } from '../tables/tables.js';

/** The width when output is not a terminal. Prose never goes wider, since longer lines are hard to read. */
const USUAL_WIDTH = 100;
const LEAST_WIDTH = 40;

const RIGHT_EDGE = { right: ' │', 'top-right': '─┐', 'right-mid': '─┤', 'bottom-right': '─┘' };

const terminalWidth = (): number =>
  Math.max(parseInt(process.env.COLUMNS ?? '') || process.stdout.columns || USUAL_WIDTH, LEAST_WIDTH);

const wrap = (text: string, width: number): string => wrapAnsi(text, width, { hard: true });

/** Wrapped to the width. Lines after the first are indented to clear `bullet`. */
export function paragraph(text: string, bullet = ''): string {
  const width = Math.min(terminalWidth(), USUAL_WIDTH) - bullet.length;
  return bullet + wrap(plainLine(text), width).replaceAll('\n', `\n${' '.repeat(bullet.length)}`);
}

function draw({ head, rows, routesNeedModel = [] }: Table, indexes: number[]): string {
  const width = Math.floor(terminalWidth() / 3);
  // A name that takes two lines must not look like two rows.
  const name = (text: string): string => wrap(plainLine(text), width).replaceAll('\n', '\n  ');
  const table = new CliTable({
    head: indexes.map((index) => wrap(plain(head[index] ?? '').replaceAll('\t', ' '), width)),
    colAligns: indexes.map((index) => (index === 0 ? 'left' : 'right')),
    // Columns are parted by a space, not by nothing: the library adds one character for each column that a cell spans.
    chars: { middle: ' ', 'top-mid': '─', 'mid-mid': '─', 'bottom-mid': '─', ...RIGHT_EDGE },
    style: { head: [], border: [], compact: true, 'padding-right': 0 },
  });
  for (const [first = '', ...rest] of rows)
    table.push(
      indexes.map((index) => (index === 0 ? name(first) : wrap(plainLine(rest[index - 1] ?? ''), width))),
    );
  for (const route of routesNeedModel)
    table.push([name(route), { content: NEEDS_MODEL, colSpan: indexes.length - 1 }]);
  return table.toString();
}

/** A table too wide for the terminal is cut into even parts, each with the first column. Empty if it has no rows. */
export function terminalTable(table: Table): string {
  if (table.rows.length === 0) return '';
  const others = table.head.map((_, index) => index).slice(1);
  for (let partCount = 1; ; partCount++) {
    const startOf = (part: number): number => Math.ceil((part * others.length) / partCount);
    const parts = Array.from({ length: partCount }, (_, part) =>
      draw(table, [0, ...others.slice(startOf(part), startOf(part + 1))]),
    );
    const fit = parts.every((drawn) => drawn.indexOf('\n') <= terminalWidth());
    if (fit || partCount >= others.length) return [paragraph(table.title), ...parts].join('\n');
  }
}

/** Joins the blocks that have anything in them, a blank line apart. */
export function blocks(...each: (string | string[])[]): string {
  return each
    .map((block) => [block].flat().join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
