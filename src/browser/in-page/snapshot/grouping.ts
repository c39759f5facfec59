// Which items belong together: the cells of a row, and the text and controls of a list item or card.
import { textOf } from '../../snapshot/content.js';
import type { ChildFrame, FrameControl, FrameItem } from '../../snapshot/frame-types.js';
import type { TextItem } from '../../snapshot-types.js';
import { attribute, tagOf } from '../flat-tree.js';
import type { DrawnElement } from './parts.js';

/** A cell with more lines than this belongs to a layout table, not a data table. */
const CELL_LINES = 12;

export function isText(item: FrameItem): item is TextItem {
  return item.kind === 'text' || item.kind === 'heading' || item.kind === 'cells';
}

export const isEdge = ({ kind }: FrameItem): boolean => kind === 'open' || kind === 'close';

export function isControlOrFrame(item: FrameItem): item is FrameControl | ChildFrame {
  return item.kind === undefined || item.kind === 'frame';
}

/** An element's tag and first class, such as `div.card`, or `div.` if it has no class. */
export function tagAndClassOf(element: Element): string {
  return `${tagOf(element)}.${attribute(element, 'class')?.trim().split(/\s/, 1)[0] ?? ''}`;
}

/** A row or list item, or a card: a block like the one before or after it. */
export function isGroup(
  part: DrawnElement,
  items: FrameItem[],
  siblings: DrawnElement['children'],
  index: number,
): boolean {
  if (part.layout === 'row' || part.layout === 'item' || part.candidate) return true;
  if (part.layout === 'cell' || part.layout === 'heading') return false;
  const kind = tagAndClassOf(part.element);
  if (/^(section|form|fieldset|dialog|nav|aside|header|footer)\./.test(kind)) return true;
  const twins = siblings
    .slice(Math.max(0, index - 2), index + 3)
    .filter(
      (other): other is DrawnElement =>
        other !== part && 'children' in other && tagAndClassOf(other.element) === kind,
    );
  // Blocks with no class may look alike by chance, as a card's title and its row of buttons do, so they need more evidence.
  return kind.endsWith('.')
    ? items.some(isText) && twins.some(({ controlCount }) => controlCount > 0)
    : twins.length > 0;
}

/** What an item adds to its cell. A link stands in its column, while a button or field does not. */
function cellTextOf(item: FrameItem): string {
  if (isText(item)) return textOf(item);
  return !item.kind && (item.role === 'link' || item.role === 'clickable') ? item.name : '';
}

/** One item for the text of a row's cells, and then the row's controls. */
export function joinRow(cells: { cell: DrawnElement; items: FrameItem[] }[]): FrameItem[] {
  const all = cells.flatMap(({ items }) => items);
  const isLayout = cells.some(
    ({ items }) =>
      items.length > CELL_LINES || (items.length > 1 && items.some(({ kind }) => kind === 'cells')),
  );
  if (isLayout) return all;
  if (cells.length === 1 || !all.some(isText)) return all.filter((item) => !isEdge(item));
  const columns = cells.flatMap(({ cell, items }) => {
    const span = cell.element instanceof HTMLTableCellElement ? Math.min(cell.element.colSpan, 50) : 1;
    return [items.map(cellTextOf).filter(Boolean).join(' '), ...Array<string>(span - 1).fill('')];
  });
  return [{ kind: 'cells', cells: columns }, ...all.filter(isControlOrFrame)];
}
