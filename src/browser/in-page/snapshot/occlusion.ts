import { area, type Box, centre, contains, encloses, intersect, type Point } from '../../../base/geometry.js';
import type { FrameView } from '../../snapshot/frame-types.js';
import { contentsBox, isThin, toBox, uncoveredPart } from '../boxes.js';
import { viewportBox } from '../viewport.js';
import {
  childrenOf,
  closest,
  isElement,
  isWithin,
  rectOf,
  styleOf,
  tagOf,
  unclobbered,
} from '../flat-tree.js';
import { hitAt, pointsOn, reaches } from '../hit-test.js';
import type { ControlCandidate, TextRun } from './parts.js';
import type { Ancestry } from './ancestry.js';
import { hasBackground } from './runs.js';
import { isDisabled } from './states.js';

/** A positioned element, which may lie over others. */
export interface Layer {
  element: Element;
  style: CSSStyleDeclaration;
  position: string;
  box: Box;
  ancestry: Ancestry;
}

const LARGEST_THUMB = 48;
const OPAQUE_TAGS = new Set(['iframe', 'img', 'video']);

const isPainted = ({ element, style }: Layer): boolean =>
  hasBackground(style) || OPAQUE_TAGS.has(tagOf(element)) || style.backdropFilter !== 'none';

/** A pop-up is often a transparent, positioned wrapper round a painted panel. The panel then counts as positioned too. */
function panelsIn(wrapper: Layer): Layer[] {
  const isLarge = ({ width, height }: Box): boolean => Math.min(width, height) > LARGEST_THUMB;
  if (wrapper.position === 'relative' || !isLarge(wrapper.box) || isPainted(wrapper)) return [];
  return childrenOf(wrapper.element)
    .filter(isElement)
    .flatMap((element) => {
      const box = intersect(toBox(rectOf(element)), wrapper.box);
      if (!box || !isLarge(box)) return [];
      const inner = { ...wrapper, element, style: styleOf(element), box };
      if (!/^(static|relative)$/.test(inner.style.position) || inner.style.visibility !== 'visible')
        return [];
      return isPainted(inner) ? [inner] : panelsIn(inner);
    });
}

/** Decides what is hidden behind something else. Text is hit-tested only where a painted layer overlaps it. */
export class Occlusion {
  private readonly layers: Layer[];
  private readonly painted: Layer[];
  /** Those that are out of the page's flow and larger than a thumb, a badge or a scroll bar. */
  private readonly popups: Layer[];
  /** A backdrop over the whole viewport, which would also lie over anything scrolled into it. */
  private readonly hasBackdrop: boolean;

  constructor(
    layers: Layer[],
    private readonly hasModal: boolean,
    private readonly frame: FrameView,
  ) {
    this.layers = layers
      .flatMap((layer) => {
        const box = intersect(layer.box, layer.ancestry.view);
        return box ? [{ ...layer, box }, ...panelsIn({ ...layer, box })] : [];
      })
      .filter(({ style }) => style.pointerEvents !== 'none');
    this.popups = this.layers.filter(
      ({ position, box }) =>
        position !== 'relative' && Math.max(box.width, box.height) > LARGEST_THUMB && !isThin(box),
    );
    const painted = this.layers.filter((layer) => layer.position !== 'relative' && isPainted(layer));
    this.hasBackdrop = frame.scope === 'page' && painted.some((layer) => this.isBackdrop(layer));
    // On the whole page, a bar that the text scrolls under hides none of it.
    const scrollsUnder = frame.scope === 'page' && !this.hasBackdrop;
    this.painted = painted.filter(({ position }) => !scrollsUnder || position === 'absolute');
  }

  /** The box to report for a control that is within the scope and that the mouse could reach. */
  boxOf(candidate: ControlCandidate): Box | undefined {
    const { element, rendered, ancestry } = candidate;
    const box = this.reachableBox(candidate);
    if (!box || !encloses(ancestry.view, box)) return box;
    // A menu or a bar may lie over a part of it. Small layers are a control's own parts, such as a slider's thumb.
    const covers = this.popups.flatMap((layer) => {
      const overlap = intersect(layer.box, box);
      if (!overlap || encloses(layer.box, box) || encloses(box, layer.box)) return [];
      const hit = isWithin(rendered, layer.element) ? undefined : hitAt(centre(overlap));
      return hit && isWithin(hit, layer.element) && !reaches(hit, element, rendered) ? [layer.box] : [];
    });
    return [...this.frame.coveredAreas, ...covers].reduce(uncoveredPart, box);
  }

  private reachableBox({ element, rendered, box, ancestry, role }: ControlCandidate): Box | undefined {
    if (ancestry.inert || this.isBehindModal(ancestry)) return undefined;
    const within = intersect(box, ancestry.reach);
    if (!within || Math.min(within.width, within.height) < 2) return undefined;
    const visible = intersect(box, ancestry.view);
    if (!visible || Math.min(visible.width, visible.height) < 2)
      return this.isBehindBackdrop(ancestry) ? undefined : box;
    // Pictures and disabled controls are listed though a hit test may pass through them to an ancestor.
    const takesNoClicks = (): boolean => role === 'image' || role === 'canvas' || isDisabled(element);
    // Most are hit at their centre, and need no more measuring.
    const middle = centre(visible);
    if (!this.isCoveredByAncestor(middle) && reaches(hitAt(middle), element, rendered)) return visible;
    for (const point of pointsOn(rendered, visible)) {
      const hit = this.isCoveredByAncestor(point) ? undefined : hitAt(point);
      if (reaches(hit, element, rendered)) return visible;
      if (!hit || !takesNoClicks()) continue;
      if (isWithin(rendered, hit) || !this.isCoveredAt(point, hit, rendered)) return visible;
    }
    return undefined;
  }

  hidesText({ node, parent, around, ancestry }: TextRun): boolean {
    if (this.isBehindModal(ancestry)) return true;
    const { coveredAreas } = this.frame;
    const over = this.painted.filter(
      (layer) => intersect(layer.box, around) && !unclobbered(layer.element).contains(parent),
    );
    if (over.length === 0 && coveredAreas.length === 0 && !this.hasBackdrop) return false;
    const box = intersect(node === parent ? around : contentsBox(node), ancestry.view);
    if (!box) return this.isBehindBackdrop(ancestry);
    const y = box.y + box.height / 2;
    return [0.5, 0.1, 0.9].every((share) => {
      const point = { x: box.x + box.width * share, y };
      if (this.isCoveredByAncestor(point)) return true;
      if (!over.some((layer) => contains(layer.box, point))) return false;
      const hit = hitAt(point);
      if (!hit || isWithin(hit, parent) || getComputedStyle(parent).pointerEvents === 'none') return false;
      return this.isCoveredAt(point, hit, parent);
    });
  }

  /** What is drawn over a frame, as boxes. Nothing, if none of the frame can be reached. */
  coveredAreasOf(frame: Element, box: Box, ancestry: Ancestry): Box[] | undefined {
    if (this.isBehindModal(ancestry)) return undefined;
    const visible = intersect(box, ancestry.view);
    if (!visible) return this.isBehindBackdrop(ancestry) ? undefined : [];
    const showsAt = (point: Point): boolean => {
      const hit = hitAt(point);
      return !hit || isWithin(frame, hit);
    };
    if (![...pointsOn(frame, visible)].some(showsAt)) return undefined;
    const overlaps = this.layers.flatMap(({ element, box }) => {
      const overlap = isWithin(frame, element) ? undefined : intersect(box, visible);
      const hit = overlap && hitAt(centre(overlap));
      return overlap && hit && isWithin(hit, element) ? [overlap] : [];
    });
    return [...this.frame.coveredAreas, ...overlaps];
  }

  private isBehindModal(ancestry: Ancestry): boolean {
    return this.hasModal && ancestry.behind;
  }

  private isBehindBackdrop(ancestry: Ancestry): boolean {
    return this.hasBackdrop && !ancestry.pinned;
  }

  private isCoveredByAncestor(point: Point): boolean {
    return this.frame.coveredAreas.some((covered) => contains(covered, point));
  }

  /** Whether a painted layer lies over `element` at a point where the mouse reaches `hit`. */
  private isCoveredAt({ x, y }: Point, hit: Element, element: Element): boolean {
    const isPaintedLayer = (each: Element): boolean => this.painted.some((layer) => layer.element === each);
    const layer = closest(hit, isPaintedLayer);
    if (layer && !isWithin(element, layer)) return true;
    // The topmost element may be a dialog's transparent wrapper, above its backdrop.
    for (const each of document.elementsFromPoint(x, y)) {
      if (isWithin(element, each) || isWithin(each, element)) return false;
      if (isPaintedLayer(each)) return true;
    }
    return false;
  }

  private isBackdrop({ element, position, box }: Layer): boolean {
    const viewport = viewportBox();
    if (position !== 'fixed' || !encloses(viewport, box) || area(box) < 0.9 * area(viewport)) return false;
    return [...pointsOn(element, box)].some(({ x, y }) => {
      const stack = (unclobbered(element).getRootNode() as Document).elementsFromPoint(x, y);
      const index = stack.indexOf(element);
      return index >= 0 && stack.slice(index).some((below) => !isWithin(element, below));
    });
  }
}
