// Keeps a table's shape: which cell is in which column, and in what order the rows are drawn.
//
//   North | Tea | 4                        a row of text is one item, and its controls follow it
//   [7] cell "North" | [8] cell "Tea"      a header or a grid's row that is all controls gives each a column
import { textOf } from '../../snapshot/content.js';
import type { FrameItem } from '../../snapshot/frame-types.js';
import { attribute, matches, tagOf } from '../flat-tree.js';
import { shownTexts } from '../identity/shown-texts.js';
import { isControlOrFrame, isEdge, isText } from './grouping.js';
import type { DrawnElement } from './parts.js';

/** A cell with more lines than this belongs to a layout table, not a data table. */
const CELL_LINES = 12;
const WIDEST_SPAN = 50;

export interface Cell {
  element: Element;
  items: FrameItem[];
  /** Whether the cell is itself a control. */
  isControl?: boolean;
}

const elementsIn = ({ children }: DrawnElement): DrawnElement[] =>
  children.filter((child) => 'layout' in child);

const spanOf = (element: Element): number =>
  element instanceof HTMLTableCellElement ? Math.min(element.colSpan, WIDEST_SPAN) : 1;

/** Sorts parts by an ARIA index, if all of them have it. */
function sortByIndex(parts: DrawnElement[], name: string): DrawnElement[] {
  const indexes = new Map(parts.map((part) => [part, Number(attribute(part.element, name))]));
  return [...indexes.values()].every(Boolean)
    ? parts.toSorted((a, b) => indexes.get(a)! - indexes.get(b)!)
    : parts;
}

/** A row's cells from left to right, whatever wraps them. Empty fillers between cells are no columns. */
export function cellsIn(row: DrawnElement): DrawnElement[] {
  const find = (part: DrawnElement): DrawnElement[] =>
    elementsIn(part).flatMap((child) => {
      const isWrapper = child.layout !== 'cell' && !child.candidate;
      const inner = isWrapper ? find(child).filter(({ layout }) => layout === 'cell') : [];
      return inner.length > 0 ? inner : [child];
    });
  const isFiller = (part: DrawnElement): boolean =>
    part.layout !== 'cell' && !part.candidate && !part.frame && part.children.length === 0;
  return sortByIndex(
    find(row).filter((part) => !isFiller(part)),
    'aria-colindex',
  );
}

/**
 * A virtual grid keeps its rows in any order, and draws pinned columns as rows of their own in another container.
 * This joins the pieces of each row and sorts the rows, both by `aria-rowindex`.
 */
export function arrangeRows(grid: DrawnElement): void {
  const firstPieces = new Map<string, DrawnElement>();
  const arrange = (parent: DrawnElement): void => {
    const [rows, pieces] = [new Set<DrawnElement>(), new Set<unknown>()];
    for (const child of elementsIn(parent)) {
      const index = child.layout === 'row' && attribute(child.element, 'aria-rowindex');
      const first = index && firstPieces.get(index);
      if (child.layout !== 'row' && child.layout !== 'cell') arrange(child);
      if (!index) continue;
      pieces.add(child);
      if (first) {
        first.children.push(...child.children);
        first.controlCount += child.controlCount;
      } else {
        firstPieces.set(index, child);
        rows.add(child);
      }
    }
    if (pieces.size === 0) return;
    const start = parent.children.findIndex((child) => pieces.has(child));
    const rest = parent.children.slice(start).filter((child) => !pieces.has(child));
    parent.children = [
      ...parent.children.slice(0, start),
      ...sortByIndex([...rows], 'aria-rowindex'),
      ...rest,
    ];
  };
  arrange(grid);
}

/** Repeats a cell that spans rows in each of them, so that the cells beside it stay in their columns. */
export class RowSpans {
  private readonly sections = new Set<Element>();
  /** The cells of each row that has some from above, from left to right. */
  private readonly rows = new Map<Element, HTMLTableCellElement[]>();
  private readonly texts = new Map<Element, FrameItem[]>();

  fill(row: Element, cells: Cell[]): Cell[] {
    const section = row instanceof HTMLTableRowElement && row.parentElement;
    if (section instanceof HTMLTableSectionElement && !this.sections.has(section)) this.read(section);
    const own = new Map(cells.map((cell) => [cell.element, cell]));
    return (
      this.rows
        .get(row)
        ?.flatMap((element) =>
          element.parentElement === row ? (own.get(element) ?? []) : this.repeat(element),
        ) ?? cells
    );
  }

  private repeat(element: Element): Cell {
    if (!this.texts.has(element)) {
      // A text that was cut short is not repeated, as it could end in half of a secret.
      const texts = shownTexts(element, (each) => tagOf(each) === 'button');
      const text = texts.map((each) => (each.endsWith('…') ? '…' : each)).join(' ');
      this.texts.set(element, text ? [{ kind: 'text', text }] : []);
    }
    return { element, items: this.texts.get(element)! };
  }

  /** It reads the markup, since the row where a span starts may be out of view. */
  private read(section: HTMLTableSectionElement): void {
    this.sections.add(section);
    if (!section.querySelector(':scope > tr > [rowspan]')) return;
    let open: { cell: HTMLTableCellElement; column: number; rowsLeft: number }[] = [];
    for (const row of [...section.rows].filter((each) => each.checkVisibility())) {
      const above = open.filter(({ rowsLeft }) => rowsLeft > 0).reverse();
      const hasAbove = above.length > 0;
      open = [];
      let column = 0;
      for (const cell of [...row.cells].filter((each) => each.checkVisibility())) {
        while (above.length > 0 && above.at(-1)!.column <= column) {
          open.push(above.pop()!);
          column = open.at(-1)!.column + spanOf(open.at(-1)!.cell);
        }
        open.push({ cell, column, rowsLeft: cell.rowSpan || Infinity });
        column += spanOf(cell);
      }
      open.push(...above.reverse());
      for (const each of open) each.rowsLeft--;
      if (hasAbove)
        this.rows.set(
          row,
          open.map(({ cell }) => cell),
        );
    }
  }
}

/** What an item adds to its cell. A link stands in its column, while a button or field does not, except in a header. */
function cellTextOf(item: FrameItem, standsAlone: boolean): string {
  if (isText(item)) return textOf(item);
  return !item.kind && (standsAlone || /^(link|clickable|hoverable|cell)$/.test(item.role)) ? item.name : '';
}

export function joinRow(cells: Cell[]): FrameItem[] {
  const all = cells.flatMap(({ items }) => items);
  const isLayout = cells.some(
    ({ items }) =>
      items.length > CELL_LINES || (items.length > 1 && items.some(({ kind }) => kind === 'cells')),
  );
  if (isLayout) return all;
  const isHeader = ({ element }: Cell): boolean => matches(element, 'th, [role=columnheader]');
  if (cells.length > 1 && all.some(isText)) {
    const columns = cells.flatMap((cell) => {
      const standsAlone = isHeader(cell) && !cell.items.some(isText);
      const texts = cell.items.map((item) => cellTextOf(item, standsAlone && !('checked' in item)));
      return [texts.filter(Boolean).join(' '), ...Array<string>(spanOf(cell.element) - 1).fill('')];
    });
    return [{ kind: 'cells', cells: columns }, ...all.filter(isControlOrFrame)];
  }
  const isGrid = cells.some(
    (cell) => cell.isControl || isHeader(cell) || matches(cell.element, '[role=gridcell]'),
  );
  let column = 0;
  for (const { element, items } of isGrid && cells.length > 1 ? cells : []) {
    for (const item of items) if (!item.kind) item.column = column;
    column += spanOf(element);
  }
  return all.filter((item) => !isEdge(item));
}
