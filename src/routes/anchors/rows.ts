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

/** Whether two things say anything alike, amounts aside, or one says nothing. */
export function shareText(these: string[], those: string[]): boolean {
  const bare = (text: string): string => text.replace(AMOUNT, '#');
  return these.length * those.length === 0 || these.map(bare).some((text) => those.map(bare).includes(text));
}

const rowsOf = (contexts: Context[]): Context[] => contexts.filter(({ row }) => row);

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
    return rowsOf(contexts)
      .map((context) => this.label(context))
      .join('\n');
  }

  /** Whether two controls are in the same rows, though a badge or a warning may have come or gone. */
  areSame(one: Anchor, other: Anchor): boolean {
    const [these, those] = [rowsOf(one.contexts), rowsOf(other.contexts)];
    const bears = ({ texts }: Context, label: string): boolean => texts.flatMap(namesIn).includes(label);
    const isSame = (a: Context, b: Context): boolean =>
      this.label(a) === this.label(b) || bears(a, this.label(b)) || bears(b, this.label(a));
    return these.length === those.length && these.every((row, depth) => isSame(row, those[depth]!));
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

  private label({ row, texts }: Context): string {
    return (
      row!.key || (texts.flatMap(namesIn).find((name) => this.isOwn(name, row!.list)) ?? texts.join('|'))
    );
  }

  private isOwn(name: string, list: string): boolean {
    return !this.shared.has(`${list}\n${name}`);
  }
}
