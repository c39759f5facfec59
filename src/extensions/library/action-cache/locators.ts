// Describes a control so that it can be found on a later visit, with no position or selector in the description.
// The Open button in the row "Bob | $2" is, for the goal "Open Bob", the only Open button with Bob in its first column.
import { cellsOf, isField, textOf } from '../../../browser/snapshot/content.js';
import type { Control, Snapshot } from '../../../browser/snapshot-types.js';
import { hintsOf } from '../../../routes/text/page-text.js';
import { twinRows } from '../../../runtime/control-identity/rows.js';
import { digest, type Locator } from './entry.js';
import type { Goal } from './goal.js';

/** How many items on each side, within its block, are a control's neighbours. */
const NEIGHBOURS = 3;

/** The controls of one page, as a goal tells them apart. */
export class Locators {
  constructor(
    private readonly page: Snapshot,
    private readonly goal: Goal,
  ) {}

  /** A control's locator, or undefined if only its position tells it from others. */
  of(control: Control): Locator | undefined {
    const rows = twinRows(this.page, control);
    const known = {
      role: control.role,
      name: this.goal.maskFigures(control.name),
      state: this.stateOf(control),
    };
    const ways: Locator['by'][] = rows.size > 1 ? ['goal', 'list'] : ['place'];
    return ways
      .map((by) => ({ ...known, by, context: this.contextOf(control, rows.get(control)!, by) }))
      .find((locator) => this.find(locator) === control);
  }

  /** The one control that fits, if there is exactly one. */
  find({ role, name, state, by, context }: Locator): Control | undefined {
    const first = this.page.controls.find(
      (each) => each.role === role && this.goal.maskFigures(each.name) === name,
    );
    const rows = first ? [...twinRows(this.page, first)] : [];
    if (by === 'place' && rows.length > 1) return undefined;
    const [only, another] = rows.filter(([control, row]) => {
      const now = this.contextOf(control, row, by);
      return context.every((each) => now.includes(each));
    });
    if (!only || another) return undefined;
    const [control, row] = only;
    if (control.disabled || this.stateOf(control) !== state) return undefined;
    // The goal must name something in this row that no other row has. "The cheapest" does not.
    const named = this.namedIn(row);
    const isRival = ([other, texts]: typeof only): boolean =>
      other !== control && named.every((word) => this.namedIn(texts).includes(word));
    return by === 'goal' && rows.some(isRival) ? undefined : control;
  }

  /** Its name, and the texts of its row. */
  rowOf(control: Control): string[] {
    return twinRows(this.page, control).get(control)!;
  }

  /** Equal for a control before and after a step has edited its row. */
  keyOf(control: Control): unknown[] {
    const [name = '', ...row] = this.rowOf(control);
    const named = [...new Set(this.namedIn(row))].sort();
    return [control.role, this.goal.maskFigures(name), named.length > 0 ? named : row];
  }

  private namedIn(row: string[]): string[] {
    return row.flatMap((text) => this.goal.sharedWith(text));
  }

  private stateOf({ checked, expanded = false, selected, ...control }: Control): string {
    const { id, role, name, box, value, pressed, inputType, range, title, icon, href } = control;
    const kind = hintsOf({ id, role, name, box, pressed, inputType, range, title, icon, href });
    return digest(
      checked,
      expanded,
      selected,
      role === 'slider' && value,
      kind.map((hint) => this.goal.maskFigures(hint)),
    );
  }

  private contextOf(control: Control, row: string[], by: Locator['by']): string[] {
    const { goal } = this;
    if (by === 'list') return [digest(row)];
    // The column counts: Bob as someone's manager is not Bob's row.
    if (by === 'goal')
      return row.flatMap((text, column) =>
        goal.sharedWith(text).length > 0 ? digest(goal.maskFigures(text), column) : [],
      );

    const own = this.page.blocks.find(({ items }) => items.includes(control))!;
    const at = own.items.indexOf(control);
    const neighbours = own.items.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS + 1).flatMap(cellsOf);
    const context = [...new Set([...row, ...neighbours].map((text) => digest(goal.maskFigures(text))))];
    if (isField(control) || control.role === 'pane' || goal.names(control.name)) return context;
    // The goal does not name it, so the model chose it from what the page said, and the page must say the same.
    // Other rows of a list may differ, unless they hold a word of the goal.
    const wording = this.page.blocks.flatMap(({ items, row }) =>
      items
        .map(textOf)
        .filter((text) => row === undefined || row === own.row || goal.sharedWith(text).length > 0),
    );
    return [...context, digest([...new Set(wording.map((text) => goal.maskFigures(text)))].sort())];
  }
}
