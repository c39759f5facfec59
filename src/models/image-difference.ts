import sharp from 'sharp';
import type { Point } from '../geometry.js';

/** Blurring keeps how much ink lies where, and loses how its edges were smoothed. */
const BLUR = 1.2;
/** Of 255, in any colour channel. */
const TOLERANCE = 48;

/** Where two images of one size differ most, if by more than antialiasing and compression explain. */
export async function imageDifference(a: Buffer, b: Buffer): Promise<Point | undefined> {
  if (a.equals(b)) return undefined;
  const blurred = (image: Buffer): Promise<{ data: Buffer; info: { width: number; channels: number } }> =>
    sharp(image).removeAlpha().blur(BLUR).raw().toBuffer({ resolveWithObject: true });
  const [first, second] = await Promise.all([blurred(a), blurred(b)]);
  let worst = TOLERANCE;
  let at = -1;
  for (let index = 0; index < first.data.length; index++) {
    const difference = Math.abs(first.data[index]! - second.data[index]!);
    if (difference > worst) [worst, at] = [difference, index];
  }
  const pixel = Math.floor(at / first.info.channels);
  return at < 0 ? undefined : { x: pixel % first.info.width, y: Math.floor(pixel / first.info.width) };
}
