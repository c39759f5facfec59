// What the rows of a list are called, learnt over an episode. Among "Sales | Ann | $3" and "Sales | Bob | $9", the
// first row's label is "Ann": its first text that no other row has had.
import type { Anchor, Context } from '../../browser/snapshot-types.js';
import { labelsIn, maskAmounts } from './rows.js';

/** Whether two lists of texts have one in common, ignoring amounts. An empty list matches any. */
export function shareText(these: string[], those: string[]): boolean {
  return (
    these.length * those.length === 0 ||
    these.map(maskAmounts).some((text) => those.map(maskAmounts).includes(text))
  );
}

const rowsOf = (contexts: Context[]): Context[] => contexts.filter(({ row }) => row);

export class RowLabels {
  /** The texts that two rows of a list have had at once, each after its list's name. */
  private readonly shared = new Set<string>();

  learn(anchors: Anchor[]): void {
    const owners = new Map<string, string>();
    for (const { texts, row } of anchors.flatMap(({ contexts }) => contexts)) {
      if (!row) continue;
      for (const name of texts.flatMap(labelsIn)) {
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
    const bears = ({ texts }: Context, label: string): boolean => texts.flatMap(labelsIn).includes(label);
    const isSame = (a: Context, b: Context): boolean =>
      this.label(a) === this.label(b) || bears(a, this.label(b)) || bears(b, this.label(a));
    return these.length === those.length && these.every((row, depth) => isSame(row, those[depth]!));
  }

  /** A row's texts, up to and including the first that no other row has. */
  leadingTexts({ row, texts }: Context): string[] {
    const last = row ? texts.findIndex((text) => /\p{L}/u.test(text) && this.isOwn(text, row.list)) : 0;
    return last < 0 ? texts : texts.slice(0, last + 1);
  }

  /** Whether some rows went as others came, as with the next page of a list. */
  wereRowsReplaced(before: Anchor[], now: Anchor[]): boolean {
    const labels = (anchors: Anchor[]): Set<string> => new Set(anchors.map((each) => this.labelOf(each)));
    const exceeds = (some: Set<string>, others: Set<string>): boolean =>
      [...some].some((label) => label && !others.has(label));
    const [old, fresh] = [labels(before), labels(now)];
    return exceeds(old, fresh) && exceeds(fresh, old);
  }

  private label({ row, texts }: Context): string {
    return (
      row!.key || (texts.flatMap(labelsIn).find((name) => this.isOwn(name, row!.list)) ?? texts.join('|'))
    );
  }

  private isOwn(name: string, list: string): boolean {
    return !this.shared.has(`${list}\n${name}`);
  }
}
