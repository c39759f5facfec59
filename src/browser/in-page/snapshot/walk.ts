// The first half of a snapshot: one pass over a frame's flat tree, which keeps only what is drawn within the scope.
//
//   <li>Ann <span hidden>old</span> <button>Edit</button></li>
//
// becomes a `DrawnElement` for the item, holding the text run "Ann" and a button `ControlCandidate`. compose.ts then
// drops the covered candidates and writes the rest out in reading order. The walk runs at every step, so it reads as
// few styles and boxes as it can, and skips subtrees that are off the screen.
import { area, type Box, intersect } from '../../../base/geometry.js';
import { type FrameView, LIMITS } from '../../snapshot/frame-types.js';
import type { Overflow } from '../../snapshot-types.js';
import { drawnBox, NOWHERE, overflowOf, toBox } from '../boxes.js';
import { viewportBox } from '../viewport.js';
import { editorBoxOf } from '../input/editors.js';
import { HoverRules } from '../hover-rules.js';
import {
  actionCursorOf,
  cueOf,
  dropGutter,
  dropScrollBar,
  keepOnlyControls,
  mayAppearOnHover,
  offerByCue,
  offerHover,
  withSoleControl,
} from './clickables.js';
import { addGaugeText, addGeneratedText, isGauge, isInnermost, readDrawing } from './drawings.js';
import { arrangeRows } from './tables.js';
import type { Layer } from './occlusion.js';
import {
  attribute,
  childrenOf,
  isElement,
  isTextNode,
  matches,
  rectOf,
  rootOf,
  styleOf,
  tagOf,
} from '../flat-tree.js';
import { isOffScreen, OffScreenSearch } from './off-screen.js';
import type { DrawnElement, Visit } from './parts.js';
import {
  type Clip,
  clipped,
  isClippedAway,
  type Ancestry,
  positioned,
  rootAncestry,
  scrollable,
  scrollsPage,
} from './ancestry.js';
import { PossibleHosts } from './possible-hosts.js';
import { controlRole, isListBox, isPicture, layoutOf, standInFor, thumbFor } from './roles.js';
import { drawnText, endsLine, isTransparent, whiteSpaceOf } from './runs.js';

const NEVER_DRAWN = new Set('head script style template noscript defs symbol title desc metadata'.split(' '));
const LEAVES = new Set('input textarea img canvas video audio iframe frame embed progress meter'.split(' '));
const FIELDS = new Set(['input', 'select', 'textarea']);

export class Walk {
  readonly hosts = new PossibleHosts();
  readonly layers: Layer[] = [];
  readonly shadowRoots: ShadowRoot[] = [];
  readonly cuts = new Set<string>();
  readonly more: Overflow;
  readonly top: Clip;
  hasUnreadable = false;
  hasModal = false;
  private readonly wholePage: boolean;
  private readonly offScreen: OffScreenSearch;
  private readonly hoverRules = new HoverRules();
  /** Ancestors of the element being visited: those that reveal more on hover, and the boxes of editors, with their fields. */
  private readonly hoverHosts = new Set<Element>();
  private readonly editors = new Map<Element, Element>();
  private readonly deadline = performance.now() + LIMITS.walkMs;
  private elements = 0;
  private stopped = false;

  constructor(private readonly frame: FrameView) {
    const root = document.scrollingElement ?? document.documentElement;
    const view = intersect(viewportBox(), frame.window ?? viewportBox()) ?? NOWHERE;
    this.wholePage = frame.scope === 'page';
    this.more = root
      ? overflowOf(root, getComputedStyle(document.body ?? root))
      : { above: 0, below: 0, left: 0, right: 0 };
    this.top = { view, reach: this.wholePage ? scrollable(viewportBox(), this.more) : view };
    this.offScreen = new OffScreenSearch(view, this.hosts, (depth) => this.mayGoOn(depth));
  }

  run(): DrawnElement | undefined {
    const { top, wholePage } = this;
    const fixed = { view: top.view, reach: wholePage ? viewportBox() : top.view };
    const ancestry = rootAncestry(top, fixed, this.frame.inert);
    const root = document.documentElement as Element | null;
    return root ? this.visit(root, ancestry, viewportBox(), 0) : undefined;
  }

  private mayGoOn(depth: number): boolean {
    if (this.stopped) return false;
    if (
      ++this.elements > LIMITS.elements ||
      (this.elements % 256 === 0 && performance.now() > this.deadline)
    ) {
      this.cuts.add('the end of a page that is too large to read at once');
      this.stopped = true;
    } else if (depth > LIMITS.depth) this.cuts.add(`elements nested more than ${LIMITS.depth} deep`);
    return !this.stopped && depth <= LIMITS.depth;
  }

  private visit(element: Element, outer: Ancestry, around: Box, depth: number): DrawnElement | undefined {
    const tag = tagOf(element);
    if (NEVER_DRAWN.has(tag) || !this.mayGoOn(depth)) return undefined;
    const style = styleOf(element);
    const { position } = style;
    // A region of an image map has no box, yet takes clicks.
    const display = tag === 'area' ? 'inline' : style.display;
    if (display === '' && element.parentElement) this.hosts.add(element.parentElement);
    if (display === 'none') this.noteHidden(element, around);
    if (display === 'none' || display === '') return undefined;
    const declared = attribute(element, 'role');
    const layout = layoutOf(tag, declared, display);
    const part: DrawnElement = { element, layout, children: [], controlCount: 0 };
    const editor = tag === 'textarea' || declared === 'textbox' ? editorBoxOf(element) : undefined;
    if (editor && editor !== element) return void this.editors.set(editor, element);
    const thumb = tag === 'input' && thumbFor(element);
    if (thumb)
      return {
        ...part,
        candidate: { role: 'slider', element, rendered: thumb, box: drawnBox(thumb), ancestry: outer },
      };
    // A transparent field is often laid over the drawing of one, and takes its clicks.
    if (style.opacity === '0' && !FIELDS.has(tag)) {
      this.noteHidden(element, around);
      return layout === 'cell' ? part : undefined;
    }

    let ancestry = positioned(outer, position, element, this.top);
    const flows = display === 'contents' || (display === 'inline' && position === 'static');
    const own = flows ? undefined : rectOf(element);
    const box = own ? toBox(own) : around;
    if (own && !this.wholePage && isOffScreen(element, box, ancestry)) {
      const { offScreen } = this;
      const leads = ancestry.searched ? offScreen.leads.has(element) : offScreen.search(element, depth);
      if (!leads) return layout === 'inline' ? undefined : part;
      ancestry = { ...ancestry, searched: true };
    }
    if (own && (position === 'absolute' || area(box) <= 1) && isClippedAway(style)) return undefined;
    if (ancestry !== outer && tag === 'dialog' && matches(element, ':modal')) {
      this.hasModal = true;
      ancestry = { ...ancestry, behind: false, inert: this.frame.inert };
    }
    if (attribute(element, 'inert') !== null) ancestry = { ...ancestry, inert: true };
    this.hosts.addIfResized(element, tag, own);

    const visible = style.visibility === 'visible';
    if (position === 'fixed' && !outer.pinned) part.isFixed = true;
    if (!visible) this.noteHidden(element, around);
    if (visible && own && position !== 'static')
      this.layers.push({ element, style, position, box, ancestry });
    const standsFor = tag === 'label' ? (element as HTMLLabelElement).control : null;
    const control = standsFor && standInFor(standsFor) === element ? standsFor : element;
    if (tag === 'input' && standInFor(element)) return undefined;
    const role =
      control === element
        ? controlRole(element, tag, declared)
        : controlRole(control, tagOf(control), attribute(control, 'role'));
    const cursor = actionCursorOf(style);
    const cue = role || !visible ? undefined : cueOf(element, tag, declared, cursor, ancestry);

    let inner = ancestry;
    let more: Overflow | undefined;
    if (own && style.overflow !== 'visible' && !scrollsPage(tag)) {
      ({ inner, more } = clipped(ancestry, element, style, box, this.wholePage, this.hoverRules));
    }
    // An open select's list is in the top layer.
    if (tag === 'select' && matches(element, ':open')) inner = { ...ancestry, ...this.top, pinned: true };
    if (position !== 'static' || (own && inner.view !== inner.absolute.view && style.transform !== 'none')) {
      inner = { ...inner, absolute: inner };
    }
    if (role || cue === 'cursor' || cue === 'drag')
      inner = { ...inner, cursor, inside: role ?? 'clickable', control: part };
    else if (cursor !== inner.cursor) inner = { ...inner, cursor };
    if (!inner.struck && style.textDecorationLine.includes('line-through'))
      inner = { ...inner, struck: true };

    const visit = { part, tag, style, box, visible, inner, depth };
    const isEmpty = this.visitContents(visit);
    if (!visible) return part;
    const drawn = (): Box => drawnBox(element, own && box);
    const offer = (role: string): void => {
      part.candidate = withSoleControl(part, {
        role,
        element: control,
        rendered: element,
        box: drawn(),
        ancestry,
        more,
      });
    };
    if (isGauge(tag, declared)) addGaugeText(part, inner);
    else if (role ? !LEAVES.has(tag) : !isEmpty && !LEAVES.has(tag) && isInnermost(part))
      addGeneratedText(part, inner);
    if (declared && /^(grid|treegrid|table)$/.test(declared)) arrangeRows(part);
    const field = this.editors.get(element);
    if (field) {
      keepOnlyControls(part);
      part.candidate = { role: 'textbox', element: field, rendered: element, box: drawn(), ancestry };
    } else if (role) offer(role);
    else if (tag === 'iframe' || tag === 'frame') part.frame = ancestry;
    else if (more) offer('pane');
    else if (tag === 'canvas') offer('canvas');
    else {
      if (cue) offerByCue(part, cue, drawn(), ancestry);
      const drawing =
        (isEmpty || isPicture(tag, declared)) && readDrawing(part, isPicture(tag, declared), inner);
      if (drawing === 'image') offer('image');
      else if (drawing) this.hasUnreadable = true;
    }
    if (this.hoverHosts.has(element)) offerHover(part, drawn(), ancestry);
    return part;
  }

  /** `around` is the box of the hidden element's nearest measured ancestor. */
  private noteHidden(element: Element, around: Box): void {
    const host = mayAppearOnHover(element, around) && this.hoverRules.hostOf(element);
    if (host) this.hoverHosts.add(host);
  }

  /** Walks an element's children, and says whether it has none. */
  private visitContents(visit: Visit): boolean {
    const { part, tag, style, box, visible, inner, depth } = visit;
    const { element } = part;
    if (LEAVES.has(tag)) return false;
    if (tag === 'select' && !isListBox(element as HTMLSelectElement) && !matches(element, ':open'))
      return false;
    const root = rootOf(element);
    if (root) this.shadowRoots.push(root);
    let nodes = childrenOf(element);
    if (tag === 'details' && !(element as HTMLDetailsElement).open) {
      nodes = nodes.filter((node) => node instanceof Element && tagOf(node) === 'summary').slice(0, 1);
    } else if (part.layout !== 'inline' && style.contentVisibility === 'hidden') return false;

    let isEmpty = true;
    let legible: boolean | undefined;
    let keeps: boolean | undefined;
    for (const node of nodes) {
      if (isElement(node)) {
        isEmpty = false;
        const child = this.visit(node, inner, box, depth + 1);
        if (!child) continue;
        if (child.candidate?.role === 'textbox') dropGutter(part, child);
        if (child.candidate?.role === 'pane') dropScrollBar(part, child);
        part.children.push(child);
        part.controlCount += child.controlCount + (child.candidate || child.frame ? 1 : 0);
      } else if (isTextNode(node)) {
        const { data } = node;
        const isBlank = !/\S/.test(data);
        isEmpty &&= isBlank;
        if (!isBlank) legible ??= visible && (!isTransparent(style.color) || style.backgroundClip === 'text');
        const text = isBlank ? data : legible && drawnText(node, data, visit, this.hosts);
        if (!text) continue;
        const keepsBreaks = text.includes('\n') && (keeps ??= whiteSpaceOf(style) !== 'collapse');
        // The line breaks between blocks in the markup are not drawn.
        if (isBlank && !keepsBreaks && text.includes('\n') && endsLine(part)) continue;
        part.children.push({ text, node, parent: element, around: box, ancestry: inner, keepsBreaks });
      }
    }
    if (isEmpty) this.hosts.add(element, tag);
    return isEmpty;
  }
}
