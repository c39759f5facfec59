// Which lines belong together: the cells of a row, and the text and controls of a list item or card.
import type { FrameLine } from '../../snapshot/frame-types.js';
import { attribute, tagOf } from '../flat-tree.js';
import type { Part } from './parts.js';

/** A cell with more lines than this lays out a page; it holds no datum. */
const CELL_LINES = 12;

export function isText(line: FrameLine): line is string {
  return typeof line === 'string' && line !== '';
}

/** Whether there is no control among the lines, or nothing else: either way none can be misplaced. */
export function holdsOneThing(lines: FrameLine[]): boolean {
  return lines.length < 2 || lines.every((line) => typeof line === 'string');
}

export function kindOf(element: Element): string {
  return `${tagOf(element)}.${attribute(element, 'class')?.trim().split(/\s/, 1)[0] ?? ''}`;
}

/** A row or list item, or a card: a block like the one before or after it. */
export function isGroup(part: Part, lines: FrameLine[], siblings: Part['children'], index: number): boolean {
  if (part.layout === 'row' || part.layout === 'item' || part.candidate) return true;
  if (part.layout === 'cell' || part.layout === 'heading') return false;
  const kind = kindOf(part.element);
  if (/^(section|form|fieldset|dialog|nav|aside|header|footer)\./.test(kind)) return true;
  const twins = siblings
    .slice(Math.max(0, index - 2), index + 3)
    .filter(
      (other): other is Part => other !== part && 'children' in other && kindOf(other.element) === kind,
    );
  // Bare blocks are alike by chance, as with a card's title and its row of buttons.
  return kind.endsWith('.') ? lines.some(isText) && twins.some(({ holds }) => holds > 0) : twins.length > 0;
}

function isDatum(line: FrameLine): boolean {
  return typeof line === 'string' || ('role' in line && (line.role === 'link' || line.role === 'clickable'));
}

/** One line for a row's text, in which a link stands in its column, and then the row's controls. */
export function joinRow(cells: { cell: Part; lines: FrameLine[] }[]): FrameLine[] {
  const all = cells.flatMap(({ lines }) => lines);
  const isLayout = cells.some(
    ({ lines }) =>
      lines.length > CELL_LINES ||
      lines.some((line) => isText(line) && line.includes(' | ') && lines.length > 1),
  );
  if (isLayout || cells.length === 1 || !all.some(isText))
    return all.filter((line) => isLayout || line !== '');
  const columns = cells.flatMap(({ cell, lines }) => {
    const text = lines
      .filter(isDatum)
      .map((line) => (typeof line === 'string' ? line.replace(/^\\?# /, '') : 'name' in line && line.name))
      .filter(Boolean)
      .join(' ');
    const span = cell.element instanceof HTMLTableCellElement ? Math.min(cell.element.colSpan, 50) : 1;
    return [text.replaceAll('|', '\\|'), ...Array<string>(span - 1).fill('')];
  });
  return [columns.join(' | '), ...all.filter((line) => typeof line !== 'string')];
}
