import type { Point } from '../geometry.js';
import { ActionFailure, type Direction, type Spot } from './driver-types.js';
import type { Hands } from './hands.js';
import type { Scrolled } from './in-page/hands-scroll.js';

const ENDS = { up: 'top', down: 'bottom', left: 'left edge', right: 'right edge' };

export async function scroll(hands: Hands, direction: Direction, pane?: Spot): Promise<void> {
  if (await (pane ? scrollPane(hands, direction, pane) : scrollMain(hands, direction))) return;
  throw new ActionFailure(
    `Nothing moved: ${pane ? 'that' : 'the page'} is already at its ${ENDS[direction]}.`,
  );
}

/** Scrolls the pane that `spot` is or lies in, and says whether it moved. */
export async function scrollPane(
  hands: Hands,
  direction: Direction,
  spot: Spot,
  panesOnly = false,
): Promise<boolean> {
  const result = await hands.observer.run(spot, 'scrollPane', direction, panesOnly);
  return typeof result === 'boolean' ? result : turnWheel(hands, await hands.observer.aim(spot), result);
}

async function scrollMain(hands: Hands, direction: Direction): Promise<boolean> {
  const { cssVisualViewport: view } = await hands.observer.session.send('Page.getLayoutMetrics');
  const [right, bottom] = [view.clientWidth - 1, view.clientHeight - 1];
  const middle = { x: right / 2, y: bottom / 2 };
  // Any point outside a frame reaches the top document.
  for (const point of [{ x: 0, y: 0 }, { x: right, y: bottom }, middle]) {
    const result = await hands.observer.run({ point }, 'scrollMain', direction);
    if (typeof result === 'boolean') return result;
    if (result) return scrollPane(hands, direction, { point: result });
  }
  return scrollPane(hands, direction, { point: middle });
}

/** For what scrolls by script, such as a virtual list or a map. */
async function turnWheel(hands: Hands, point: Point, delta: Exclude<Scrolled, boolean>): Promise<boolean> {
  const { observer, page } = hands;
  await page.mouse.move(point.x, point.y);
  const before = await observer.run({ point }, 'position');
  await page.mouse.wheel(delta.x, delta.y);
  await hands.settle({ skipAnimations: true });
  return before !== (await observer.run({ point }, 'position'));
}
