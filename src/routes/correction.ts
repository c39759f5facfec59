// Moves a point that missed onto the control that the model described.
import { ActionFailure } from '../browser/driver-types.js';
import type { Control } from '../browser/snapshot-types.js';
import { asAimed, distance, isField, nearest, type Pointed } from './points.js';
import type { Resolved } from './route.js';

/** A point on nothing, this near a control, was meant for it, whatever the description. In CSS pixels. */
const NEAR_MISS = 12;
/** How far a description that fits only in part may move a point. */
const PARTIAL_REACH = 150;
/** Where the place inside matters, so that a point on one is never a miss. */
const SURFACES = /^(canvas|image|slider)$/;
/** Words for what kind of thing it is, which its name would not hold. */
const GENERIC =
  /\b(the|an?|button|link|icon|field|input|text ?box|box|bar|checkbox|radio|drop-?down|menu|item|tab|option|switch|toggle|labell?ed)\b|按钮|链接|图标|输入框|复选框|下拉框|菜单|框/g;
/** From here on a description names the surroundings, as in "Delete on the row of Order 12". */
const SURROUNDINGS = / (?:in|on|of|for|at|next to|beside|near|under|below|above) .*/;

const fold = (text: string): string => text.normalize('NFKC').toLowerCase();
const wordsOf = (text: string): string[] => text.match(/\p{Script=Han}|[^\s\p{P}\p{Script=Han}]+/gu) ?? [];

/** What a person would call a control by: its name, or what is drawn on it. */
function namesOf({ name, hints = [] }: Control): string[] {
  const drawn = hints.flatMap((hint) => /^(?:placeholder|icon)="(.*)"$/.exec(hint)?.[1] ?? []);
  return [name, ...drawn].map(fold).filter(Boolean);
}

/** From 0 to 1, where 1 is the same words. */
function likeness(description: string, control: Control): number {
  const whole = fold(description);
  const quoted = /["“'‘「](.+)["”'’」]/.exec(whole)?.[1];
  const parts = [whole, quoted ?? whole.replace(SURROUNDINGS, '')];
  const overlap = (a: string, b: string): number => {
    const [ours, theirs] = [new Set(wordsOf(a)), new Set(wordsOf(b))];
    const shared = [...ours].filter((word) => theirs.has(word)).length;
    return shared && shared / Math.max(ours.size, theirs.size);
  };
  const bare = (text: string): string => text.replace(GENERIC, ' ');
  const scores = namesOf(control).flatMap((name) =>
    parts.flatMap((part) => [overlap(part, name), overlap(bare(part), bare(name))]),
  );
  return Math.max(0, ...scores);
}

/** The control that was meant, if the point is not on it. */
function meant({ point, description = '', purpose, controls, hit }: Pointed): Control | undefined {
  const usable = controls.filter((control) => purpose !== 'field' || isField(control));
  const scores = new Map(usable.map((control) => [control, likeness(description, control)]));
  const best = Math.max(0, ...scores.values());
  const fits = best < 0.5 ? [] : usable.filter((control) => scores.get(control) === best);
  if (!point) {
    if (fits.length === 1 && best === 1) return fits[0];
    throw new ActionFailure('That description alone does not single out one thing; give its point too.');
  }
  const closest = nearest(fits, point);
  if (hit && scores.has(hit)) {
    // A point on a control stands, unless that one is plainly called something else and another has the very name.
    const canContradict = hit.name !== '' && !SURFACES.test(hit.role);
    return canContradict && best === 1 && !fits.includes(hit) ? closest : undefined;
  }
  const near = nearest(usable, point);
  const isNearMiss = near && distance(point, near.box) <= NEAR_MISS;
  // An icon has no name to fit, and a namesake elsewhere must not draw the click away from it.
  if (isNearMiss && (near.name === '' || !closest)) return near;
  if (closest && (best === 1 || distance(point, closest.box) <= PARTIAL_REACH)) return closest;
  return isNearMiss ? near : undefined;
}

export function correct(pointed: Pointed): Resolved {
  const control = meant(pointed);
  if (!control) return asAimed(pointed);
  const { point } = pointed;
  const aim = { miss: point ? distance(point, control.box) : null, corrected: true };
  if (!point || !SURFACES.test(control.role)) return { control, aim };
  // On a slider or a canvas the nearest place is meant, not the middle.
  const { x, y, width, height } = control.box;
  const share = (offset: number, length: number): number => Math.min(1, Math.max(0, offset / length));
  const at = { x: share(point.x - x, width), y: share(point.y - y, height) };
  return { control, at, aim };
}
