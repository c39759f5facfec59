// What the routes that name targets by coordinates share.
import type { Purpose, Target } from '../actions/action.js';
import { ActionFailure } from '../browser/driver-types.js';
import type { Control } from '../browser/snapshot-types.js';
import { area, type Box, centre, contains, intersect, type Point } from '../geometry.js';
import { fromSpace, type PointSpace, spaceOf, toSpace } from '../models/points.js';
import { describeOverflow } from './header.js';
import type { Resolved, Route, View } from './route.js';
import { plainScreenshot } from './screenshot.js';

/** A target in CSS pixels of the viewport, with what lies there. A description may come without a point. */
export interface Pointed {
  point?: Point;
  description?: string;
  purpose: Exclude<Purpose, 'place'>;
  /** The controls in view, and the one that the point is on. */
  controls: Control[];
  hit?: Control;
}

const FIELDS = /^(textbox|searchbox|combobox|spinbutton|listbox|slider)$/;
export const isField = ({ role }: Control): boolean => FIELDS.test(role);

export function distance({ x, y }: Point, box: Box): number {
  const outside = (at: number, start: number, length: number): number =>
    Math.max(start - at, 0, at - start - length);
  return Math.round(Math.hypot(outside(x, box.x, box.width), outside(y, box.y, box.height)) * 10) / 10;
}

export function nearest(controls: Control[], point: Point): Control | undefined {
  return controls.toSorted(
    (a, b) => distance(point, a.box) - distance(point, b.box) || area(a.box) - area(b.box),
  )[0];
}

/** The point as it was given, and how far it fell from any control. */
export function asAimed({ point, controls, hit }: Pointed): Resolved {
  if (!point) throw new ActionFailure('Name the target by its point in the screenshot.');
  const near = nearest(controls, point);
  return { point, aim: { miss: hit ? 0 : near ? distance(point, near.box) : null, corrected: false } };
}

function describeSpace({ width, height, yFirst }: PointSpace): string {
  const [across, down] = [
    `from 0 at the left to ${width} at the right`,
    `from 0 at the top to ${height} at the bottom`,
  ];
  return `Points: the first number runs ${yFirst ? down : across}, the second ${yFirst ? across : down}.`;
}

/** Screenshots show no scroll bars, so without these lines nothing would tell that a pane has more. */
function paneLines({ snapshot: { controls, viewport } }: View, space: PointSpace): string[] {
  return controls.flatMap(({ box, more }) => {
    const shown = intersect(box, { x: 0, y: 0, ...viewport });
    if (!more || !shown) return [];
    const { x, y } = toSpace(centre(shown), space, viewport);
    return `Pane at ${x}, ${y}: ${describeOverflow(more)}`;
  });
}

/** A route that sends a plain screenshot, and leaves it to `settleOn` where a point on a control ends up. */
export function pointingRoute(settleOn: (pointed: Pointed) => Resolved): Route {
  let space: PointSpace;
  let lastClick: { url: string; point: Point } | undefined;

  function pointOf(target: Target, { snapshot }: View): Point | undefined {
    if (target.kind === 'focus') return lastClick?.url === snapshot.url ? lastClick.point : undefined;
    if (target.kind !== 'point') return undefined;
    const { width, height } = snapshot.viewport;
    const { x, y } = fromSpace(target.point, space, snapshot.viewport);
    if (!contains({ x: 0, y: 0, width, height }, { x, y }))
      throw new ActionFailure('That point is outside the screenshot; scroll to reach what is out of view.');
    // The far edge itself belongs to the last pixel.
    return { x: Math.min(x, width - 1), y: Math.min(y, height - 1) };
  }

  return {
    async observe(view) {
      const image = await plainScreenshot(view);
      const { coordinates } = view.options;
      space = coordinates ? spaceOf(coordinates, image) : view.model.pointSpace(image);
      const lines = [...paneLines(view, space), 'The screenshot is attached.', describeSpace(space)];
      return { text: lines.join('\n'), image };
    },
    async resolve(target, view, purpose) {
      const point = pointOf(target, view);
      if (point && purpose === 'place') return { point };
      const { url, viewport } = view.snapshot;
      const controls = view.snapshot.controls.filter(
        ({ role, box }) => role !== 'pane' && intersect(box, { x: 0, y: 0, ...viewport }),
      );
      const hit = point && (await view.driver.controlAt(point));
      if (target.kind === 'focus') {
        if (point && hit && isField(hit)) return { point };
        throw new ActionFailure('Give the point of the field, before the text.');
      }
      const description =
        target.kind === 'point' ? target.description : target.kind === 'name' ? target.name : undefined;
      const resolved = settleOn({
        point,
        description,
        controls,
        hit,
        purpose: purpose === 'field' ? purpose : 'control',
      });
      lastClick = { url, point: 'point' in resolved ? resolved.point : centre(resolved.control.box) };
      return resolved;
    },
  };
}
