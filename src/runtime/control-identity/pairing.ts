import type { Anchors } from '../../browser/snapshot-types.js';

/** A control as it was seen at one step. */
export type ObservedControl = Anchors['listed'][number] & { url: string };

export type IdentifiedControl = ObservedControl & { id: string };

export type ControlPair = [now: ObservedControl, old: IdentifiedControl];

/** What two controls must agree in. `false` leaves one out. */
type Key = (control: ObservedControl) => unknown[] | false;

/** Indexes items by key. A key that several items have maps to `undefined`. */
function byUniqueKey<T extends ObservedControl>(items: T[], keyOf: Key): Map<string, T | undefined> {
  const found = new Map<string, T | undefined>();
  for (const item of items) {
    const parts = keyOf(item);
    const key = parts && JSON.stringify(parts);
    if (key) found.set(key, found.has(key) ? undefined : item);
  }
  return found;
}

/** Hands old ids to the controls of a new snapshot, each at most once. */
export class Pairing {
  readonly ids = new Map<ObservedControl, string>();
  private readonly used = new Set<string>();

  constructor(readonly now: ObservedControl[]) {}

  /** The pairs, of those that are left, which agree in a key and have no rival for it. */
  find(pool: IdentifiedControl[], key: Key): ControlPair[] {
    const fresh = byUniqueKey(
      this.now.filter((each) => !this.ids.has(each)),
      key,
    );
    if (fresh.size === 0) return [];
    const olds = byUniqueKey(
      pool.filter(({ id }) => !this.used.has(id)),
      key,
    );
    return [...fresh].flatMap(([text, each]): ControlPair[] =>
      each && olds.get(text) ? [[each, olds.get(text)!]] : [],
    );
  }

  accept(pairs: ControlPair[]): void {
    for (const [each, { id }] of pairs) {
      this.ids.set(each, id);
      this.used.add(id);
    }
  }

  join(pool: IdentifiedControl[], key: Key, holds: (pair: ControlPair) => boolean = () => true): void {
    this.accept(this.find(pool, key).filter(holds));
  }
}
