// The other files here expect text of about 13 to 28 px. This measures the letters of a screenshot, such as a phone's or
// a shrunk one, and resizes it if they are outside that range.
import sharp, { type Sharp } from 'sharp';
import type { Box } from '../../base/geometry.js';
import { inkIn, type Raster, rasterOf } from './raster.js';

/** The height of an x in 16 px text, and the range of that height in which an image is not resized. */
const USUAL = 9;
const [SMALLEST, LARGEST] = [7, 16];
/** Fewer phrases than this may all be headings or capitals. */
const FEWEST_PHRASES = 3;
const MOST_PHRASES = 24;
const FAINT = 48;

/** The height of an x in a phrase, which is the band of rows with most ink. Nothing, if a border or underline is in the way. */
function xHeight(raster: Raster, box: Box): number | undefined {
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
  const every = Math.ceil(words.length / MOST_PHRASES);
  const heights = words
    .filter((_, index) => index % every === 0)
    .flatMap((box) => xHeight(raster, box) ?? [])
    .sort((a, b) => a - b);
  if (heights.length < FEWEST_PHRASES) return 1;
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
