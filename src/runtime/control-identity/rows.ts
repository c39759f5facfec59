// What a control's row is, and which figures in it may change.
//
// A row is what tells a control from its twins, the controls of the same role and name. In
//
//   <li>Ann <button>Archive</button></li> <li>Bob <form><button>Archive</button> <button>Pin</button></form></li>
//
// the second Archive's row is the largest group round it that holds no twin: "Bob", "Pin".
import { cellsOf, isControl } from '../../browser/snapshot/content.js';
import type { Control, Item, Snapshot } from '../../browser/snapshot-types.js';

/** Counts, clocks and prices, which change while a row stays the same thing. A longer number may be its id. */
const AMOUNT = /\d+[.,]\d\d\b|(?<!\d)\d{1,2}(?!\d)/g;
const LETTER = /\p{L}/u;
/** Where twins share a group, as in a CSS grid, a row reaches this many items each way, or to the next twin. */
export const FLAT_REACH = 6;

export const maskAmounts = (text: string): string => text.replace(AMOUNT, '#');

/** The ways in which a text may name its row, the most lasting first. An amount alone names nothing. */
export function labelsIn(text: string): string[] {
  const masked = maskAmounts(text);
  if (LETTER.test(masked)) return [masked, text];
  return /\d/.test(masked) ? [text] : [];
}

export function areTwins(a: Control, b: Control): boolean {
  return a.role === b.role && a.icon === b.icon && maskAmounts(a.name) === maskAmounts(b.name);
}

/** What an item says. A control's value and tick count, as they may be all that tells two rows apart. */
export function contentOf(item: Item): string[] {
  return isControl(item) ? [[item.name, item.value, item.checked].filter(Boolean).join(' ')] : cellsOf(item);
}

/**
 * Each twin of `control` in a snapshot, itself included, with its name and then the texts of its row. One that has
 * no twin has a row only if the markup declares one, and otherwise just its name.
 */
export function twinRows(
  { blocks }: Snapshot,
  control: Control,
  isTwinOfIt = (other: Control): boolean => areTwins(other, control),
): Map<Control, string[]> {
  const all = blocks.flatMap((block) => block.items.map((item) => ({ item, block })));
  const isTwin = all.map(({ item }) => isControl(item) && isTwinOfIt(item));
  const indexes = [...all.keys()].filter((index) => isTwin[index]);
  const twinsIn = new Map<number, number>();
  for (const group of indexes.flatMap((index) => all[index]!.block.groups))
    twinsIn.set(group, (twinsIn.get(group) ?? 0) + 1);

  function rowAround(index: number): Item[] {
    const { groups, row } = all[index]!.block;
    const own = indexes.length === 1 ? row : groups.find((group) => twinsIn.get(group) === 1);
    if (indexes.length === 1 && own === undefined) return [];
    const [group, reach] = own === undefined ? [groups.at(-1), FLAT_REACH] : [own, Infinity];
    const belongs = (at: number): boolean =>
      isTwin[at] === false &&
      Math.abs(at - index) <= reach &&
      (!group || all[at]!.block.groups.includes(group));
    let [from, to] = [index, index + 1];
    while (belongs(from - 1)) from--;
    while (belongs(to)) to++;
    return [...all.slice(from, index), ...all.slice(index + 1, to)].map(({ item }) => item);
  }

  return new Map(
    indexes.map((index) => {
      const twin = all[index]!.item as Control;
      return [twin, [twin.name, ...rowAround(index).flatMap(contentOf)]];
    }),
  );
}
