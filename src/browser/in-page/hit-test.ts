import { type Box, centre, intersect, type Point } from '../../base/geometry.js';
import { closest, isWithin, rootOf, unclobbered } from './flat-tree.js';

/** The centre first, then a grid, so that a control that is partly covered is still reached. */
const SHARES = [0.5, 0.2, 0.8, 0.04, 0.96];

/** The innermost element that the mouse would reach at a point. */
export function hitAt({ x, y }: Point): Element | undefined {
  let hit = document.elementFromPoint(x, y) ?? undefined;
  for (;;) {
    const inner = hit && rootOf(hit)?.elementFromPoint(x, y);
    if (!inner || inner === hit) return hit;
    hit = inner;
  }
}

/** Whether a click on `hit` is a click on `element`, which `rendered` is drawn for. */
export function reaches(hit: Element | undefined, element: Element, rendered: Element): boolean {
  if (!hit) return false;
  // A transparent field may lie over the label that is drawn for it.
  if (hit === element || hit === rendered || isWithin(hit, rendered)) return true;
  // A hit test on slotted text gives the shadow host, and not the control that the slot is in.
  if (rootOf(hit) && isWithin(rendered, hit)) return rendered.querySelector('slot') !== null;
  return closest(hit, (each) => each instanceof HTMLLabelElement && each.control === element) !== undefined;
}

/** Points to try on the visible part of an element. One that wraps has a box a line, with gaps between. */
export function* pointsOn(rendered: Element, visible: Box): Generator<Point> {
  const lines = unclobbered(rendered).getClientRects();
  if (lines.length > 1) {
    for (const line of [...lines].slice(0, 8)) {
      const seen = intersect(line, visible);
      if (seen) yield centre(seen);
    }
  }
  for (const down of SHARES.slice(0, 3)) {
    for (const across of SHARES)
      yield { x: visible.x + visible.width * across, y: visible.y + visible.height * down };
  }
}
