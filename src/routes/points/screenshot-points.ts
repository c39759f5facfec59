// Reads the points that a model writes as places in the viewport.
import { contains, type Point, type Size } from '../../base/geometry.js';
import { ActionFailure } from '../../browser/driver-types.js';
import { fromSpace, type PointSpace, spaceOf } from '../../models/providers/points.js';
import type { RouteOptions } from '../options.js';
import type { Route, View } from '../route.js';

export const spaceFor = ({ coordinates }: RouteOptions, model: View['model'], image: Size): PointSpace =>
  coordinates ? spaceOf(coordinates, image) : model.pointSpace(image);

export function inViewport(written: Point, space: PointSpace, { width, height }: Size): Point {
  // A point such as (0.5, 0.3) would otherwise click the page's corner, and be reported as a success.
  if ([written.x, written.y].every((share) => share > 0 && share < 1))
    throw new ActionFailure(
      'Give the point in whole numbers, on the scale that is stated, not in fractions.',
    );
  const { x, y } = fromSpace(written, space, { width, height });
  if (!contains({ x: 0, y: 0, width, height }, { x, y }))
    throw new ActionFailure('That point is outside the screenshot; scroll to reach what is out of view.');
  // The far edge itself belongs to the last pixel.
  return { x: Math.min(x, width - 1), y: Math.min(y, height - 1) };
}

/** A route of numbers that also takes points, at each step at which it shows a whole screenshot. */
export function withPoints(route: Route): Route {
  let space: PointSpace | undefined;
  return {
    ...route,
    async observe(view, last) {
      const observation = await route.observe(view, last);
      const { image, isCrop, text } = observation;
      space = image && !isCrop ? spaceFor(view.options, view.model, image) : undefined;
      if (!space) return observation;
      const corner = space.yFirst ? [space.height, space.width] : [space.width, space.height];
      return { ...observation, text: `Bottom right corner: (${corner.join(', ')})\n${text}` };
    },
    resolve(target, view, purpose) {
      if (target.kind !== 'point') return route.resolve(target, view, purpose);
      if (!space)
        throw new ActionFailure(
          'A point needs a whole screenshot at this step: name an element, or look first.',
        );
      if (view.snapshot.controls.some(({ id }) => id === target.unlessElement))
        throw new ActionFailure(
          'Those numbers could be points or elements: write a point as (X, Y), and an element as [N].',
        );
      return { point: inViewport(target.point, space, view.snapshot.viewport) };
    },
  };
}
