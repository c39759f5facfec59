// Finds sliders: a long, thin track with a thumb that stands out from it.
import type { Box } from '../../base/geometry.js';
import { type PixelGroup, inkIn, type Raster } from './raster.js';
import { join } from './shapes.js';

const LEAST_STRETCH = 5;
const [SMALLEST_THUMB, LARGEST_THUMB] = [12, 36];
const STROKE = 48;

/** For each slider, the box whose sides are where the middle of its thumb stops. */
export function findTracks(raster: Raster, strokes: PixelGroup[]): Box[] {
  // The faint end of a track comes away from the rest.
  return join(
    strokes.filter(({ height }) => height <= LARGEST_THUMB),
    () => 2,
    0,
  ).flatMap((blob) => {
    const { x, y, width, height } = blob;
    if (height < SMALLEST_THUMB || width < LEAST_STRETCH * height) return [];
    const ink = inkIn(raster, blob);
    const inkedAt = (row: number): number[] =>
      Array.from({ length: width }, (_, at) => at).filter((at) => ink[row * width + at]! > STROKE);
    // Only the thumb reaches the top and the foot of the box, where a field has its border.
    const tips = [1, 2, height - 3, height - 2].flatMap(inkedAt);
    if (tips.length === 0 || Math.max(...tips) - Math.min(...tips) > 1.5 * height) return [];
    // The box has a pixel of outline on each side, and the browser's thumb overhangs the track by as much.
    const thumb = height - 2;
    return { x: x + thumb / 2, y, width: width - thumb, height };
  });
}
