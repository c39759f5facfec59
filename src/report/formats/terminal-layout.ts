import CliTable from 'cli-table3';
import wrapAnsi from 'wrap-ansi';
import { NEEDS_MODEL } from '../format.js';
import { plain, plainLine } from '../../base/plain-text.js';
import type { Table } from '../tables/tables.js';

/** For a pipe or a file, and the most for prose, since longer lines are hard to read. */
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

function draw({ head, rows, unread = [] }: Table, indexes: number[]): string {
  const width = Math.floor(terminalWidth() / 3);
  // A name that takes two lines must not look like two rows.
  const name = (text: string): string => wrap(plainLine(text), width).replaceAll('\n', '\n  ');
  const table = new CliTable({
    head: indexes.map((index) => wrap(plain(head[index] ?? '').replaceAll('\t', ' '), width)),
    colAligns: indexes.map((index) => (index === 0 ? 'left' : 'right')),
    // A space stands for the rule between columns, which a cell that spans them counts on.
    chars: { middle: ' ', 'top-mid': '─', 'mid-mid': '─', 'bottom-mid': '─', ...RIGHT_EDGE },
    style: { head: [], border: [], compact: true, 'padding-right': 0 },
  });
  for (const [first = '', ...rest] of rows)
    table.push(
      indexes.map((index) => (index === 0 ? name(first) : wrap(plainLine(rest[index - 1] ?? ''), width))),
    );
  for (const route of unread)
    table.push([name(route), { content: NEEDS_MODEL, colSpan: indexes.length - 1 }]);
  return table.toString();
}

/** Drawn in parts that fit the terminal, each with the first column and at `most` this many others. */
function inParts(table: Table, most: number): string[] {
  const fits = (drawn: string): boolean => drawn.indexOf('\n') <= terminalWidth();
  const left = table.head.map((_, index) => index).slice(1);
  const parts: string[] = [];
  do {
    // Drawing is slow, so the most columns that fit are found by halving.
    let [enough, tooMany] = [1, Math.min(left.length, most) + 1];
    let drawn: string | undefined;
    for (let tried = tooMany - 1; tried > enough; tried = Math.floor((enough + tooMany) / 2)) {
      const attempt = draw(table, [0, ...left.slice(0, tried)]);
      if (fits(attempt)) [enough, drawn] = [tried, attempt];
      else tooMany = tried;
    }
    const taken = left.splice(0, enough);
    parts.push(drawn ?? draw(table, [0, ...taken]));
  } while (left.length > 0);
  return parts;
}

/** A table too wide for the terminal goes on in another, under the same first column. */
export function terminalTable(table: Table): string {
  const fewest = inParts(table, table.head.length);
  const even =
    fewest.length > 1 ? inParts(table, Math.ceil((table.head.length - 1) / fewest.length)) : fewest;
  return [paragraph(table.title), ...(even.length > fewest.length ? fewest : even)].join('\n');
}

/** Joins the blocks that have anything in them, a blank line apart. */
export function blocks(...each: (string | string[])[]): string {
  return each
    .map((block) => [block].flat().join('\n'))
    .filter(Boolean)
    .join('\n\n');
}
