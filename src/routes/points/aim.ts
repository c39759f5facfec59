// How near a point fell to the controls in view.
import type { Purpose } from '../../actions/action.js';
import type { Block, Control } from '../../browser/snapshot-types.js';
import { distance, nearest, type Point } from '../../base/geometry.js';
import type { Aim } from '../../records/episode.js';

/** A target in CSS pixels of the viewport, with what lies there. A description may come without a point. */
export interface PointedTarget {
  point?: Point;
  description?: string;
  purpose: Purpose;
  /** The controls in view, and the one that the point is on. */
  controls: Control[];
  hit?: Control;
  blocks: Block[];
}

/** At least 1, as 0 means a hit: a point can miss inside the box, as in the corner of a round button. */
export const missOf = (point: Point, { box }: Control): number => Math.max(1, distance(point, box));

/** How far a point that was left as it was given fell from any control. */
export function aimOf(point: Point, { controls, hit }: PointedTarget): Aim {
  const near = nearest(controls, point);
  return { miss: hit ? 0 : near ? missOf(point, near) : null, corrected: false };
}
