// While a model thinks, new mail may arrive, and the element or point that it names may then be another row's.
import { ActionFailure, type Driver, type ResolvedTarget } from '../../../browser/driver-types.js';
import type { Control, Snapshot } from '../../../browser/snapshot-types.js';
import { contains } from '../../../base/geometry.js';
import { blocksOf, textOf } from '../blocks.js';
import type { Call } from '../call.js';
import { overlay } from '../overlay.js';

/** Clocks and counters tick. */
const blurred = (text: string): string => text.replace(/(?<!\d)\d\d?(?!\d)/g, '#');

/** Each control of like rows, by what its row says. */
function rowsOf(snapshot: Snapshot): Map<Control, string> {
  const blocks = blocksOf(snapshot);
  return new Map(
    blocks.flatMap(({ lines, controls, shape }, at) => {
      if (blocks[at - 1]?.shape !== shape && blocks[at + 1]?.shape !== shape) return [];
      const said = lines.map(textOf).join('\n');
      return controls.map((control, nth) => [control, `${'>'.repeat(nth)} ${said}`] as const);
    }),
  );
}

/** A driver that acts on the row that the model was shown, or not at all. */
export function keepingToRows(driver: Driver, { trace }: Call): Driver {
  let shown: Snapshot;
  let hasObjected = false;

  async function verified(spot: ResolvedTarget): Promise<ResolvedTarget> {
    // A replay has only just read the page.
    if (trace.steps.length === 0) return spot;
    const isAt = (control: Control): boolean =>
      'control' in spot ? control.id === spot.control.id : contains(control.box, spot.point);
    const [, row] =
      [...rowsOf(shown)].findLast(([each]) => ('control' in spot ? each === spot.control : isAt(each))) ?? [];
    if (row === undefined) return spot;

    const now = await driver.snapshot(shown.scope);
    const rows = [...rowsOf(now)];
    const same = rows.filter(([, said]) => said === row);
    const close = rows.filter(([, said]) => blurred(said) === blurred(row));
    const alike = (same.length === 0 && close.length === 1 ? close : same).map(([control]) => control);
    const moved = 'control' in spot && alike.length === 1 ? alike[0] : undefined;
    // A row that never stands still, such as a live price's, is objected to only once.
    const control = alike.find(isAt) ?? moved ?? (hasObjected ? now.controls.find(isAt) : undefined);
    hasObjected = !control;
    if (!control) throw new ActionFailure('That row has changed since you saw it, so nothing was done.');
    return 'control' in spot ? { ...spot, control } : spot;
  }

  return overlay(driver, {
    snapshot: async (...args) => (shown = await driver.snapshot(...args)),
    click: async (spot, count) => driver.click(await verified(spot), count),
    type: async (spot, text) => driver.type(await verified(spot), text),
    select: async (spot, label) => driver.select(await verified(spot), label),
  });
}
