// Reading and rewriting what a snapshot says. The in-page code uses this file too.
import type { Control, Item, Snapshot, TextItem } from '../snapshot-types.js';

type Content = Pick<Snapshot, 'blocks'>;

/** The roles of controls that hold a value. */
export const FIELD_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider', 'listbox']);

export const isField = ({ role }: { role: string }): boolean => FIELD_ROLES.has(role);

export const isControl = (item: Item): item is Control => item.kind === undefined;

export const itemsOf = ({ blocks }: Content): Item[] => blocks.flatMap(({ items }) => items);

/** An item's separate texts: a row's cells, a control's name, or its one line. */
export function cellsOf(item: Item): string[] {
  return item.kind === 'cells' ? item.cells : [isControl(item) ? item.name : item.text];
}

/** What an item says, on one line. */
export function textOf(item: Item): string {
  if (item.kind === 'cells') return item.cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ');
  return isControl(item) ? item.name : item.text;
}

/** Every line of text and every control's name, in reading order. */
export const textsOf = (snapshot: Content): string[] => itemsOf(snapshot).map(textOf).filter(Boolean);

/** A copy with each line and cell rewritten. Its controls are the same objects, as the driver knows them by identity. */
export function mapTexts(snapshot: Snapshot, change: (text: string) => string): Snapshot {
  const rewrite = (item: TextItem): TextItem =>
    item.kind === 'cells'
      ? { ...item, cells: item.cells.map((cell) => change(cell)) }
      : { ...item, text: change(item.text) };
  const blocks = snapshot.blocks.map((block) => ({
    ...block,
    items: block.items.map((item) => (isControl(item) ? item : rewrite(item))),
  }));
  return { ...snapshot, blocks };
}
