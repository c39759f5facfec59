import sharp from 'sharp';
import { describe, expect, test } from 'vitest';
import { contextOptions, findDevice } from '../../src/browser/launch/devices.js';
import { MARK_COLOUR } from '../../src/routes/marks/style.js';
import { markedScreenshot } from '../../src/routes/marks/screenshot.js';
import { GOAL, onDevice, redBox, TAG } from './on-device.js';

test('a device is found in any case and spacing, and a typo gets suggestions', () => {
  expect(findDevice('pixel-7').name).toBe('Pixel 7');
  expect(findDevice('IPAD (GEN 7) landscape').name).toBe('iPad (gen 7) landscape');
  expect(() => findDevice('Pixle 7')).toThrow(/try "Pixel 7", .*list devices/);
  expect(() => findDevice('iphone')).toThrow(/try "iPhone /);
  expect(() => findDevice('constructor')).toThrow(
    'Unknown device "constructor"; see routebench list devices.',
  );
});

test('another window size keeps touch and pixel ratio', () => {
  const viewport = { width: 500, height: 500 };
  expect(contextOptions({ device: 'Pixel 7', viewport, locale: 'en-US' })).toMatchObject({
    ...{ viewport, screen: undefined, deviceScaleFactor: 2.625, hasTouch: true },
  });
});

describe.each([
  ['iPhone SE', TAG, 320, 2],
  ['Pixel 7', TAG, 412, 2.625],
  ['iPhone 13', TAG, 390, 3],
  ['Pixel 7', '', 980, (2.625 * 412) / 980],
])('%s with the tag "%s"', (device, tag, width, scale) => {
  test('boxes, taps, marks and crops are where the button is', async () => {
    const { driver, events } = await onDevice(device, tag + GOAL);
    const snapshot = await driver.snapshot('viewport');
    const [control] = snapshot.controls;
    expect(snapshot.viewport.width).toBe(width);
    expect(control.box).toEqual({ x: 200, y: 300, width: 80, height: 40 });

    const view = { snapshot, screenshot: () => driver.screenshot() };
    const image = await markedScreenshot(view);
    const drawn = await redBox(image.data);
    for (const side of ['x', 'y', 'width', 'height'] as const)
      expect(Math.abs(drawn[side] - control.box[side] * scale), side).toBeLessThan(2.5);
    const edge = { left: drawn.x + drawn.width + 1, top: drawn.y + (drawn.height >> 1), width: 1, height: 1 };
    const frame = await sharp(image.data).extract(edge).raw().toBuffer();
    frame.forEach((value, channel) => expect(Math.abs(value - MARK_COLOUR[channel])).toBeLessThan(70));
    const crop = await redBox((await markedScreenshot(view, control.box)).data);
    expect(Math.abs(crop.x - 28 * scale) + Math.abs(crop.width - 80 * scale)).toBeLessThan(4);

    await driver.click({ control });
    await driver.click({ point: { x: 30, y: 450 } });
    expect(await events()).toEqual([
      ...['touchstart 240,320', 'click 240,320', 'touchstart 30,450', 'click 30,450'],
    ]);
  });
});
