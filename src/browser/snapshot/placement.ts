// A frame's pixels in its parent's, and back.
import type { Box, Point } from '../../base/geometry.js';
import type { Placement } from './frame-types.js';

export function pointInParent({ x, y }: Point, { origin, across, down }: Placement): Point {
  return { x: origin.x + x * across.x + y * down.x, y: origin.y + x * across.y + y * down.y };
}

export function pointInFrame(point: Point, { origin, across, down }: Placement): Point {
  const [x, y] = [point.x - origin.x, point.y - origin.y];
  const determinant = across.x * down.y - down.x * across.y;
  return { x: (x * down.y - y * down.x) / determinant, y: (y * across.x - x * across.y) / determinant };
}

/** The upright box round a box that has been moved, and perhaps turned. */
function bounds({ x, y, width, height }: Box, move: (corner: Point) => Point): Box {
  const corners = [x, x + width].flatMap((x) => [y, y + height].map((y) => move({ x, y })));
  const [xs, ys] = [corners.map(({ x }) => x), corners.map(({ y }) => y)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return { x: left, y: top, width: Math.max(...xs) - left, height: Math.max(...ys) - top };
}

export function boxInParent(box: Box, frame: Placement): Box {
  return bounds(box, (corner) => pointInParent(corner, frame));
}

export function boxInFrame(box: Box, frame: Placement): Box {
  return bounds(box, (corner) => pointInFrame(corner, frame));
}
