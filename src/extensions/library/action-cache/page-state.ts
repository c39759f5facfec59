// What the cache keeps of a page, and of a step's change to it. All of it is digests, so no page text is stored.
import type { TargetIntent } from '../../../browser/in-page/input/element-intent.js';
import { added } from '../../../browser/snapshot/changes.js';
import { cellsOf, isControl, itemsOf } from '../../../browser/snapshot/content.js';
import type { Control, Snapshot } from '../../../browser/snapshot-types.js';
import { hintsOf, linesOf, settledStateWords } from '../../../routes/text/page-text.js';
import type { Secrets } from '../../../runtime/privacy/secrets.js';
import { digest, type PageState } from './entry.js';
import type { Goal } from './goal.js';

/** Cache files hold these two digests, so a change to what goes into them turns every stored entry into a miss. */
export function pageStateOf(page: Snapshot, goal: Goal): Pick<PageState, 'address' | 'whole'> {
  const { hostname, pathname, search, hash } = new URL(page.url);
  const address = hostname + pathname + search + hash;
  // Queries, and ids and tokens in a path, differ from visit to visit.
  const path = address.replace(/\?[^#]*/, '').replace(/\b(?=[\w-]*\d)[\w-]{8,}/g, '0');
  const stateOf = (control: Control): unknown[] => {
    const { role, name, value, filled, checked, selected, options } = control;
    return [
      role,
      name,
      value,
      filled,
      checked,
      selected,
      options,
      hintsOf({ ...control, focused: undefined }).join(),
    ];
  };
  const lines = linesOf(page).map((line) => (typeof line === 'string' ? line : stateOf(line)));
  return { address: digest(goal.maskFigures(path)), whole: digest(address, lines) };
}

export function focusOf({ role, labels }: TargetIntent, goal: Goal, secrets: Secrets): string {
  return digest(
    role,
    labels.map((label) => goal.maskFigures(secrets.hide(label))),
  );
}

const ZERO = /(?<![\d.,:])0(?![.,:]?\d)/g;

export const NO_CHANGE = digest([], []);

/**
 * What came and what went between two snapshots, figures aside. Values of `data` are placeholders by now, so
 * "In your cart: Kettle (1)" and "In your cart: Teapot (2)" are one change, and "Teapot is sold out" is another.
 */
export function changeDigest(before: Snapshot, after: Snapshot, goal: Goal): string {
  const texts = (page: Snapshot): string[] => itemsOf(page).flatMap(cellsOf);
  const states = (page: Snapshot): string[] =>
    itemsOf(page).flatMap((item) =>
      isControl(item) ? [item.role, item.name, ...settledStateWords(item)].join(' ') : cellsOf(item),
    );
  const summary = (some: string[]): string[] =>
    [...new Set(some.map((text) => goal.maskFigures(text)))].sort();
  // What a field held before it was overwritten is no part of the change, and nor is a page that has been left.
  const hasLeft = new URL(before.url).pathname !== new URL(after.url).pathname;
  const gone = hasLeft ? [] : added(texts(after), texts(before));
  // "0 imported" is not "12 imported" with another figure.
  const come = added(states(before), states(after)).map((text) => text.replace(ZERO, 'zero'));
  return digest(summary(come), summary(gone));
}
