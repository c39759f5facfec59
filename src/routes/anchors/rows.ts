import type { Anchor, Context } from '../../browser/snapshot-types.js';

const LETTER = /\p{L}/u;
/** Counts, prices and places in an order, which change while a row stays the same thing. */
const AMOUNT = /\d+[.,]\d\d\b|(?<!\d)\d{1,2}(?!\d)/g;

/** The ways in which a text may name its row, the most lasting first. */
function namesIn(text: string): string[] {
  const bare = text.replace(AMOUNT, '#');
  if (LETTER.test(bare)) return [bare, text];
  return /\d/.test(bare) ? [text] : [];
}

/** Learns what tells the rows of a list apart, from the texts that two of them have had at once. */
export class Rows {
  private readonly shared = new Set<string>();

  learn(anchors: Anchor[]): void {
    const owners = new Map<string, string>();
    for (const { texts, row } of anchors.flatMap(({ contexts }) => contexts)) {
      if (!row) continue;
      for (const name of texts.flatMap(namesIn)) {
        const key = `${row.list}\n${name}`;
        if ((owners.get(key) ?? row.node) !== row.node) this.shared.add(key);
        owners.set(key, row.node);
      }
    }
  }

  /** What names the rows that a control is in, and outlasts an edit to them. Empty outside any. */
  labelOf({ contexts }: Anchor): string {
    const label = ({ row, texts }: Context): string =>
      row!.key || (texts.flatMap(namesIn).find((name) => this.isOwn(name, row!.list)) ?? texts.join('|'));
    return contexts
      .filter(({ row }) => row)
      .map(label)
      .join('\n');
  }

  /** The first of a row's texts, as far as words that no other row has. */
  opening({ row, texts }: Context): string[] {
    const last = row ? texts.findIndex((text) => LETTER.test(text) && this.isOwn(text, row.list)) : 0;
    return last < 0 ? texts : texts.slice(0, last + 1);
  }

  /** Whether some rows went as others came, as with the next page of a list. */
  turnedOver(before: Anchor[], now: Anchor[]): boolean {
    const labels = (anchors: Anchor[]): Set<string> => new Set(anchors.map((each) => this.labelOf(each)));
    const exceeds = (some: Set<string>, others: Set<string>): boolean =>
      [...some].some((label) => label && !others.has(label));
    const [old, fresh] = [labels(before), labels(now)];
    return exceeds(old, fresh) && exceeds(fresh, old);
  }

  private isOwn(name: string, list: string): boolean {
    return !this.shared.has(`${list}\n${name}`);
  }
}
