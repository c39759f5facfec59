// Brings a phone's screenshot, or a shrunk one, to the size of letters that the rest is made for.
import sharp, { type Sharp } from 'sharp';
import type { Box } from '../../base/geometry.js';
import { inkIn, type Raster, rasterOf } from './raster.js';

/** The height of an x, in pixels: of 16 px text, and the range that is read as it is. */
const USUAL = 9;
const [SMALLEST, LARGEST] = [7, 16];
/** Fewer phrases than this may all be headings or capitals. */
const FEWEST = 3;
const MOST = 24;
const FAINT = 48;

/** The rows from the baseline to the top of an x hold most of a phrase's ink. A border or underline spoils that. */
function bodyHeight(raster: Raster, box: Box): number | undefined {
  const ink = inkIn(raster, box);
  const lines = Array.from({ length: box.height }, (_, y) =>
    ink.subarray(y * box.width, (y + 1) * box.width),
  );
  const hasRule = lines.some((line) => line.filter((amount) => amount > FAINT).length > 0.9 * box.width);
  const rows = lines.map((line) => line.reduce((sum, amount) => sum + amount, 0));
  const fullest = Math.max(...rows);
  let [longest, run] = [0, 0];
  for (const amount of rows) longest = Math.max(longest, (run = amount > 0.3 * fullest ? run + 1 : 0));
  // A band so thin is one of several lines, or the edge of a shape.
  return hasRule || longest < 0.3 * box.height ? undefined : longest;
}

/** How many times too large the letters are. 1 when they can be read as they are. */
export function measureScale(raster: Raster, phrases: Box[]): number {
  const words = phrases.filter(({ width, height }) => width > 2 * height);
  const every = Math.ceil(words.length / MOST);
  const heights = words
    .filter((_, index) => index % every === 0)
    .flatMap((box) => bodyHeight(raster, box) ?? [])
    .sort((a, b) => a - b);
  if (heights.length < FEWEST) return 1;
  // Headings, figures and icons are all taller than an x, so large letters are judged by the smaller phrases.
  const [low, middle] = [heights[heights.length >> 3]!, heights[heights.length >> 1]!];
  if (low > LARGEST) return low / USUAL;
  return middle < SMALLEST ? Math.max(0.5, middle / USUAL) : 1;
}

export async function rescale(raster: Raster, scale: number): Promise<Raster> {
  const size = { width: Math.round(raster.width / scale), height: Math.round(raster.height / scale) };
  const resized = (data: Uint8Array, channels: 1 | 3): Sharp =>
    sharp(data, { raw: { width: raster.width, height: raster.height, channels } }).resize({
      ...size,
      fit: 'fill',
    });
  const [rgb, hidden] = await Promise.all([
    resized(raster.rgb, 3).raw().toBuffer(),
    resized(
      raster.marked.map((mark) => mark && 255),
      1,
    )
      .toColourspace('b-w')
      .raw()
      .toBuffer(),
  ]);
  // A pixel that a mark covers even in part has its colour.
  return { ...rasterOf(rgb, size), marked: Uint8Array.from(hidden, (share) => Number(share > 24)) };
}
