// An image's pixels, and the measurements that the other files here share. These loops run over a million pixels
// for each screenshot, so they use typed arrays and plain indexes.
import sharp from 'sharp';
import type { Box, Size } from '../../base/geometry.js';
import { MARK_COLOUR } from '../../routes/marks/style.js';

const [RED, GREEN, BLUE] = MARK_COLOUR;
const MAGENTA = Math.min(RED, BLUE) - GREEN;
/** JPEG can wash out a thin line, but leaves it of much the same hue. */
const HUE_SLACK = 90;
const STRONG_INK = 128;

/** An image's pixels, row by row. */
export interface Raster extends Size {
  rgb: Uint8Array;
  /** Brightness, 0 to 255. */
  grey: Uint8Array;
  /** Not 0 where a mark hides the page. */
  marked: Uint8Array;
}

/** The box round some pixels that touch, and their number. */
export interface PixelGroup extends Box {
  pixels: number;
}

/** Whether a pixel has the marks' colour, or at least that share of it. */
export function isMagenta(rgb: Uint8Array, at: number, share = 0.5): boolean {
  const r = rgb[at * 3]!;
  const b = rgb[at * 3 + 2]!;
  return Math.min(r, b) - rgb[at * 3 + 1]! > share * MAGENTA && Math.abs(r - b - (RED - BLUE)) < HUE_SLACK;
}

/** In a screenshot with no marks, magenta is a colour like any other. */
export function rasterOf(rgb: Uint8Array, { width, height }: Size, hasMarks = false): Raster {
  const grey = new Uint8Array(width * height);
  const marked = new Uint8Array(width * height);
  for (let at = 0, from = 0; at < grey.length; at++, from += 3) {
    const r = rgb[from]!;
    const g = rgb[from + 1]!;
    grey[at] = (77 * r + 150 * g + 29 * rgb[from + 2]!) >> 8;
    if (r - g > 64 && hasMarks && isMagenta(rgb, at)) marked[at] = 1;
  }
  return { width, height, rgb, grey, marked };
}

export async function decode(image: Buffer, hasMarks: boolean): Promise<Raster> {
  const { data, info } = await sharp(image).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  return rasterOf(data, info, hasMarks);
}

/** The groups of 1s in a mask whose border is all 0s. Empties the mask. */
export function pixelGroupsIn(mask: Uint8Array, width: number): PixelGroup[] {
  const around = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
  // A Buffer searches much faster than a typed array.
  const bytes = Buffer.from(mask.buffer, mask.byteOffset, mask.length);
  const groups: PixelGroup[] = [];
  const stack: number[] = [];
  for (let seed = bytes.indexOf(1); seed >= 0; seed = bytes.indexOf(1, seed)) {
    let [left, right, last, pixels] = [width, 0, seed, 0];
    mask[seed] = 0;
    for (let at: number | undefined = seed; at !== undefined; at = stack.pop()) {
      const x = at % width;
      if (x < left) left = x;
      if (x > right) right = x;
      if (at > last) last = at;
      pixels++;
      for (let side = 0; side < 8; side++) {
        const next = at + around[side]!;
        if (mask[next] !== 1) continue;
        mask[next] = 0;
        stack.push(next);
      }
    }
    const y = Math.floor(seed / width);
    groups.push({ x: left, y, width: right - left + 1, height: Math.floor(last / width) - y + 1, pixels });
  }
  return groups;
}

/** The median brightness of a box or of its rim, and its darkest and lightest pixel. Marks are left out. */
function shadesOf(
  { grey, marked, width }: Raster,
  box: Box,
  rimOnly: boolean,
): Record<'median' | 'darkest' | 'lightest', number> {
  const counts = new Uint32Array(256);
  let [samples, darkest, lightest] = [0, 255, 0];
  for (let y = 0; y < box.height; y++) {
    const isCounted = !rimOnly || y === 0 || y === box.height - 1;
    for (let x = 0, at = (box.y + y) * width + box.x; x < box.width; x++, at++) {
      if (marked[at] !== 0) continue;
      const shade = grey[at]!;
      if (shade < darkest) darkest = shade;
      if (shade > lightest) lightest = shade;
      if (!isCounted && x > 0 && x < box.width - 1) continue;
      counts[shade]!++;
      samples++;
    }
  }
  let median = 0;
  for (let below = counts[0]!; median < 255 && below <= samples >> 1;) below += counts[++median]!;
  return { median, darkest, lightest };
}

/**
 * A box's pixels as ink: 0 for its background or a mark, up to 255 for its strongest stroke, whether that is light or
 * dark. The background is the usual shade of the box's rim, or of the whole box.
 */
export function inkIn(raster: Raster, box: Box, background: 'rim' | 'whole' = 'rim'): Uint8ClampedArray {
  const { grey, marked, width } = raster;
  const { median, darkest, lightest } = shadesOf(raster, box, background === 'rim');
  const strongest = (median - darkest >= lightest - median ? darkest : lightest) - median || 1;
  const ink = new Uint8ClampedArray(box.width * box.height);
  for (let y = 0, to = 0; y < box.height; y++)
    for (let at = (box.y + y) * width + box.x, end = at + box.width; at < end; at++, to++)
      if (marked[at] === 0) ink[to] = (255 * (grey[at]! - median)) / strongest;
  return ink;
}

/** The difference between the lightest and the darkest pixel of a box. */
export function contrastIn(raster: Raster, box: Box): number {
  const { darkest, lightest } = shadesOf(raster, box, true);
  return Math.max(0, lightest - darkest);
}

/**
 * Erases a text cursor from a phrase's ink, where it would read as a letter. It is one column that runs from above the
 * tallest letter to below the baseline.
 */
export function withoutCaret(ink: Uint8ClampedArray, { width, height }: Size): Uint8ClampedArray {
  const isStroke = (amount: number): boolean => amount > STRONG_INK;
  // The first and last rows are margin.
  const column = ink.subarray(width, 2 * width).findIndex(isStroke);
  for (let y = 1; y < height - 1; y++) if (column < 0 || !isStroke(ink[y * width + column]!)) return ink;
  const rows = Array.from({ length: height }, (_, y) => ink.subarray(y * width, (y + 1) * width));
  const strokes = rows.map((row) => row.filter(isStroke).length);
  if (strokes[1] === 1 && strokes[2] === 1 && strokes[height - 3]! < 0.3 * Math.max(...strokes))
    for (const row of rows) row[column] = 0;
  return ink;
}
