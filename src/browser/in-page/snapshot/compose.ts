// The second half of a snapshot: turns the walk's tree into a flat run of items, in reading order.
//
//   <tr><td>Ann</td><td><button>Edit</button></td></tr>
//
// becomes: open a row, the cells ["Ann", ""], the button "Edit", close. capture.ts sorts such runs into blocks.
import { type Box, intersect } from '../../../base/geometry.js';
import { type FrameControl, type FrameItem, type FrameView, LIMITS } from '../../snapshot/frame-types.js';
import { cellsOf, textOf } from '../../snapshot/content.js';
import { boxInFrame } from '../../snapshot/placement.js';
import { NOWHERE, placementOf, toBox } from '../boxes.js';
import type { Occlusion } from './occlusion.js';
import { describe } from './describe.js';
import { rectOf } from '../flat-tree.js';
import { isControlOrFrame, isEdge, isGroup, isText, joinRow } from './grouping.js';
import { explicitName, shorten, normaliseSpace } from './names.js';
import type { ControlCandidate, DrawnElement, TextRun } from './parts.js';
import type { Ancestry } from './ancestry.js';
import { elementKey } from '../registry.js';
import { PICTURE_ROLES } from './roles.js';

/** Punctuation between two links, which is dropped. */
const SEPARATOR = /^[,.;:|·/()»›，。、]{1,2}$/;

export class Composer {
  readonly frames: Element[] = [];
  readonly offered = new Map<ControlCandidate, { box: Box; name: string }>();
  /** Candidates that are covered, or outside the scope. */
  readonly passedOver: ControlCandidate[] = [];
  hasUnreadable = false;
  private items: FrameItem[] = [];
  private text = '';
  private heading = false;
  private characters = 0;
  /** Elements whose text is the name of an offered control, with that name. */
  private readonly labels = new Map<Element, string>();

  constructor(
    private readonly occlusion: Occlusion,
    private readonly view: FrameView,
  ) {}

  compose(root: DrawnElement): FrameItem[] {
    this.offer(root);
    return this.collect(() => this.add(root));
  }

  /** Decides which candidates get a number. This pass comes first, because a label may precede its control. */
  private offer({ candidate, children }: DrawnElement): void {
    const box = candidate && this.offered.size <= LIMITS.controls && this.occlusion.boxOf(candidate);
    if (candidate && box) {
      const { name, labels } = explicitName(candidate.element);
      this.offered.set(candidate, { box, name });
      const isNamed = candidate.role !== 'pane' && name.length <= LIMITS.name;
      for (const label of isNamed ? labels : [])
        if (label !== candidate.rendered) this.labels.set(label, name);
    } else if (candidate && box === undefined) this.passedOver.push(candidate);
    for (const child of children) if ('children' in child) this.offer(child);
  }

  /** Runs `write`, and returns the items that it adds instead of appending them. */
  private collect(write: () => void): FrameItem[] {
    const { items, text, heading } = this;
    Object.assign(this, { items: [], text: '', heading: false });
    write();
    this.endLine();
    const written = this.items;
    Object.assign(this, { items, text, heading });
    return written;
  }

  private endLine(): void {
    if (!this.text) return;
    const text = normaliseSpace(this.text);
    this.text = '';
    const last = this.items.at(-1);
    if (!text || (last && isControlOrFrame(last) && SEPARATOR.test(text))) return;
    this.items.push({ kind: this.heading ? 'heading' : 'text', text });
  }

  private push(items: FrameItem[]): void {
    this.endLine();
    for (const item of items) this.items.push(item);
  }

  private addRun(run: TextRun): void {
    if (this.characters > LIMITS.characters || (/\S/.test(run.text) && this.occlusion.hidesText(run))) return;
    const text = shorten(run.text, LIMITS.characters / 2);
    if (/\S/.test(text)) this.characters += text.length / 2;
    for (const [index, piece] of (run.keepsBreaks ? text.split('\n') : [text]).entries()) {
      if (index > 0) this.endLine();
      this.text += piece;
    }
  }

  private add(part: DrawnElement, siblings: DrawnElement['children'] = [], index = 0): void {
    const { candidate, layout, element } = part;
    const offer = candidate && this.offered.get(candidate);
    const name = this.labels.get(element);
    if (part.frame) return this.addFrame(element, part.frame);
    if (!offer && name === undefined && (layout === 'inline' || layout === 'spaced')) {
      if (layout === 'spaced') this.text += ' ';
      this.addChildren(part);
      if (layout === 'spaced') this.text += ' ';
      return;
    }
    if (!offer && name === undefined && part.controlCount === 0 && layout !== 'row')
      return this.addBlock(part);
    let items = layout === 'row' ? this.rowItems(part) : this.collect(() => this.addBlock(part));
    if (offer) items = this.controlItems(part, candidate, offer, items);
    else if (name !== undefined && layout !== 'heading' && layout !== 'cell') {
      // A label's text is not repeated beside the control that it names.
      items = items.filter((item) => !isEdge(item) && !(item.kind === 'text' && name.includes(item.text)));
    }
    // A group is marked only if it mixes controls with other items, since only then does it matter what goes with what.
    const isMixed = items.length > 1 && items.some(isControlOrFrame);
    const isApart = candidate?.role === 'pane' || (isMixed && isGroup(part, items, siblings, index));
    const isRow = layout === 'row' || layout === 'item';
    this.push(isApart ? [{ kind: 'open', isRow }, ...items, { kind: 'close' }] : items);
  }

  private addChildren({ children }: DrawnElement): void {
    children.forEach((child, index) =>
      'text' in child ? this.addRun(child) : this.add(child, children, index),
    );
  }

  private addBlock(part: DrawnElement): void {
    this.endLine();
    const { heading } = this;
    this.heading ||= part.layout === 'heading' && !part.candidate;
    this.addChildren(part);
    this.endLine();
    this.heading = heading;
  }

  private rowItems(row: DrawnElement): FrameItem[] {
    const cellsIn = (part: DrawnElement): DrawnElement[] =>
      part.children.flatMap((child) => {
        if ('text' in child) return [];
        const isWrapper = child.layout !== 'cell' && !child.candidate;
        const inner = isWrapper ? cellsIn(child).filter(({ layout }) => layout === 'cell') : [];
        return inner.length > 0 ? inner : [child];
      });
    if (row.children.some((child) => 'text' in child && /\S/.test(child.text))) {
      return this.collect(() => this.addChildren(row));
    }
    return joinRow(cellsIn(row).map((cell) => ({ cell, items: this.collect(() => this.add(cell)) })));
  }

  private controlItems(
    { layout }: DrawnElement,
    candidate: ControlCandidate,
    { box, name }: { box: Box; name: string },
    inner: FrameItem[],
  ): FrameItem[] {
    const written = inner.filter(isText);
    const all = !inner.some(isControlOrFrame);
    const isRow = layout === 'row';
    const texts = isRow ? written.slice(0, 1).flatMap(cellsOf).filter(Boolean) : written.map(textOf);
    const control: FrameControl = describe(candidate, box, name, texts, all && !isRow);
    const { role } = control;
    if (!intersect(box, candidate.ancestry.view)) control.outOfSight = true;
    else if (PICTURE_ROLES.has(role) || (!control.name && role !== 'pane')) this.hasUnreadable = true;
    if (isRow) return [...inner, control];
    // A list box's options have lines of their own, unless some are scrolled out of it.
    if (role === 'listbox' && inner.length > 0 && !control.more) delete control.options;
    let taken = written.length - texts.length;
    return [control, ...inner.filter((item) => !isText(item) || taken-- <= 0)];
  }

  private addFrame(element: Element, ancestry: Ancestry): void {
    const box = toBox(rectOf(element));
    const within = intersect(box, ancestry.reach);
    const coveredAreas =
      within &&
      Math.min(within.width, within.height) > 2 &&
      this.occlusion.coveredAreasOf(element, box, ancestry);
    if (!coveredAreas) return;
    const placement = placementOf(element);
    const view = {
      scope: this.view.scope,
      details: this.view.details,
      window: boxInFrame(intersect(box, ancestry.view) ?? NOWHERE, placement),
      coveredAreas: coveredAreas.map((covered) => boxInFrame(covered, placement)),
      inert: ancestry.inert,
    };
    this.frames.push(element);
    this.push([{ kind: 'frame', key: elementKey(element), placement, view }]);
  }
}
