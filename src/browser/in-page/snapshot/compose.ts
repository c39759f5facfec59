// The second half of a snapshot: turns the walk's tree into a flat run of items, in reading order.
//
//   <tr><td>Ann</td><td><button>Edit</button></td></tr>
//
// becomes: open a row, the cells ["Ann", ""], the button "Edit", close. capture.ts sorts such runs into blocks.
import { type Box, centre, contains, intersect } from '../../../base/geometry.js';
import { type FrameControl, type FrameItem, type FrameView, LIMITS } from '../../snapshot/frame-types.js';
import { cellsOf, textOf } from '../../snapshot/content.js';
import { boxInFrame } from '../../snapshot/placement.js';
import { NOWHERE, placementOf, toBox } from '../boxes.js';
import type { Occlusion } from './occlusion.js';
import { describe } from './describe.js';
import { passStateToControl } from './states.js';
import { rectOf } from '../flat-tree.js';
import { isControlOrFrame, isEdge, isGroup, isText } from './grouping.js';
import { indentationOf, separatorOf } from './runs.js';
import { cellsIn, joinRow, RowSpans } from './tables.js';
import { accessibleText, explicitName, shorten, normaliseSpace } from './names.js';
import type { ControlCandidate, DrawnElement, TextRun } from './parts.js';
import type { Ancestry } from './ancestry.js';
import { elementKey, listening, lookUp } from '../registry.js';
import { PICTURE_ROLES } from './roles.js';

/** Punctuation between two links, which is dropped. */
const SEPARATOR = /^[,.;:|·/()»›，。、]{1,2}$/;

const STRIKE = '~~';
/** Marks round a label, such as a colon or a star, which CSS often adds. */
const LABEL_MARKS = /^[^\p{L}\p{N}]{1,3}|[^\p{L}\p{N}]{1,3}$/gu;

/** A shape in a drawing cannot hold its label, which is instead a text that is drawn on it straight afterwards. */
function labelOnShape(
  { element, box }: ControlCandidate,
  later: DrawnElement['children'],
): { name: string; labels: Element[] } {
  const textsIn = (parts: DrawnElement['children']): Element[] =>
    parts.flatMap((part) => {
      if ('text' in part || part.candidate) return [];
      return part.element instanceof SVGTextElement ? part.element : textsIn(part.children.slice(0, 8));
    });
  const labels =
    element instanceof SVGGeometryElement
      ? textsIn(later).filter((text) => contains(box, centre(rectOf(text))))
      : [];
  return { name: labels.map(accessibleText).join(' '), labels };
}

export class Composer {
  readonly frames: Element[] = [];
  readonly offered = new Map<ControlCandidate, { box: Box; name: string }>();
  /** Candidates that are covered, or outside the scope. */
  readonly passedOver: ControlCandidate[] = [];
  hasUnreadable = false;
  private items: FrameItem[] = [];
  private text = '';
  /** The last run of `text`, and the white space that is drawn before its first. */
  private lastRun?: TextRun;
  private indentation = '';
  private heading = false;
  private readonly rowSpans = new RowSpans();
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
  private offer(
    { candidate, children }: DrawnElement,
    siblings: DrawnElement['children'] = [],
    index = 0,
  ): void {
    const box = candidate && this.offered.size <= LIMITS.controls && this.occlusion.boxOf(candidate);
    if (candidate && box) {
      const given = explicitName(candidate.element);
      const { name, labels } =
        given.name || !(candidate.element instanceof SVGElement)
          ? given
          : labelOnShape(candidate, siblings.slice(index + 1, index + 9));
      this.offered.set(candidate, { box, name });
      const isNamed = candidate.role !== 'pane' && name.length <= LIMITS.name;
      for (const label of isNamed ? labels : [])
        if (label !== candidate.rendered) this.labels.set(label, name);
    } else if (candidate && box === undefined) this.passedOver.push(candidate);
    children.forEach((child, at) => 'children' in child && this.offer(child, children, at));
  }

  /** Runs `write`, and returns the items that it adds instead of appending them. */
  private collect(write: () => void): FrameItem[] {
    const { items, text, heading, lastRun, indentation } = this;
    Object.assign(this, { items: [], text: '', heading: false, lastRun: undefined, indentation: '' });
    write();
    this.endLine();
    const written = this.items;
    Object.assign(this, { items, text, heading, lastRun, indentation });
    return written;
  }

  private endLine(): void {
    if (!this.text) return;
    const { indentation } = this;
    const text = this.lastRun ? normaliseSpace(this.text) : '';
    this.text = this.indentation = '';
    this.lastRun = undefined;
    const last = this.items.at(-1);
    if (!text || (last && isControlOrFrame(last) && SEPARATOR.test(text))) return;
    this.items.push(this.heading ? { kind: 'heading', text } : { kind: 'text', text: indentation + text });
  }

  private push(items: FrameItem[]): void {
    this.endLine();
    for (const item of items) this.items.push(item);
  }

  private addRun(run: TextRun): void {
    const isBlank = !/\S/.test(run.text);
    if (this.characters > LIMITS.characters || (!isBlank && this.occlusion.hidesText(run))) return;
    const text = shorten(run.text, LIMITS.characters / 2);
    if (!isBlank) this.characters += text.length / 2;
    if (!run.keepsBreaks) return this.addPiece(text, run, isBlank);
    for (const [index, piece] of text.split('\n').entries()) {
      if (index > 0) this.endLine();
      if (piece) this.addPiece(piece, run, !/\S/.test(piece));
    }
  }

  private addPiece(piece: string, run: TextRun, isBlank: boolean): void {
    const { lastRun } = this;
    if (!lastRun && run.node !== run.parent) this.indentation += indentationOf(piece, run.parent);
    if (lastRun) this.text += separatorOf(lastRun, run, this.text.slice(-1) + piece.charAt(0));
    if (!isBlank) this.lastRun = run;
    this.text +=
      run.ancestry.struck && !isBlank ? piece.replace(/\S(.*\S)?/s, `${STRIKE}$&${STRIKE}`) : piece;
  }

  private add(part: DrawnElement, siblings: DrawnElement['children'] = [], index = 0): void {
    const { candidate, layout, element } = part;
    const offer = candidate && this.offered.get(candidate);
    const name = this.labels.get(element);
    if (candidate && !offer) passStateToControl(candidate);
    if (part.frame) return this.addFrame(element, part.frame);
    if (!offer && name === undefined && (layout === 'inline' || layout === 'spaced')) {
      if (layout === 'spaced') this.text += ' ';
      this.addChildren(part);
      if (layout === 'spaced') this.text += ' ';
      return;
    }
    if (!offer && name === undefined && part.controlCount === 0 && layout !== 'row' && !part.isFixed)
      return this.addBlock(part);
    let items = layout === 'row' ? this.rowItems(part) : this.collect(() => this.addBlock(part));
    if (offer) items = this.controlItems(part, candidate, offer, items);
    else if (name !== undefined && layout !== 'heading' && layout !== 'cell') {
      // A label's text is not repeated beside the control that it names.
      const repeats = (text: string): boolean =>
        !text.includes(STRIKE) && name.includes(text.replace(LABEL_MARKS, ''));
      items = items.filter((item) => !isEdge(item) && !(item.kind === 'text' && repeats(item.text)));
    }
    // A group is marked only if it mixes controls with other items, since only then does it matter what goes with what.
    const isMixed = items.length > 1 && items.some(isControlOrFrame);
    // What floats over the page has nothing to do with the text that comes before it in the markup.
    const floats = part.isFixed && items.some(isText);
    const isApart =
      candidate?.role === 'pane' || floats || (isMixed && isGroup(part, items, siblings, index));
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
    if (row.children.some((child) => 'text' in child && /\S/.test(child.text))) {
      return this.collect(() => this.addChildren(row));
    }
    const cells = cellsIn(row).map((cell) => ({
      element: cell.element,
      items: this.collect(() => this.add(cell)),
      isControl: cell.candidate !== undefined,
    }));
    return joinRow(this.rowSpans.fill(row.element, cells));
  }

  /**
   * The cells that may name a clickable row, leaving out those that name a control in it. Undefined if the row needs
   * no number, because a click on one of its controls does nothing but reach the row.
   */
  private rowNames(row: DrawnElement, items: FrameItem[]): string[] | undefined {
    const controls = items.filter((item) => item.kind === undefined);
    const cells = items.filter(isText).slice(0, 1).flatMap(cellsOf).filter(Boolean);
    const standsForRow = ({ role, name, key }: FrameControl): boolean =>
      role === 'cell' || (role === 'clickable' && name === cells[0] && !listening.has(lookUp(key)!.element));
    if (row.candidate?.role === 'clickable' && controls.some(standsForRow)) return undefined;
    const others = cells.filter((text) => !controls.some(({ name }) => name === text));
    return others.length > 0 ? others : cells;
  }

  private controlItems(
    part: DrawnElement,
    candidate: ControlCandidate,
    { box, name }: { box: Box; name: string },
    inner: FrameItem[],
  ): FrameItem[] {
    const written = inner.filter(isText);
    const all = !inner.some(isControlOrFrame);
    const isRow = part.layout === 'row';
    const texts = (isRow ? this.rowNames(part, inner) : written.map(textOf))?.map((text) => text.trimStart());
    if (!texts) return inner;
    const control: FrameControl = describe(candidate, box, name, texts, all && !isRow);
    const { role } = control;
    if (!intersect(box, candidate.ancestry.view)) control.outOfSight = true;
    else if (PICTURE_ROLES.has(role) || (!control.name && !/^(pane|cell|track)$/.test(role)))
      this.hasUnreadable = true;
    if (part.checked !== undefined) control.checked ??= part.checked;
    if (part.isTicked && control.checked === undefined) control.icon ??= 'check';
    if (part.revealsOnHover && !/^(pane|hoverable)$/.test(role)) control.revealsOnHover = true;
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
