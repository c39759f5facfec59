// Gives each control of an episode an id that lasts from snapshot to snapshot, for the `anchors` route.
//
//   step 1:  Ann [e1 Delete]   Bob [e2 Delete]
//   step 2:  Cy [e3 Delete]    Bob [e2 Delete]   Ann [e1 Delete]
//
// holds whether the page moved its nodes, replaced them, or put other text into them. `identify` pairs the new
// controls with the known ones in rounds, the surest evidence first. A round pairs two only if neither has a rival, and
// a control that is left over gets a new id: a wrong id would send an action to another row.
import { scrollOf } from '../../browser/snapshot/changes.js';
import type { Snapshot } from '../../browser/snapshot-types.js';
import { type IdentifiedControl, type ControlPair, Pairing, type ObservedControl } from './pairing.js';
import { RowLabels, shareText } from './row-labels.js';

/** If more controls than this change their names at once, their nodes have been reused for other controls. */
const MAX_RENAMED = 2;

const isInRow = ({ contexts }: ObservedControl): boolean => contexts.some(({ row }) => row);

const kindOf = ({ control }: ObservedControl): string => `${control.role} ${control.name}`;

/** The roles and names that more than one control has. */
function twinsIn(controls: ObservedControl[]): string[] {
  const seen = new Set<string>();
  return controls.map(kindOf).filter((kind) => seen.has(kind) || !seen.add(kind));
}

/** Everything that describes a control and its surroundings, apart from its node and its position. */
function descriptionOf({ control, traits, contexts, near }: ObservedControl): unknown[] {
  const row = contexts.find((context) => context.row);
  const around = contexts.map((context) =>
    context === row ? [row.row?.key, row.row?.values] : context.texts[0],
  );
  return [control.role, control.name, control.title ?? control.icon, traits, near, around];
}

/** The address that a control belongs to. A row's has no query, since sorting a list often changes that. */
function pageOf(observed: ObservedControl): string {
  return isInRow(observed) ? observed.url.replace(/\?[^#]*/, '') : observed.url;
}

/** The ids of one episode. */
export class LastingIds {
  private readonly known = new Map<string, IdentifiedControl>();
  private readonly rows = new RowLabels();
  /** The roles and names that two controls have had at once. */
  private readonly twins = new Set<string>();
  private previous: IdentifiedControl[] = [];
  private scroll = '';
  private count = 0;

  /** The control that an id was last given to. */
  recall(id: string): IdentifiedControl | undefined {
    return this.known.get(id);
  }

  identify(snapshot: Snapshot): IdentifiedControl[] {
    const { listed, elsewhere } = snapshot.anchors!;
    const now = listed.map((each): ObservedControl => ({ ...each, url: snapshot.url }));
    this.rows.learn(now);
    for (const kind of twinsIn(now)) this.twins.add(kind);
    // A control that is still on the page, out of sight, has not been replaced by its twin.
    const isFree = ({ node, frames }: ObservedControl): boolean =>
      ![node, ...frames].some((each) => each in elsewhere);
    const all = [...this.known.values()];
    const recent = this.previous.filter(isFree);

    const pairing = new Pairing(now);
    pairing.join(all, (each) => [each.node, descriptionOf(each)]);
    if (scrollOf(snapshot) === this.scroll) this.pairInSameView(pairing, recent);
    for (const pool of [recent, all.filter(isFree)]) this.pairEqual(pairing, pool);
    this.pairEditedInPlace(pairing, all);
    if (!this.rows.wereRowsReplaced(this.previous, now)) this.pairEditedAndReplaced(pairing, recent);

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
  private pairInSameView(pairing: Pairing, recent: IdentifiedControl[]): void {
    const equal = (each: ObservedControl): unknown[] => [descriptionOf(each), pageOf(each)];
    pairing.join(recent, equal);
    if (this.previous.length === pairing.now.length)
      pairing.join(recent, (each) => [equal(each), each.control.box]);
  }

  private pairEqual(pairing: Pairing, pool: IdentifiedControl[]): void {
    pairing.join(pool, (each) => [descriptionOf(each), pageOf(each), each.path]);
    // A list's only row does not look like a row, until it gets a neighbour.
    pairing.join(
      pool,
      (each) => [kindOf(each), each.traits, each.near, pageOf(each)],
      ([each, old]) => isInRow(each) !== isInRow(old),
    );
  }

  private pairEditedInPlace(pairing: Pairing, all: IdentifiedControl[]): void {
    const sameNode = pairing.find(all, ({ node }) => [node]);
    // Once a list has put another row into any node, a node's row must be unchanged for it to keep its id.
    const isRecycling = sameNode.some(([each, old]) => !this.rows.areSame(each, old));
    const edited = sameNode.filter(([each, old]) =>
      this.isEdited(each, old, isInRow(old) ? isRecycling : this.isTwinOutsideRows(old)),
    );
    const isRenamed = ([each, old]: ControlPair): boolean =>
      !isInRow(each) && each.control.name !== old.control.name;
    const areTooMany = edited.filter(isRenamed).length > MAX_RENAMED;
    pairing.accept(edited.filter((pair) => !(areTooMany && isRenamed(pair))));
  }

  private pairEditedAndReplaced(pairing: Pairing, recent: IdentifiedControl[]): void {
    const position = (each: ObservedControl): unknown[] => [
      [
        kindOf(each),
        each.traits,
        pageOf(each),
        this.rows.labelOf(each),
        this.isTwinOutsideRows(each) && each.near,
      ],
      each.contexts.map(({ row, texts }) => !row && texts),
    ];
    const sharesText = ([each, old]: ControlPair): boolean => shareText(each.near, old.near);
    pairing.join(recent, (each) => [position(each), each.path], sharesText);
    pairing.join(recent, (each) => !this.twins.has(kindOf(each)) && position(each), sharesText);
  }

  /** Outside a row, only the words near them tell twins apart. */
  private isTwinOutsideRows(observed: ObservedControl): boolean {
    return this.twins.has(kindOf(observed)) && !isInRow(observed);
  }

  /** Whether a node that says something else now is still the same control. */
  private isEdited(now: ObservedControl, old: ObservedControl, isStrict: boolean): boolean {
    const differs = (read: (each: ObservedControl) => unknown): boolean =>
      JSON.stringify(read(now)) !== JSON.stringify(read(old));

    const titles = ({ contexts }: ObservedControl): unknown => contexts.map(({ texts }) => texts[0]);
    if (!this.rows.areSame(now, old) || (isStrict && differs(({ near }) => near))) return false;
    if (differs(({ control }) => control.name) && differs(({ traits }) => traits)) return false;
    return !(differs(pageOf) && differs(titles));
  }
}
