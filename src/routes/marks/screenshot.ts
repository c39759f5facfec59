import { type Box, grow, intersect, type Size } from '../../base/geometry.js';
import type { Image } from '../../models/model.js';
import { drawMarks, shrunk } from './draw.js';
import type { View } from '../route.js';

type ScreenshotSource = Pick<View, 'snapshot' | 'screenshot'> & Partial<Pick<View, 'options'>>;

/** Room round a cropped element for its badge and a little of its surroundings. */
const CROP_MARGIN = 28;

/** The viewport, or the part of it round `focus`, with a mark on each control in sight. */
export async function markedScreenshot(view: ScreenshotSource, focus?: Box): Promise<Image> {
  const { viewport, controls } = view.snapshot;
  const whole = { x: 0, y: 0, ...viewport };
  const region = focus && intersect(grow(focus, CROP_MARGIN), whole);
  const marks = controls.filter(({ box, outOfSight }) => !outOfSight && intersect(box, region ?? whole));
  return drawMarks(await view.screenshot(), viewport, marks, region, view.options);
}

/** The viewport, with no marks. */
export async function plainScreenshot(view: ScreenshotSource): Promise<Image> {
  return drawMarks(await view.screenshot(), view.snapshot.viewport, [], undefined, view.options);
}

/** The size of the plain screenshot, without the time that making it takes. */
export async function plainSize(view: View): Promise<Size> {
  const { default: sharp } = await import('sharp');
  return shrunk(await sharp(await view.screenshot()).metadata(), view.options.imageWidth);
}
