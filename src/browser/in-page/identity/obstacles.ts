// What lies between the mouse and a control.
import { type Box, centre, contains } from '../../../base/geometry.js';
import type { Obstacle } from '../../snapshot-types.js';
import { viewportBox } from '../viewport.js';
import { DIALOG, titleOf } from './contexts.js';
import type { Layer } from '../snapshot/occlusion.js';
import { closest, isWithin, matches, parentOf, styleOf, unclobbered } from '../flat-tree.js';
import { hitAt } from '../hit-test.js';
import { elementKey, nodeName } from '../registry.js';

const MAX_CONTROLS = 5;

const nameless = (kind: string): Obstacle => ({ kind, texts: [], controls: [] });

/** The outermost positioned thing round `hit` that `rendered` is not part of. */
function layerAround(hit: Element, rendered: Element): Element {
  let layer = hit;
  const shared = closest(hit, (each) => isWithin(rendered, each));
  for (let each: Element | undefined = hit; each && each !== shared; each = parentOf(each)) {
    const { position } = styleOf(each);
    if (position === 'fixed' || matches(each, DIALOG)) return each;
    if (position !== 'static') layer = each;
  }
  return layer;
}

export class Obstacles {
  private readonly known = new Map<Element, Obstacle>();

  /** `reachable` are the controls that nothing covers. */
  constructor(
    private readonly layers: Layer[],
    private readonly reachable: Element[],
    private readonly coveredAreas: Box[],
  ) {}

  /** `visible` is absent for a control out of view, which only a backdrop over everything can cover. */
  over(rendered: Element, visible: Box | undefined): Obstacle {
    const point = centre(visible ?? viewportBox());
    if (this.coveredAreas.some((covered) => contains(covered, point)))
      return nameless('something outside its frame');
    const hit = hitAt(point);
    if (!hit || isWithin(rendered, hit)) return nameless('a part of the page that takes no clicks');
    const layer = layerAround(hit, rendered);
    if (!this.known.has(layer)) this.known.set(layer, this.describe(layer));
    return this.known.get(layer)!;
  }

  private describe(layer: Element): Obstacle {
    const shown = this.dialogFor(layer);
    const controls = this.reachable
      .filter((control) => isWithin(control, shown))
      .slice(0, MAX_CONTROLS)
      .map((control) => nodeName(elementKey(control)));
    const kind = styleOf(shown).position === 'static' ? 'another element' : 'overlay';
    return { kind: matches(shown, DIALOG) ? 'dialog' : kind, texts: titleOf(shown), controls };
  }

  /** A backdrop has no title, and what must be dismissed is the dialog inside it or drawn on top of it. */
  private dialogFor(layer: Element): Element {
    if (matches(layer, DIALOG)) return layer;
    const inner = [...unclobbered(layer).querySelectorAll(DIALOG)].find((each) => each.checkVisibility());
    if (inner || titleOf(layer).length > 0) return inner ?? layer;
    const { previousElementSibling: before, nextElementSibling: after } = unclobbered(layer);
    const live = this.layers
      .filter(({ position }) => position === 'fixed' || position === 'absolute')
      .map(({ element }) => element)
      .filter((element) => element === before || element === after || matches(element, DIALOG));
    return live.findLast((element) => this.reachable.some((each) => isWithin(each, element))) ?? layer;
  }
}
