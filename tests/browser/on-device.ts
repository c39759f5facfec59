import sharp from 'sharp';
import type { Browser } from 'playwright';
import { afterAll, beforeAll, onTestFinished } from 'vitest';
import { contextOptions, findDevice } from '../../src/browser/launch/devices.js';
import { drive } from '../runtime/shorthand.js';
import { launchBrowser } from '../../src/browser/launch/launch.js';

let browser: Browser;
beforeAll(async () => void (browser = await launchBrowser()));
afterAll(() => browser.close());

export const TAG = '<meta name="viewport" content="width=device-width, initial-scale=1">';
export const button = (x: number, y: number) =>
  `<button aria-label="Go" style="position:absolute;left:${x}px;top:${y}px;width:80px;height:40px;border:0;background:#f00"></button>`;
export const GOAL = button(200, 300);

const LOG = `<script>events = []; for (const type of ['touchstart', 'click', 'dblclick']) addEventListener(type, (event) => {
  const { pageX, pageY } = event.touches?.[0] ?? event;
  events.push(type + ' ' + Math.round(pageX) + ',' + Math.round(pageY));
})</script>`;

/** A page on a device. `events` gives the touches and clicks since it was last asked, with their places in the page. */
export async function onDevice(device: string, html: string) {
  const { viewport } = findDevice(device);
  const context = await browser.newContext(contextOptions({ device, viewport, locale: 'en-US' }));
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const driver = await drive(page);
  await page.goto(
    `data:text/html,${encodeURIComponent(`<!doctype html><body style="margin:0">${html}${LOG}`)}`,
  );
  await driver.settle();
  const spot = async (name: string) => ({
    control: (await driver.snapshot('page')).controls.find((control) => control.name === name)!,
  });
  return { page, driver, spot, events: () => page.evaluate<string[]>('events.splice(0)') };
}

/** The bounds of an image's red pixels. */
export async function redBox(image: Buffer) {
  const { data, info } = await sharp(image).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  let [left, top, right, bottom] = [Infinity, Infinity, -1, -1];
  for (let at = 0; at < data.length; at += 3) {
    if (data[at] < 200 || data[at + 1] > 70 || data[at + 2] > 70) continue;
    const [x, y] = [(at / 3) % info.width, Math.floor(at / 3 / info.width)];
    [left, top, right, bottom] = [Math.min(left, x), Math.min(top, y), Math.max(right, x), y];
  }
  return { x: left, y: top, width: right - left + 1, height: bottom - top + 1 };
}
