import type { Point } from '../../base/geometry.js';
import { ActionFailure, type Direction, type ResolvedTarget } from '../driver-types.js';
import type { InputContext } from './context.js';
import { Finger, usesTouch } from './touch.js';

const ENDS = { up: 'top', down: 'bottom', left: 'left edge', right: 'right edge' };
const SWIPE_STEPS = 8;
const MAX_NOTCHES = 16;

export async function scroll(
  input: InputContext,
  direction: Direction,
  pane?: ResolvedTarget,
): Promise<void> {
  if (await (pane ? scrollPane(input, direction, pane) : scrollMain(input, direction))) return;
  const locked =
    !pane && (await input.observer.run({ point: { x: 0, y: 0 } }, 'scrollLockedPage', direction));
  if (locked === true) return;
  if (locked === 'covered')
    throw new ActionFailure(
      `Nothing moved: what is in front of the page is already at its ${ENDS[direction]}.`,
    );
  throw new ActionFailure(
    `Nothing moved: ${pane ? 'that' : 'the page'} is already at its ${ENDS[direction]}.`,
  );
}

/** Scrolls the pane that `target` is or lies in, and says whether it moved. */
export async function scrollPane(
  input: InputContext,
  direction: Direction,
  target: ResolvedTarget,
  panesOnly = false,
): Promise<boolean> {
  const result = await input.observer.run(target, 'scrollPane', direction, panesOnly);
  if (typeof result === 'boolean') return result;
  // What is left scrolls by script, such as a virtual list or a map.
  const point = await input.observer.pointFor(target);
  if (await turnWheel(input, point, direction, result)) return true;
  // Only a pane that hides some of its content is swiped: elsewhere a swipe could draw, or move a slider.
  const maySwipe =
    (await usesTouch(input)) && (await input.observer.run(target, 'scrollPane', direction, true));
  return maySwipe !== false && (await travel(input, point, direction, () => swipe(input, point, result))) > 0;
}

/** Scrolls what a person would take for the page, and says whether it moved. */
export async function scrollMain(input: InputContext, direction: Direction): Promise<boolean> {
  const { cssVisualViewport: view } = await input.observer.session.send('Page.getLayoutMetrics');
  const [right, bottom] = [view.clientWidth - 1, view.clientHeight - 1];
  const middle = { x: right / 2, y: bottom / 2 };
  // Any point outside a frame reaches the top document.
  for (const point of [{ x: 0, y: 0 }, { x: right, y: bottom }, middle]) {
    const result = await input.observer.run({ point }, 'scrollMain', direction);
    if (typeof result === 'boolean') return result;
    if (result) return scrollPane(input, direction, { point: result });
  }
  return scrollPane(input, direction, { point: middle });
}

/** How far a gesture moves what lies at a point: 0 if not at all, and `Infinity` if that cannot be measured. */
async function travel(
  input: InputContext,
  point: Point,
  direction: Direction,
  gesture: () => Promise<void>,
): Promise<number> {
  const before = await input.observer.run({ point }, 'position', direction);
  await gesture();
  await input.settle({ skipAnimations: true });
  const after = await input.observer.run({ point }, 'position', direction);
  return before.state === after.state ? 0 : Math.abs(after.offset! - before.offset!) || Infinity;
}

/** Some panes move a few lines for each notch, whatever the distance. Those get as many notches as make a step. */
async function turnWheel(
  input: InputContext,
  point: Point,
  direction: Direction,
  delta: Point,
): Promise<boolean> {
  const { mouse } = input.page;
  const notch = (): Promise<void> => mouse.wheel(delta.x, delta.y);
  await mouse.move(point.x, point.y);
  const distance = await travel(input, point, direction, notch);
  if (distance === 0) return false;
  const notches = Math.min(MAX_NOTCHES, Math.floor(Math.abs(delta.x + delta.y) / distance));
  // One at a time, since the browser merges notches that come within a frame.
  for (let done = 1; done < notches && (await travel(input, point, direction, notch)) > 0;) done++;
  return true;
}

async function swipe(input: InputContext, from: Point, delta: Point): Promise<void> {
  const finger = new Finger(input);
  await finger.move(from.x, from.y);
  await finger.down();
  await finger.move(from.x - delta.x, from.y - delta.y, { steps: SWIPE_STEPS });
  await finger.up();
}
