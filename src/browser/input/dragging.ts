// Drags: onto a target, by a distance, or along a path. One gesture serves both native drag and drop, and whatever
// follows the pointer.
import type { Point } from '../../base/geometry.js';
import { ActionFailure, type ResolvedTarget } from '../driver-types.js';
import { pageDigest, scrollOf } from '../snapshot/changes.js';
import type { Observer } from '../snapshot/observer.js';
import type { InputContext } from './context.js';
import { Finger, type Pointer, usesTouch } from './touch.js';

/** Past the distance at which pages take a press for a drag. */
const DRAG_START_PIXELS = 12;
const DRAG_STEPS = 8;
const OVERSHOOT_PIXELS = 3;
const MOVED = 'What you dragged moved';
const SELECTED = 'The drag selected text.';

/** Whether a notice only says that a drag did what drags are for. */
export const isDragSuccess = (notice: string): boolean => notice === SELECTED || notice.startsWith(MOVED);

/** Sortable lists move an item only once it has passed the middle of another. A point that the model gave is kept. */
function justPast(end: Point, start: Point, to: ResolvedTarget): Point {
  if (!isWhole(to)) return end;
  const { width, height } = 'control' in to ? to.control.box : { width: Infinity, height: Infinity };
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

/** Whether a target is a thing as a whole, and not one exact place. */
const isWhole = (target: ResolvedTarget): boolean =>
  'control' in target ? !target.at : target.isOnWords === true;

/** Where to take hold of a target. A row that is picked up by a grip is held there, unless an exact place was given. */
export async function holdOf(
  { observer }: Pick<InputContext, 'observer'>,
  target: ResolvedTarget,
): Promise<Point> {
  const point = await observer.pointFor(target);
  const offset = isWhole(target) ? await observer.run({ point }, 'offsetToGrip') : undefined;
  return { x: point.x + (offset?.x ?? 0), y: point.y + (offset?.y ?? 0) };
}

function describeMove({ x, y }: Point): string {
  const parts = [
    x && `${Math.abs(x)} px ${x > 0 ? 'right' : 'left'}`,
    y && `${Math.abs(y)} px ${y > 0 ? 'down' : 'up'}`,
  ];
  return `${MOVED} ${parts.filter(Boolean).join(' and ')}.`;
}

/** Tells the model what a drag did. `digest` is that of the page before it. */
async function report(
  input: InputContext,
  from: ResolvedTarget,
  start: Point,
  digest?: string,
): Promise<void> {
  const { notices, observer } = input;
  await input.settle();
  // A drop may have loaded another page.
  const outcome = await observer.run({ point: start }, 'afterDrag').catch(() => undefined);
  const { moved, hasSelectedText } = outcome ?? {};
  if (moved && (moved.x !== 0 || moved.y !== 0)) return notices.add(describeMove(moved));
  const isAsBefore = moved && digest && digest === pageDigest(await input.snapshot('viewport'), 'focused');
  if (isAsBefore && hasSelectedText && 'control' in from)
    throw new ActionFailure('Nothing moved: the drag only selected text. Drag by a handle, if there is one.');
  if (hasSelectedText)
    notices.add(isWhole(from) ? 'The drag selected text, and did not move what it began on.' : SELECTED);
  else if (isAsBefore) notices.comment('What you dragged is still where it was.');
}

/** Presses at `start`, sets off towards `first`, and then goes through the points that `rest` gives. */
async function stroke(
  input: InputContext,
  from: ResolvedTarget,
  [start, first]: [Point, Point],
  rest: () => Iterable<Point> | AsyncIterable<Point>,
): Promise<void> {
  await input.observer.waitForHover(from, start);
  const digest = isWhole(from) ? pageDigest(await input.snapshot('viewport'), 'focused') : undefined;
  const pointer = await pointerFor(input, { point: start });
  await pointer.move(start.x, start.y);
  await input.observer.run({ point: start }, 'beforeDrag');
  await pointer.down();
  try {
    // Some lists pick an item up only after it has been held for a moment.
    await input.settle();
    const share = Math.min(1, DRAG_START_PIXELS / Math.hypot(first.x - start.x, first.y - start.y));
    const [x, y] = [start.x + (first.x - start.x) * share, start.y + (first.y - start.y) * share];
    await pointer.move(x, y, { steps: 2 });
    await input.settle();
    let last = first;
    for await (last of rest()) await pointer.move(last.x, last.y, { steps: DRAG_STEPS });
    // The first move over a target only enters it; a drop needs another.
    await pointer.move(last.x, last.y);
    await input.settle();
  } finally {
    await pointer.up();
  }
  await report(input, from, start, digest);
}

export async function drag(input: InputContext, from: ResolvedTarget, to: ResolvedTarget): Promise<void> {
  // Grip goes to grip, which lays one row squarely over the other.
  const planned = await holdOf(input, to);
  await input.observer.run({ point: planned }, 'watchDropList');
  const start = await holdOf(input, from);
  const listCorner = (): Promise<Point | undefined> =>
    input.observer.run({ point: planned }, 'dropListCorner').catch(() => undefined);
  await stroke(input, from, [start, planned], async function* () {
    // Picking up may have moved the target, or covered it with a drop zone.
    const end = justPast('point' in to ? planned : await holdOf(input, to).catch(() => planned), start, to);
    const before = isWhole(to) && (await listCorner());
    yield end;
    if (!before) return;
    // The whole list may move on the way, as when a notice of unsaved changes appears above it.
    await input.settle();
    const { x, y } = (await listCorner()) ?? before;
    if (x !== before.x || y !== before.y)
      yield await offsetPoint(input.observer, end, { x: x - before.x, y: y - before.y });
  });
}

export async function dragBy(input: InputContext, from: ResolvedTarget, offset: Point): Promise<void> {
  const start = await holdOf(input, from);
  const end = await offsetPoint(input.observer, start, offset);
  if (end.x !== start.x + offset.x || end.y !== start.y + offset.y)
    input.notices.comment('The drag stopped short, at the edge of the window.');
  await stroke(input, from, [start, end], () => [end]);
}

export async function dragPath(input: InputContext, path: ResolvedTarget[]): Promise<void> {
  const locate = async (): Promise<Point[]> => {
    const points: Point[] = [];
    for (const target of path) points.push(await input.observer.pointFor(target));
    return points;
  };
  await locate();
  // Reaching one place may scroll another away, so the page must stand still while all are located again.
  const scrolled = async (): Promise<string> => scrollOf(await input.snapshot('viewport'));
  await input.observer.pointFor(path[0]!);
  const before = await scrolled();
  const [start, ...rest] = await locate();
  if (before !== (await scrolled())) throw new ActionFailure('Those places are not all in view at once.');
  await stroke(input, path[0]!, [start!, rest[0]!], () => rest);
}
