import { setTimeout as sleep } from 'node:timers/promises';
import type { Page } from 'playwright';
import type { Point } from '../../base/geometry.js';
import type { InputContext } from './context.js';

/** The browser takes two taps this close in time and place for a double tap. */
const DOUBLE_TAP = { ms: 450, pixels: 100 };
/** A finger rests this long before it lifts, so that the page does not scroll on by momentum. */
const REST_MS = 100;

/** What presses, moves and lifts, as Playwright's mouse does. */
export interface Pointer {
  move(x: number, y: number, how?: { steps: number }): Promise<void>;
  down(): Promise<void>;
  up(): Promise<void>;
}

const touchPages = new WeakMap<Page, boolean>();
const lastTaps = new WeakMap<Page, { point: Point; time: number }>();

/** Whether a finger is the page's main pointer. A laptop's touch screen is only its second. */
export async function usesTouch({ page, observer }: InputContext): Promise<boolean> {
  if (!touchPages.has(page)) {
    const expression = "navigator.maxTouchPoints > 0 && matchMedia('(pointer: coarse)').matches";
    const { result } = await observer.session.send('Runtime.evaluate', { expression });
    touchPages.set(page, result.value === true);
  }
  return touchPages.get(page)!;
}

async function touch(
  { observer }: InputContext,
  type: 'touchStart' | 'touchMove' | 'touchEnd',
  at?: Point,
): Promise<void> {
  await observer.session.send('Input.dispatchTouchEvent', {
    type,
    touchPoints: at ? [{ x: at.x, y: at.y }] : [],
  });
}

export async function tap(input: InputContext, point: Point, count: 1 | 2): Promise<void> {
  const last = lastTaps.get(input.page);
  // Two actions must stay two single taps, however quickly a model answers.
  if (last && Math.hypot(last.point.x - point.x, last.point.y - point.y) < DOUBLE_TAP.pixels)
    await sleep(Math.max(0, last.time + DOUBLE_TAP.ms - performance.now()));
  // Sent together, or a busy machine would turn a tap into a long press.
  const once = (): Promise<void>[] => [touch(input, 'touchStart', point), touch(input, 'touchEnd')];
  await Promise.all(Array.from({ length: count }, once).flat());
  lastTaps.set(input.page, { point, time: performance.now() });
}

/** One stroke of a finger. */
export class Finger implements Pointer {
  private at: Point = { x: 0, y: 0 };
  private isDown = false;

  constructor(private readonly input: InputContext) {}

  async move(x: number, y: number, { steps } = { steps: 1 }): Promise<void> {
    const from = this.at;
    this.at = { x, y };
    for (let step = 1; this.isDown && step <= steps; step++) {
      const share = step / steps;
      await touch(this.input, 'touchMove', {
        x: from.x + (x - from.x) * share,
        y: from.y + (y - from.y) * share,
      });
    }
  }

  async down(): Promise<void> {
    await touch(this.input, 'touchStart', this.at);
    this.isDown = true;
  }

  async up(): Promise<void> {
    await sleep(REST_MS);
    await touch(this.input, 'touchEnd');
  }
}
