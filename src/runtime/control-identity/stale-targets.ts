// While a model thinks, new mail may arrive, and the list may put other rows into the same nodes. The button that
// was in Bob's row is then in Ann's. This interceptor acts on Bob's row wherever it now is, or refuses, so that the
// model looks again. On a page that has not changed, it costs one question to the page.
import { mapTargets } from '../../actions/index.js';
import { distance, nearest, type Point } from '../../base/geometry.js';
import { ActionFailure, type ResolvedTarget } from '../../browser/driver-types.js';
import { added } from '../../browser/snapshot/changes.js';
import { isControl } from '../../browser/snapshot/content.js';
import type { Control, Item, Snapshot } from '../../browser/snapshot-types.js';
import { type ActionHandler, type Interceptor, passOn } from '../interceptor.js';
import { areTwins, contentOf, FLAT_REACH, labelsIn, maskAmounts, twinRows } from './rows.js';

const REFUSAL = 'That element has changed or is no longer on the page, so nothing was done.';
/** Hovering nudges a box by about this many pixels. */
const NUDGE = 2;

const nodeOf = (control: Control, { nodes }: Snapshot): string | undefined => nodes[control.id - 1];

const masked = (texts: string[]): string => texts.map(maskAmounts).join('\n');

type Rows = Map<Control, string[]>;
type RowTest = (texts: string[]) => boolean;

const where = (rows: Rows, test: RowTest): Control[] =>
  [...rows].filter(([, texts]) => test(texts)).map(([control]) => control);

/** The control of the one row that passes the test, if only one passed it before too. */
function singledOut(oldRows: Rows, newRows: Rows, test: RowTest): Control | undefined {
  const found = where(newRows, test);
  return where(oldRows, test).length === 1 && found.length === 1 ? found[0] : undefined;
}

/** What each item of a control's block says, amounts aside, and where the control is among them. */
function blockAround(control: Control, { blocks }: Snapshot): { items: Item[]; texts: string[]; at: number } {
  const { items } = blocks.find((block) => block.items.includes(control))!;
  return { items, texts: items.map((item) => masked(contentOf(item))), at: items.indexOf(control) };
}

/** Whether a control's block says what another's did. Something may have gone, as a toast does, but not from beside it. */
function hasSameSurroundings(seen: Control, before: Snapshot, control: Control, now: Snapshot): boolean {
  const [old, fresh] = [blockAround(seen, before), blockAround(control, now)];
  const isSameAt = (offset: number): boolean => old.texts[old.at + offset] === fresh.texts[fresh.at + offset];
  return isSameAt(-1) && isSameAt(1) && added(old.texts, fresh.texts).length === 0;
}

/** For a control in no row. If it is given back as it was, the action finds out whether it is gone or covered. */
function findLone(seen: Control, before: Snapshot, now: Snapshot): Control | undefined {
  const [successor, twin] = now.controls.filter((control) => areTwins(control, seen));
  const isNodeListed = now.nodes.includes(nodeOf(seen, before)!);
  if (twin || isNodeListed) return twin ? undefined : successor;
  // A new node must show that it is the old one drawn again: another dialog has an OK button too.
  const isRedrawn =
    successor &&
    (hasSameSurroundings(seen, before, successor, now) ||
      (seen.selector && !seen.selector.includes(':nth-child(') && seen.selector === successor.selector));
  return isRedrawn ? successor : seen;
}

const isWords = (item: Item): boolean => !isControl(item) || item.role === 'link';

/**
 * Whether words just before a control in no row have given way to others, as when a card shows its next record. Only
 * text and links count, since using a field or a button changes what it says.
 */
function isRefilled(seen: Control, before: Snapshot, now: Snapshot): boolean {
  const rows = twinRows(before, seen);
  const control = rows.size === 1 && rows.get(seen)!.length === 1 && findLone(seen, before, now);
  if (!control || control === seen) return false;
  const [old, fresh] = [blockAround(seen, before), blockAround(control, now)];
  // The whole of the other block is searched, so that a line which was only pushed out of reach does not count.
  const hasOwnWords = ({ items, texts, at }: typeof old, other: typeof old): boolean => {
    const words = texts.filter(
      (_, index) => index < at && index >= at - FLAT_REACH && isWords(items[index]!),
    );
    return added(other.texts, words).length > 0;
  };
  return hasOwnWords(old, fresh) && hasOwnWords(fresh, old);
}

/** The control of `now` that is `seen`, a control of `before`: the one whose row says the same, amounts aside. */
function findAgain(seen: Control, before: Snapshot, now: Snapshot): Control | undefined {
  const [oldRows, newRows] = [twinRows(before, seen), twinRows(now, seen)];
  const row = oldRows.get(seen)!;
  if (oldRows.size === 1 && row.length === 1) return findLone(seen, before, now);

  const isEqual = (texts: string[]): boolean => texts.join('\n') === row.join('\n');
  const [wereEqual, areEqual] = [where(oldRows, isEqual), where(newRows, isEqual)];
  // Only their order tells equal rows apart.
  if (areEqual.length > 0)
    return areEqual.length === wereEqual.length ? areEqual[wereEqual.indexOf(seen)] : undefined;

  const isAlike = (texts: string[]): boolean => masked(texts) === masked(row);
  // A range's thumbs differ only in their values, and moving one shows its value beside the other.
  const withoutAmounts = (texts: string[]): string =>
    masked(texts.filter((text) => labelsIn(text).length > 0));
  const isSameThumb = (control: Control): boolean =>
    seen.role === 'slider' &&
    control.value === seen.value &&
    nodeOf(control, now) === nodeOf(seen, before) &&
    withoutAmounts(newRows.get(control)!) === withoutAmounts(row);
  return singledOut(oldRows, newRows, isAlike) ?? [...newRows.keys()].find(isSameThumb);
}

/** A control that the model chose, and the snapshot in which it did. */
interface Choice {
  control: Control;
  snapshot: Snapshot;
}

/**
 * For a control that was refused and then chosen again, as a running timer's or a live score's is. The model has
 * seen some words change and has not minded, so only the words that stayed the same must still be there.
 */
function findLive(seen: Control, before: Snapshot, now: Snapshot, refused: Choice): Control | undefined {
  const rowOf = (control: Control, snapshot: Snapshot): string[] => twinRows(snapshot, control).get(control)!;
  const wordsOf = (texts: string[]): string[] => texts.join(' ').split(/\s+/);
  const row = rowOf(seen, before);
  const earlier = wordsOf(rowOf(refused.control, refused.snapshot));
  const steady = wordsOf(row).filter((word) => earlier.includes(word));
  const fits = (texts: string[]): boolean => steady.every((word) => wordsOf(texts).includes(word));
  // A row that has kept none of its words is another row.
  const rowWords = wordsOf(row.slice(1)).filter((word) => /^\P{N}+$/u.test(word));
  if (rowWords.length > 0 && !rowWords.some((word) => steady.includes(word))) return undefined;

  const node = nodeOf(seen, before);
  const same = now.controls.find((each) => nodeOf(each, now) === node && each.role === seen.role);
  if (same && node === nodeOf(refused.control, refused.snapshot) && fits(rowOf(same, now))) return same;
  return areTwins(seen, refused.control) && row.length > 1
    ? singledOut(twinRows(before, seen), twinRows(now, seen), fits)
    : undefined;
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

/** The control of the snapshot whose row a target depends on. A pane is the same pane whichever rows are in it. */
function chosenControl(target: ResolvedTarget, snapshot: Snapshot): Control | undefined {
  const control = 'control' in target ? target.control : controlFor(target.point, snapshot);
  return control && control.role !== 'pane' && snapshot.controls.includes(control) ? control : undefined;
}

/** A target that was chosen in `before`, as it is in `now`, or nothing if it may no longer be the same thing. */
export function followTarget(
  target: ResolvedTarget,
  before: Snapshot,
  now: Snapshot,
  refusals: Choice[] = [],
): ResolvedTarget | undefined {
  const seen = chosenControl(target, before);
  if (!seen) return target;
  const isSamePage = new URL(before.url).pathname === new URL(now.url).pathname;
  const live = refusals
    .filter(({ snapshot }) => snapshot !== before)
    .map((refused) => findLive(seen, before, now, refused))
    .find(Boolean);
  const control = isSamePage ? (findAgain(seen, before, now) ?? live) : undefined;
  if (control && 'control' in target) return { ...target, control };
  // A point cannot follow a control, so the control must have stayed under it.
  const candidates = control === seen ? now.controls.filter((each) => areTwins(each, seen)) : [control];
  const hasStayed = (each?: Control): boolean =>
    !!each &&
    'point' in target &&
    distance(target.point, each.box) <= distance(target.point, seen.box) + NUDGE;
  return candidates.some(hasStayed) ? target : undefined;
}

export function staleTargetInterceptor(): Interceptor {
  let shown: Snapshot | undefined;
  /** Whether the page is known to have changed since `shown`. */
  let isOutdated = false;
  /** The last two refusals since an action was done, as a drag has two targets. */
  let refusals: Choice[] = [];

  function follow(target: ResolvedTarget, before: Snapshot, now: Snapshot): ResolvedTarget {
    const seen = chosenControl(target, before);
    if (!seen) return target;
    const followed = followTarget(target, before, now, refusals);
    // Words that never stand still, such as a rotating tip's, stop a control only once.
    const isChosenAgain = refusals.some(
      ({ control, snapshot }) => snapshot !== before && areTwins(control, seen),
    );
    if (followed && (isChosenAgain || !isRefilled(seen, before, now))) return followed;
    refusals = [{ control: seen, snapshot: before }, ...refusals.slice(0, 1)];
    throw new ActionFailure(REFUSAL);
  }

  const verify: ActionHandler = async (action, next) => {
    const before = shown;
    if (before && (isOutdated ||= await next.hasChanged())) {
      const hasSelectors = before.controls.some(({ selector }) => selector);
      const now = await next.snapshot(before.scope, hasSelectors ? ['selectors'] : []);
      action = await mapTargets(action, (target: ResolvedTarget) => follow(target, before, now));
    }
    refusals = [];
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
      right_click: verify,
      drag: verify,
      drag_by: verify,
      drag_path: verify,
      // A scroll names a pane, whichever rows are in it.
      scroll: passOn,
      find: passOn,
      answer_prompt: passOn,
      press: passOn,
      back: passOn,
      goto: passOn,
      wait: passOn,
    },
  };
}
