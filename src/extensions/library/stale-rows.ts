// While a model thinks, new mail may arrive, and the element or point that it names may then be another row's.
import { mapTargets } from '../../actions/index.js';
import { contains } from '../../base/geometry.js';
import { ActionFailure, type Driver, type ResolvedTarget } from '../../browser/driver-types.js';
import type { Control, Snapshot } from '../../browser/snapshot-types.js';
import { type ActionHandler, type Interceptor, passOn } from '../../runtime/interceptor.js';
import { blocksOf, textOf } from './blocks.js';
import type { Trace } from './call.js';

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

/** Acts on the row that the model was shown, or not at all. */
export function staleRowInterceptor(trace: Trace): Interceptor {
  let shown: Snapshot;
  let hasObjected = false;

  async function verified(driver: Driver, target: ResolvedTarget): Promise<ResolvedTarget> {
    // A replay has only just read the page.
    if (trace.steps.length === 0) return target;
    const isAt = (control: Control): boolean =>
      'control' in target ? control.id === target.control.id : contains(control.box, target.point);
    const [, row] =
      [...rowsOf(shown)].findLast(([each]) => ('control' in target ? each === target.control : isAt(each))) ??
      [];
    if (row === undefined) return target;

    const now = await driver.snapshot(shown.scope);
    const rows = [...rowsOf(now)];
    const same = rows.filter(([, said]) => said === row);
    const close = rows.filter(([, said]) => blurred(said) === blurred(row));
    const alike = (same.length === 0 && close.length === 1 ? close : same).map(([control]) => control);
    const moved = 'control' in target && alike.length === 1 ? alike[0] : undefined;
    // A row that never stands still, such as a live price's, is objected to only once.
    const control = alike.find(isAt) ?? moved ?? (hasObjected ? now.controls.find(isAt) : undefined);
    hasObjected = !control;
    if (!control) throw new ActionFailure('That row has changed since you saw it, so nothing was done.');
    return 'control' in target ? { ...target, control } : target;
  }

  const verify: ActionHandler = async (action, next) =>
    next.perform(await mapTargets(action, (target: ResolvedTarget) => verified(next, target)));

  return {
    snapshot: async (next, scope, details) => (shown = await next.snapshot(scope, details)),
    actions: {
      click: verify,
      double_click: verify,
      type: verify,
      select: verify,
      drag: passOn,
      hover: passOn,
      scroll: passOn,
      press: passOn,
      back: passOn,
      goto: passOn,
      wait: passOn,
    },
  };
}
