import CliTable from 'cli-table3';
import wrapAnsi from 'wrap-ansi';
import { plain, plainLine } from './plain.js';
import type { Table } from './tables.js';

const WIDTH = 100;
const CELL_WIDTH = 28;

const wrap = (text: string, width: number): string => wrapAnsi(text, width, { hard: true });

/** Wrapped to the width. Lines after the first are indented to clear `bullet`. */
export function paragraph(text: string, bullet = ''): string {
  return (
    bullet + wrap(plainLine(text), WIDTH - bullet.length).replaceAll('\n', `\n${' '.repeat(bullet.length)}`)
  );
}

function draw({ head, rows }: Table, indexes: number[]): string {
  const table = new CliTable({
    head: indexes.map((index) => wrap(plain(head[index] ?? '').replaceAll('\t', ' '), CELL_WIDTH)),
    colAligns: indexes.map((index) => (index === 0 ? 'left' : 'right')),
    chars: { middle: '', 'top-mid': '', 'mid-mid': '', 'bottom-mid': '' },
    style: { head: [], border: [], compact: true },
  });
  for (const row of rows) table.push(indexes.map((index) => wrap(plainLine(row[index] ?? ''), CELL_WIDTH)));
  return table.toString();
}

/** A table too wide for the terminal goes on in another, under the same first column. */
export function terminalTable(table: Table): string {
  const fits = (indexes: number[]): boolean => draw(table, indexes).indexOf('\n') <= WIDTH;
  const parts = [[0]];
  for (let index = 1; index < table.head.length; index++) {
    const last = parts.at(-1)!;
    if (fits([...last, index])) last.push(index);
    else parts.push([0, index]);
  }
  return [paragraph(table.title), ...parts.map((indexes) => draw(table, indexes))].join('\n');
}

/** Joins the blocks that have anything in them, a blank line apart. */
export function blocks(...each: (string | string[])[]): string {
  return each
    .map((block) => [block].flat().join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
