// While a model thinks, new mail may arrive, and the list may put other rows into the same nodes. The button that
// was in Bob's row is then in Ann's. This interceptor acts on Bob's row wherever it now is, or refuses, so that the
// model looks again. On a page that has not changed, it costs one question to the page.
import { mapTargets } from '../../actions/index.js';
import { distance, nearest, type Point } from '../../base/geometry.js';
import { ActionFailure, type ResolvedTarget } from '../../browser/driver-types.js';
import type { Control, Snapshot } from '../../browser/snapshot-types.js';
import { type ActionHandler, type Interceptor, passOn } from '../interceptor.js';
import { areTwins, contentOf, labelsIn, maskAmounts, twinRows } from './rows.js';

const REFUSAL = 'That element has changed or is no longer on the page, so nothing was done.';
/** Hovering nudges a box by about this many pixels. */
const NUDGE = 2;

const nodeOf = (control: Control, { nodes }: Snapshot): string | undefined => nodes[control.id - 1];

const masked = (texts: string[]): string => texts.map(maskAmounts).join('\n');

/** For a control in no row. If it is given back as it was, the action finds out whether it is gone or covered. */
function findLone(seen: Control, before: Snapshot, now: Snapshot): Control | undefined {
  const [successor, twin] = now.controls.filter((control) => areTwins(control, seen));
  const isNodeListed = now.nodes.includes(nodeOf(seen, before)!);
  if (twin || isNodeListed) return twin ? undefined : successor;
  // A new node must show that it is the old one drawn again: another dialog has an OK button too.
  const blockOf = (control: Control, { blocks }: Snapshot): string =>
    masked(blocks.find(({ items }) => items.includes(control))!.items.flatMap(contentOf));
  const isRedrawn =
    successor &&
    (blockOf(successor, now) === blockOf(seen, before) ||
      (seen.selector && !seen.selector.includes(':nth-child(') && seen.selector === successor.selector));
  return isRedrawn ? successor : seen;
}

/**
 * The control of `now` that is `seen`, a control of `before`: the one whose row says the same, amounts aside.
 * With `byLabel`, it is enough that the row still has its first text that no other row had.
 */
export function findAgain(
  seen: Control,
  before: Snapshot,
  now: Snapshot,
  byLabel = false,
): Control | undefined {
  const [oldRows, newRows] = [twinRows(before, seen), twinRows(now, seen)];
  const row = oldRows.get(seen)!;
  if (oldRows.size === 1 && row.length === 1) return findLone(seen, before, now);

  const where = (rows: typeof oldRows, test: (texts: string[]) => boolean): Control[] =>
    [...rows].filter(([, texts]) => test(texts)).map(([control]) => control);
  const isEqual = (texts: string[]): boolean => texts.join('\n') === row.join('\n');
  const [wereEqual, areEqual] = [where(oldRows, isEqual), where(newRows, isEqual)];
  // Only their order tells equal rows apart.
  if (areEqual.length > 0)
    return areEqual.length === wereEqual.length ? areEqual[wereEqual.indexOf(seen)] : undefined;

  const hasLabel =
    (label: string) =>
    (texts: string[]): boolean =>
      texts.slice(1).flatMap(labelsIn).includes(label);
  const isAlike = (texts: string[]): boolean => masked(texts) === masked(row);
  const singlesOut = (test: typeof isAlike): boolean => where(oldRows, test).length === 1;
  const byOwnLabel = byLabel ? row.slice(1).flatMap(labelsIn).map(hasLabel).find(singlesOut) : undefined;
  const found = [isAlike, byOwnLabel].map((test) => (test && singlesOut(test) ? where(newRows, test) : []));
  return found.find((controls) => controls.length === 1)?.[0];
}

/** The control that a point is on, or else one of the row that it is level with. */
function controlFor(point: Point, snapshot: Snapshot): Control | undefined {
  const level = snapshot.controls.filter(
    ({ role, box, outOfSight }) =>
      role !== 'pane' && !outOfSight && point.y >= box.y && point.y <= box.y + box.height,
  );
  const control = nearest(level, point);
  const counts =
    control && (distance(point, control.box) === 0 || twinRows(snapshot, control).get(control)!.length > 1);
  return counts ? control : undefined;
}

export function staleTargetInterceptor(): Interceptor {
  let shown: Snapshot | undefined;
  /** Whether the page is known to have changed since `shown`. */
  let isOutdated = false;
  /** A row that never stands still, such as a live score's, is refused once, and then known by its label. */
  let wasRefused = false;

  function follow(target: ResolvedTarget, before: Snapshot, now: Snapshot): ResolvedTarget {
    const seen = 'control' in target ? target.control : controlFor(target.point, before);
    if (!seen || seen.role === 'pane' || !before.controls.includes(seen)) return target;
    const isSamePage = new URL(before.url).pathname === new URL(now.url).pathname;
    const control = isSamePage ? findAgain(seen, before, now, wasRefused) : undefined;
    if (control && 'control' in target) return { ...target, control };
    // A point cannot follow a control, so the control must have stayed under it.
    const candidates = control === seen ? now.controls.filter((each) => areTwins(each, seen)) : [control];
    const hasStayed = (each?: Control): boolean =>
      !!each &&
      'point' in target &&
      distance(target.point, each.box) <= distance(target.point, seen.box) + NUDGE;
    if (candidates.some(hasStayed)) return target;
    wasRefused = true;
    throw new ActionFailure(REFUSAL);
  }

  const verify: ActionHandler = async (action, next) => {
    const before = shown;
    if (before && (isOutdated ||= await next.hasChanged())) {
      const hasSelectors = before.controls.some(({ selector }) => selector);
      const now = await next.snapshot(before.scope, hasSelectors ? ['selectors'] : []);
      action = await mapTargets(action, (target: ResolvedTarget) => follow(target, before, now));
    }
    wasRefused = false;
    await next.perform(action);
  };

  return {
    async snapshot(next, scope, details) {
      shown = await next.snapshot(scope, details);
      isOutdated = false;
      return shown;
    },
    actions: {
      click: verify,
      double_click: verify,
      hover: verify,
      type: verify,
      select: verify,
      drag: verify,
      // A scroll names a pane, whichever rows are in it.
      scroll: passOn,
      press: passOn,
      back: passOn,
      goto: passOn,
      wait: passOn,
    },
  };
}
