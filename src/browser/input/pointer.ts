import type { Point } from '../../base/geometry.js';
import type { ResolvedTarget } from '../driver-types.js';
import type { InputContext } from './context.js';
import { Finger, type Pointer, tap, usesTouch } from './touch.js';

/** Past the distance at which pages take a press for a drag. */
const DRAG_START_PIXELS = 12;
const DRAG_STEPS = 8;
const OVERSHOOT_PIXELS = 3;

export async function click(input: InputContext, target: ResolvedTarget, count: 1 | 2 = 1): Promise<Point> {
  const { page, observer } = input;
  const point = await observer.pointFor(target);
  await observer.waitForHover(target, point);
  if (await usesTouch(input)) return tap(input, point, count).then(() => point);
  // A hover may swap an icon's picture, and until the new one has loaded there is nothing to press.
  if ('control' in target && target.control.icon) {
    await page.mouse.move(point.x, point.y);
    await input.settle();
  }
  await page.mouse.click(point.x, point.y, { clickCount: count });
  return point;
}

/** On a touch screen too: a tap begins by moving the mouse to its point, and this is that part without the click. */
export async function hover({ page, observer }: InputContext, target: ResolvedTarget): Promise<void> {
  const { x, y } = await observer.pointFor(target);
  await observer.waitForHover(target, { x, y });
  // Some charts and menus react only to `mousemove` inside them, so the mouse enters and then moves a pixel.
  await page.mouse.move(Math.max(0, x - 1), y);
  await page.mouse.move(x, y);
}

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

/** One gesture serves both native drag and drop, and lists that follow the pointer. */
export async function drag(input: InputContext, from: ResolvedTarget, to: ResolvedTarget): Promise<void> {
  const { observer } = input;
  const planned = await observer.pointFor(to);
  const start = await observer.pointFor(from);
  await observer.waitForHover(from, start);
  const pointer = await pointerFor(input, from);
  await pointer.move(start.x, start.y);
  await pointer.down();
  try {
    // Some lists pick an item up only after it has been held for a moment.
    await input.settle();
    const share = Math.min(1, DRAG_START_PIXELS / Math.hypot(planned.x - start.x, planned.y - start.y));
    const [x, y] = [start.x + (planned.x - start.x) * share, start.y + (planned.y - start.y) * share];
    await pointer.move(x, y, { steps: 2 });
    await input.settle();
    // Picking up may have moved the target, or covered it with a drop zone.
    const end = justPast(await observer.pointFor(to).catch(() => planned), start, to);
    await pointer.move(end.x, end.y, { steps: DRAG_STEPS });
    // The first move over a target only enters it; a drop needs another.
    await pointer.move(end.x, end.y);
    await input.settle();
  } finally {
    await pointer.up();
  }
}
