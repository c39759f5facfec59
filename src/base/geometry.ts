export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export interface Box extends Point, Size {}

export function centre(box: Box): Point {
  return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
}

export function area(size: Size): number {
  return size.width * size.height;
}

export function contains(box: Box, { x, y }: Point): boolean {
  return x >= box.x && x <= box.x + box.width && y >= box.y && y <= box.y + box.height;
}

/** To within half a pixel. */
export function encloses(outer: Box, inner: Box): boolean {
  return (
    inner.x >= outer.x - 0.5 &&
    inner.y >= outer.y - 0.5 &&
    inner.x + inner.width <= outer.x + outer.width + 0.5 &&
    inner.y + inner.height <= outer.y + outer.height + 0.5
  );
}

/** The part that two boxes share, if any. */
export function intersect(a: Box, b: Box): Box | undefined {
  const x = Math.max(a.x, b.x);
  const y = Math.max(a.y, b.y);
  const width = Math.min(a.x + a.width, b.x + b.width) - x;
  const height = Math.min(a.y + a.height, b.y + b.height) - y;
  return width > 0 && height > 0 ? { x, y, width, height } : undefined;
}

export function grow(box: Box, by: number): Box {
  return { x: box.x - by, y: box.y - by, width: box.width + 2 * by, height: box.height + 2 * by };
}

/** A box in whole pixels at another scale. */
export function scaled(box: Box, scale: number): Box {
  const [x, y] = [Math.round(box.x * scale), Math.round(box.y * scale)];
  const width = Math.max(1, Math.round((box.x + box.width) * scale) - x);
  return { x, y, width, height: Math.max(1, Math.round((box.y + box.height) * scale) - y) };
}

/** How far a point lies outside a box, to a tenth of a pixel. */
export function distance({ x, y }: Point, box: Box): number {
  const outside = (at: number, start: number, length: number): number =>
    Math.max(start - at, 0, at - start - length);
  return Math.round(Math.hypot(outside(x, box.x, box.width), outside(y, box.y, box.height)) * 10) / 10;
}

/** Of those that are equally near, the smallest. */
export function nearest<T extends { box: Box }>(things: T[], point: Point): T | undefined {
  return things.toSorted(
    (a, b) => distance(point, a.box) - distance(point, b.box) || area(a.box) - area(b.box),
  )[0];
}
