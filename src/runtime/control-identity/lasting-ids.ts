// Decides which control of one snapshot is which of the snapshots before. In doubt, a control gets a new id.
import type { Snapshot } from '../../browser/snapshot-types.js';
import { type Identified, type Pair, Pairing, type Sighting } from './pairing.js';
import { RowLabels, shareText } from './row-labels.js';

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

const isInRow = ({ contexts }: Sighting): boolean => contexts.some(({ row }) => row);

const kindOf = ({ control }: Sighting): string => `${control.role} ${control.name}`;

/** The roles and names that more than one control has. */
function twinsIn(sightings: Sighting[]): string[] {
  const seen = new Set<string>();
  return sightings.map(kindOf).filter((kind) => seen.has(kind) || !seen.add(kind));
}

/** All that a control says of itself and its surroundings. */
function likeness({ control, traits, contexts, near }: Sighting): unknown[] {
  const row = contexts.find((context) => context.row);
  const around = contexts.map((context) =>
    context === row ? [row.row?.key, row.row?.values] : context.texts[0],
  );
  return [control.role, control.name, control.title ?? control.icon, traits, near, around];
}

/** A query often changes with a list's order, and leaves its rows what they were. */
function pageOf(sighting: Sighting): string {
  return isInRow(sighting) ? sighting.url.replace(/\?[^#]*/, '') : sighting.url;
}

/** The ids of one episode. */
export class Ids {
  private readonly known = new Map<string, Identified>();
  private readonly rows = new RowLabels();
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
    // A control that is still on the page, out of sight, has not been replaced by its twin.
    const isFree = ({ node, frames }: Sighting): boolean =>
      ![node, ...frames].some((each) => each in elsewhere);
    const all = [...this.known.values()];
    const recent = this.previous.filter(isFree);

    // The surest evidence comes first.
    const pairing = new Pairing(now);
    pairing.join(all, (each) => [each.node, likeness(each)]);
    if (scrollOf(snapshot) === this.scroll) this.pairInSameView(pairing, recent);
    for (const pool of [recent, all.filter(isFree)]) this.pairEqual(pairing, pool);
    this.pairEditedInPlace(pairing, all);
    if (!this.rows.turnedOver(this.previous, now)) this.pairEditedAndReplaced(pairing, recent);

    this.previous = now.map((each) => ({ ...each, id: pairing.ids.get(each) ?? `e${++this.count}` }));
    this.scroll = scrollOf(snapshot);
    // A node that now serves another control is no longer the old one's.
    const taken = new Set(now.map(({ node }) => node));
    for (const old of this.known.values())
      if (taken.has(old.node)) this.known.set(old.id, { ...old, node: '' });
    for (const each of this.previous) this.known.set(each.id, each);
    return this.previous;
  }

  /** With nothing scrolled, an equal control may have moved, and wholly equal ones are told apart by their boxes. */
  private pairInSameView(pairing: Pairing, recent: Identified[]): void {
    const equal = (each: Sighting): unknown[] => [likeness(each), pageOf(each)];
    pairing.join(recent, equal);
    if (this.previous.length === pairing.now.length)
      pairing.join(recent, (each) => [equal(each), each.control.box]);
  }

  private pairEqual(pairing: Pairing, pool: Identified[]): void {
    pairing.join(pool, (each) => [likeness(each), pageOf(each), each.path]);
    // A list's only row does not look like a row, until it gets a neighbour.
    pairing.join(
      pool,
      (each) => [kindOf(each), each.traits, each.near, pageOf(each)],
      ([each, old]) => isInRow(each) !== isInRow(old),
    );
  }

  private pairEditedInPlace(pairing: Pairing, all: Identified[]): void {
    const sameNode = pairing.find(all, ({ node }) => [node]);
    // Where a list puts other rows into the same nodes, a like label proves nothing.
    const isRecycling = sameNode.some(([each, old]) => !this.rows.areSame(each, old));
    const edited = sameNode.filter(([each, old]) =>
      this.isEdited(each, old, isInRow(old) ? isRecycling : this.isLooseTwin(old)),
    );
    const isRenamed = ([each, old]: Pair): boolean =>
      !isInRow(each) && each.control.name !== old.control.name;
    const areTooMany = edited.filter(isRenamed).length > MOST_RENAMED;
    pairing.accept(edited.filter((pair) => !(areTooMany && isRenamed(pair))));
  }

  private pairEditedAndReplaced(pairing: Pairing, recent: Identified[]): void {
    const place = (each: Sighting): unknown[] => [
      [kindOf(each), each.traits, pageOf(each), this.rows.labelOf(each), this.isLooseTwin(each) && each.near],
      each.contexts.map(({ row, texts }) => !row && texts),
    ];
    const isAkin = ([each, old]: Pair): boolean => shareText(each.near, old.near);
    pairing.join(recent, (each) => [place(each), each.path], isAkin);
    pairing.join(recent, (each) => !this.twins.has(kindOf(each)) && place(each), isAkin);
  }

  /** Outside a row, only the words near them tell twins apart. */
  private isLooseTwin(sighting: Sighting): boolean {
    return this.twins.has(kindOf(sighting)) && !isInRow(sighting);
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
