// Decides which control of one snapshot is which of the snapshots before. In doubt, a control gets a new id.
import type { Anchors, Snapshot } from '../../browser/snapshot-types.js';
import { Rows, shareText } from './rows.js';

export type Listed = Anchors['listed'][number];

/** A control as it was last seen. */
export interface Sighting extends Listed {
  url: string;
}

export type Identified = Sighting & { id: string };

type Key = (sighting: Sighting) => unknown[] | false;

/** More controls than this do not change their names at once, unless they have become others. */
const MOST_RENAMED = 2;

/** How far the page and its panes are scrolled. */
export function scrollOf({ more, controls }: Snapshot): string {
  const offsets = [more, ...controls.flatMap((control) => control.more ?? [])].map(({ above, left }) => [
    above,
    left,
  ]);
  return offsets.filter((offset) => offset.some(Boolean)).join();
}

/** The items whose key is no other's. */
function byUniqueKey<T extends Sighting>(items: Iterable<T>, keyOf: Key): Map<string, T | undefined> {
  const found = new Map<string, T | undefined>();
  for (const item of items) {
    const parts = keyOf(item);
    const key = parts && JSON.stringify(parts);
    if (key) found.set(key, found.has(key) ? undefined : item);
  }
  return found;
}

const kindOf = ({ control }: Sighting): string => `${control.role} ${control.name}`;

/** The roles and names that more than one control has. */
function twinsIn(sightings: Sighting[]): string[] {
  const seen = new Set<string>();
  return sightings.map(kindOf).filter((kind) => seen.has(kind) || !seen.add(kind));
}

/** All that a control says of itself and its surroundings. */
function likeness({ control, traits, contexts, near }: Sighting): unknown[] {
  const icon = control.hints?.find((hint) => /^(icon|title)=/.test(hint));
  const row = contexts.find((context) => context.row);
  const around = contexts.map((context) =>
    context === row ? [row.row?.key, row.row?.values] : context.texts[0],
  );
  return [control.role, control.name, icon, traits, near, around];
}

/** A query often changes with a list's order, and leaves its rows what they were. */
function pageOf({ url, contexts }: Sighting): string {
  return contexts.some(({ row }) => row) ? url.replace(/\?[^#]*/, '') : url;
}

/** The ids of one episode. */
export class Ids {
  private readonly known = new Map<string, Identified>();
  private readonly rows = new Rows();
  /** The roles and names that two controls have had at once. */
  private readonly twins = new Set<string>();
  private previous: Identified[] = [];
  private scroll = '';
  private count = 0;

  /** The last sighting under an id, if it was ever given. */
  recall(id: string): Identified | undefined {
    return this.known.get(id);
  }

  identify(snapshot: Snapshot): Identified[] {
    const { listed, elsewhere } = snapshot.anchors!;
    const now = listed.map((each): Sighting => ({ ...each, url: snapshot.url }));
    this.rows.learn(now);
    for (const kind of twinsIn(now)) this.twins.add(kind);
    const ids = this.match(now, (node) => node in elsewhere, scrollOf(snapshot) === this.scroll);
    this.previous = now.map((each) => ({ ...each, id: ids.get(each) ?? `e${++this.count}` }));
    this.scroll = scrollOf(snapshot);
    // A node that now serves another control is no longer the old one's.
    const taken = new Set(now.map(({ node }) => node));
    for (const old of this.known.values())
      if (taken.has(old.node)) this.known.set(old.id, { ...old, node: '' });
    for (const each of this.previous) this.known.set(each.id, each);
    return this.previous;
  }

  /** Pairs by one kind of evidence after another, the surest first, and only where there is no rival. */
  private match(
    now: Sighting[],
    isElsewhere: (node: string) => boolean,
    isStill: boolean,
  ): Map<Sighting, string> {
    const { rows, twins } = this;
    const ids = new Map<Sighting, string>();
    const used = new Set<string>();
    const open = (): Sighting[] => now.filter((each) => !ids.has(each));
    const pairs = (pool: Identified[], key: Key): [Sighting, Identified][] => {
      const fresh = byUniqueKey(open(), key);
      const olds = byUniqueKey(fresh.size > 0 ? pool.filter(({ id }) => !used.has(id)) : [], key);
      return [...fresh].flatMap(([text, each]) => (each && olds.get(text) ? [[each, olds.get(text)!]] : []));
    };
    const join = (found: [Sighting, Identified][]): void => {
      for (const [each, { id }] of found) {
        ids.set(each, id);
        used.add(id);
      }
    };
    // A control that is still on the page, out of sight, has not been replaced by its twin.
    const isFree = ({ node, frames }: Sighting): boolean => ![node, ...frames].some(isElsewhere);
    const all = [...this.known.values()];
    const recent = this.previous.filter(isFree);
    const equal = (each: Sighting): unknown[] => [likeness(each), pageOf(each)];

    join(pairs(all, (each) => [each.node, likeness(each)]));
    if (isStill) join(pairs(recent, equal));
    if (isStill && this.previous.length === now.length)
      join(pairs(recent, (each) => [equal(each), each.control.box]));
    for (const pool of [recent, all.filter(isFree)]) {
      join(pairs(pool, (each) => [equal(each), each.path]));
      // A list's only row does not look like a row, until it gets a neighbour.
      const beside = pairs(pool, (each) => [kindOf(each), each.traits, each.near, pageOf(each)]);
      join(beside.filter(([each, old]) => !rows.labelOf(each) !== !rows.labelOf(old)));
    }

    // What is left has changed. Where a list puts other rows into the same nodes, a like label proves nothing.
    const sameNode = pairs(all, ({ node }) => [node]);
    const isRecycling = sameNode.some(([each, old]) => !rows.areSame(each, old));
    // Outside a row, only the words near them tell twins apart.

    const isLooseTwin = (each: Sighting): boolean => twins.has(kindOf(each)) && !rows.labelOf(each);
    const edited = sameNode.filter(([each, old]) =>
      this.isEdited(each, old, rows.labelOf(old) ? isRecycling : isLooseTwin(old)),
    );
    const renamed = edited.filter(
      ([each, old]) => !rows.labelOf(each) && each.control.name !== old.control.name,
    );
    const doubtful = new Set(renamed.length > MOST_RENAMED ? renamed : []);
    join(edited.filter((pair) => !doubtful.has(pair)));

    if (!rows.turnedOver(this.previous, now)) {
      const place = (each: Sighting): unknown[] => [
        [each.control.role, each.traits, pageOf(each), rows.labelOf(each), isLooseTwin(each) && each.near],
        each.contexts.map(({ row, texts }) => !row && texts),
      ];
      const isAkin = ([each, old]: [Sighting, Sighting]): boolean => shareText(each.near, old.near);
      join(pairs(recent, (each) => [place(each), each.control.name, each.path]).filter(isAkin));
      join(
        pairs(recent, (each) => !twins.has(kindOf(each)) && [place(each), each.control.name]).filter(isAkin),
      );
    }
    return ids;
  }

  /** Whether a node that says something else now is still the same control. */
  private isEdited(now: Sighting, old: Sighting, isStrict: boolean): boolean {
    const differs = (read: (each: Sighting) => unknown): boolean =>
      JSON.stringify(read(now)) !== JSON.stringify(read(old));

    const titles = ({ contexts }: Sighting): unknown => contexts.map(({ texts }) => texts[0]);
    if (!this.rows.areSame(now, old) || (isStrict && differs(({ near }) => near))) return false;
    if (differs(({ control }) => control.name) && differs(({ traits }) => traits)) return false;
    return !(differs(pageOf) && differs(titles));
  }
}
