import type { Point } from '../../base/geometry.js';
import type { ResolvedTarget } from '../driver-types.js';
import { isField } from '../snapshot/content.js';
import type { InputContext } from './context.js';
import { undefinedIfGone } from './fields/keystrokes.js';
import { whileHolding } from './keys.js';
import { tap, usesTouch } from './touch.js';

interface ClickOptions {
  count?: 1 | 2;
  button?: 'right';
  /** Keys such as `Control+Shift`. */
  hold?: string;
}

export async function click(
  input: InputContext,
  target: ResolvedTarget,
  { count = 1, button, hold }: ClickOptions = {},
): Promise<Point> {
  const { page, observer } = input;
  const point = await observer.pointFor(target);
  await observer.waitForHover(target, point);
  // A finger has no right button and holds no key, so the mouse makes those clicks on a touch screen too.
  if (!button && !hold && (await usesTouch(input))) return tap(input, point, count).then(() => point);
  // A hover may swap an icon's picture, and until the new one has loaded there is nothing to press.
  if ('control' in target && target.control.icon) {
    await page.mouse.move(point.x, point.y);
    await input.settle();
  }
  if (hold) input.network.mayOpenTabWithoutOpener = true;
  const mayLeaveField = input.lastSnapshot?.controls.some((control) => control.focused && isField(control));
  await whileHolding(page, hold, () =>
    mayLeaveField && count === 1 && !button
      ? clickAndFollow(input, target, point)
      : page.mouse.click(point.x, point.y, { clickCount: count, button }),
  );
  return point;
}

/**
 * A field that loses the focus may show an error or fold its tags, which moves the button below it between the press
 * and the release. That would be no click at all, so the mouse is released where the button has gone.
 */
async function clickAndFollow(
  { page, observer }: InputContext,
  target: ResolvedTarget,
  { x, y }: Point,
): Promise<void> {
  await page.mouse.move(x, y);
  await observer.run(target, 'beforePress').catch(undefinedIfGone);
  await page.mouse.down();
  try {
    const shift = await observer.run(target, 'shiftSincePress').catch(undefinedIfGone);
    if (shift) await page.mouse.move(x + shift.x, y + shift.y);
  } finally {
    await page.mouse.up();
  }
}

/** On a touch screen too: a tap begins by moving the mouse to its point, and this is that part without the click. */
export async function hover({ page, observer }: InputContext, target: ResolvedTarget): Promise<void> {
  const { x, y } = await observer.pointFor(target);
  await observer.waitForHover(target, { x, y });
  // Some charts and menus react only to `mousemove` inside them, so the mouse enters and then moves a pixel.
  await page.mouse.move(Math.max(0, x - 1), y);
  await page.mouse.move(x, y);
}
