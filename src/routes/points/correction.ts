// Moves a point that missed onto the control that the model described. `click(310, 140, "Edit for Bob")`, 20 px below
// the Edit button of Bob's row, becomes a click on that button. A point that fits its description is left alone.
import { ActionFailure } from '../../browser/driver-types.js';
import { isField } from '../../browser/snapshot/content.js';
import type { Control } from '../../browser/snapshot-types.js';
import { distance, nearest, type Point } from '../../base/geometry.js';
import type { Aim } from '../../records/episode.js';
import { aimOf, missOf, type PointedTarget } from './aim.js';
import type { Resolved } from '../route.js';
import { CONTAINED, type Fit, fitTo } from './description.js';

/** A point on nothing, this near a control, was meant for it, whatever the description. In CSS pixels. */
const NEAR_MISS = 12;
/** How far a description may move a point, unless it is the name of one control alone. */
const REACH = 150;
/** A name that shares less than this with the description is no reason to move. */
const MIN_FIT = 0.5;
/** Added to the fit of a control's name: for being under the point, for its kind, and (subtracted) for its distance. */
const WEIGHTS = { hit: 0.25, kind: 0.4, distance: 0.5 };
/** Where the place inside matters, so that a point on one is never a miss. */
const SURFACES = /^(canvas|image|slider)$/;
/** A click that is meant for no control, as to close a menu. */
const BARE_PAGE = /\b(blank|empty (space|area|part)|outside|background|backdrop|overlay)\b|空白|遮罩/i;

type Judged = Fit & { control: Control };

/** Of twins, which fit a description alike, only those in the row that it names are left. */
function inNamedRows(all: Judged[]): Judged[] {
  const grade = ({ name }: Judged): Fit['name'] => name && Math.min(name, CONTAINED);
  const most = new Map<Fit['name'], number>();
  for (const each of all) most.set(grade(each), Math.max(each.surroundings, most.get(grade(each)) ?? 0));
  return all.filter((each) => each.surroundings === most.get(grade(each)));
}

function onlyExactMatch(all: Judged[]): Control | undefined {
  const [only, twin] = inNamedRows(all).filter(({ name }) => name === 1);
  return twin ? undefined : only?.control;
}

/** Whether a point may be moved to a control, given the one that it is on. */
function mayMoveTo({ control, name, isOfKind }: Judged, point: Point, hit?: Judged): boolean {
  const away = distance(point, control.box);
  if (away > REACH) return false;
  // A description cannot be checked against a nameless icon, so only another nameless one can be preferred to it.
  if (hit && hit.name === undefined) return name === undefined;
  // A field is often called after the button beside it, as with "Search".
  if (hit && isField(hit.control) && !isField(control) && !isOfKind) return false;
  return name === undefined ? !hit && away <= NEAR_MISS : name >= MIN_FIT;
}

/** The best-scoring control within reach. */
function likeliest(all: Judged[], point: Point, hit?: Judged): Control | undefined {
  const score = ({ control, name = MIN_FIT, isOfKind }: Judged): number =>
    name +
    (isOfKind ? WEIGHTS.kind : 0) +
    (control === hit?.control ? WEIGHTS.hit : (-WEIGHTS.distance * distance(point, control.box)) / REACH);
  const rivals = all.filter((each) => each === hit || mayMoveTo(each, point, hit));
  return inNamedRows(rivals).sort((a, b) => score(b) - score(a))[0]?.control;
}

function intendedControl(
  all: Judged[],
  point: Point,
  { description = '', hit }: PointedTarget,
): Control | undefined {
  const exactMatch = onlyExactMatch(all);
  if (hit && SURFACES.test(hit.role)) return hit;
  if (!exactMatch && BARE_PAGE.test(description)) return undefined;
  const near = nearest(
    all.map(({ control }) => control),
    point,
  );
  return (
    likeliest(
      all,
      point,
      all.find(({ control }) => control === hit),
    ) ?? (near && distance(point, near.box) <= NEAR_MISS ? near : exactMatch)
  );
}

export function correct(pointed: PointedTarget): Resolved {
  const { point, description = '', purpose, controls, blocks } = pointed;
  const fit = fitTo(description, blocks);
  const usable = controls.filter((control) => purpose !== 'field' || isField(control));
  const all = usable.map((control) => ({ control, ...fit(control) }));
  if (!point) {
    const control = onlyExactMatch(all);
    if (control) return { control, aim: () => ({ miss: null, corrected: true }) };
    throw new ActionFailure('That description alone does not single out one thing; give its point too.');
  }
  const control = intendedControl(all, point, pointed);
  if (!control || control === pointed.hit) return { point, aim: () => aimOf(point, pointed) };
  const aim = (): Aim => ({ miss: missOf(point, control), corrected: true });
  if (!SURFACES.test(control.role)) return { control, aim };
  // On a slider or a canvas the nearest place is meant, not the middle.
  const { x, y, width, height } = control.box;
  const share = (offset: number, length: number): number => Math.min(1, Math.max(0, offset / length));
  const at = { x: share(point.x - x, width), y: share(point.y - y, height) };
  return { control, at, aim };
}
