// Drags: onto a target, by a distance, or along a path. One gesture serves both native drag and drop, and whatever
// follows the pointer.
import type { Point } from '../../base/geometry.js';
import type { ResolvedTarget } from '../driver-types.js';
import type { Observer } from '../snapshot/observer.js';
import type { InputContext } from './context.js';
import { Finger, type Pointer, usesTouch } from './touch.js';

/** Past the distance at which pages take a press for a drag. */
const DRAG_START_PIXELS = 12;
const DRAG_STEPS = 8;
const OVERSHOOT_PIXELS = 3;

/** Sortable lists move an item only once it has passed the middle of another. A point that the model gave is kept. */
function justPast(end: Point, start: Point, to: ResolvedTarget): Point {
  if (!('control' in to) || to.at) return end;
  const { width, height } = to.control.box;
  const past = (travelled: number, size: number): number =>
    Math.sign(Math.round(travelled)) * Math.min(OVERSHOOT_PIXELS, size / 4);
  return { x: end.x + past(end.x - start.x, width), y: end.y + past(end.y - start.y, height) };
}

/** A phone starts native drag and drop on a long press, which an emulated screen does not; so the mouse does it. */
async function pointerFor(input: InputContext, from: ResolvedTarget): Promise<Pointer> {
  const byFinger = (await usesTouch(input)) && !(await input.observer.run(from, 'dragsNatively'));
  return byFinger ? new Finger(input) : input.page.mouse;
}

/** The point at a distance from another, or the nearest to it in the window. */
export async function offsetPoint({ session }: Observer, from: Point, offset: Point): Promise<Point> {
  const { cssVisualViewport: view } = await session.send('Page.getLayoutMetrics');
  const clamp = (value: number, size: number): number => Math.max(0, Math.min(value, size - 1));
  return { x: clamp(from.x + offset.x, view.clientWidth), y: clamp(from.y + offset.y, view.clientHeight) };
}

/** Presses at `start`, sets off towards `first`, and then goes through the points that `rest` gives. */
async function stroke(
  input: InputContext,
  from: ResolvedTarget,
  [start, first]: [Point, Point],
  rest: () => Point[] | Promise<Point[]>,
): Promise<void> {
  await input.observer.waitForHover(from, start);
  const pointer = await pointerFor(input, from);
  await pointer.move(start.x, start.y);
  await pointer.down();
  try {
    // Some lists pick an item up only after it has been held for a moment.
    await input.settle();
    const share = Math.min(1, DRAG_START_PIXELS / Math.hypot(first.x - start.x, first.y - start.y));
    const [x, y] = [start.x + (first.x - start.x) * share, start.y + (first.y - start.y) * share];
    await pointer.move(x, y, { steps: 2 });
    await input.settle();
    const points = await rest();
    for (const point of points) await pointer.move(point.x, point.y, { steps: DRAG_STEPS });
    // The first move over a target only enters it; a drop needs another.
    await pointer.move(points.at(-1)!.x, points.at(-1)!.y);
    await input.settle();
  } finally {
    await pointer.up();
  }
}

export async function drag(input: InputContext, from: ResolvedTarget, to: ResolvedTarget): Promise<void> {
  const { observer } = input;
  const planned = await observer.pointFor(to);
  const start = await observer.pointFor(from);
  // Picking up may have moved the target, or covered it with a drop zone.
  const end = async (): Promise<Point[]> => [
    justPast(await observer.pointFor(to).catch(() => planned), start, to),
  ];
  await stroke(input, from, [start, planned], end);
}

export async function dragBy(input: InputContext, from: ResolvedTarget, offset: Point): Promise<void> {
  const start = await input.observer.pointFor(from);
  const end = await offsetPoint(input.observer, start, offset);
  if (end.x !== start.x + offset.x || end.y !== start.y + offset.y)
    input.notices.add('The drag stopped short, at the edge of the window.');
  await stroke(input, from, [start, end], () => [end]);
}

export async function dragPath(input: InputContext, path: ResolvedTarget[]): Promise<void> {
  const locate = async (): Promise<Point[]> => {
    const points: Point[] = [];
    for (const target of path) points.push(await input.observer.pointFor(target));
    return points;
  };
  // Reaching a later place may scroll an earlier one away, and then the second reading differs from the first.
  await locate();
  const [start, ...rest] = await locate();
  await stroke(input, path[0]!, [start!, rest[0]!], () => rest);
}
