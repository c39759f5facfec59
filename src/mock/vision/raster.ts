import sharp from 'sharp';
import type { Box, Size } from '../../base/geometry.js';
import { MARK_COLOUR } from '../../routes/marks/style.js';

const [RED, GREEN, BLUE] = MARK_COLOUR;
const MAGENTA = Math.min(RED, BLUE) - GREEN;
/** JPEG can wash out a thin line, but leaves it of much the same hue. */
const HUE_SLACK = 90;

/** An image's pixels, row by row. */
export interface Raster extends Size {
  rgb: Uint8Array;
  /** Brightness, 0 to 255. */
  grey: Uint8Array;
  /** 1 where a mark hides the page. */
  marked: Uint8Array;
}

/** Touching pixels. */
export interface PixelGroup extends Box {
  pixels: number;
}

export function rasterOf(rgb: Uint8Array, { width, height }: Size): Raster {
  const grey = new Uint8Array(width * height);
  for (let at = 0, from = 0; at < grey.length; at++, from += 3)
    grey[at] = (77 * rgb[from]! + 150 * rgb[from + 1]! + 29 * rgb[from + 2]!) >> 8;
  return { width, height, rgb, grey, marked: new Uint8Array(grey.length) };
}

/** Whether a pixel has the marks' colour, or at least that share of it. */
export function isMagenta(rgb: Uint8Array, at: number, share = 0.5): boolean {
  const r = rgb[at * 3]!;
  const b = rgb[at * 3 + 2]!;
  return Math.min(r, b) - rgb[at * 3 + 1]! > share * MAGENTA && Math.abs(r - b - (RED - BLUE)) < HUE_SLACK;
}

/** In a plain screenshot, magenta is a colour like any other. */
export async function decode(image: Buffer, hasMarks: boolean): Promise<Raster> {
  const { data: rgb, info } = await sharp(image).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  const raster = rasterOf(rgb, info);
  const { marked } = raster;
  for (let at = 0; hasMarks && at < marked.length; at++) if (isMagenta(rgb, at)) marked[at] = 1;
  return raster;
}

/** The groups of 1s in a mask whose border is all 0s. Empties the mask. */
export function pixelGroupsIn(mask: Uint8Array, width: number): PixelGroup[] {
  const around = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
  const blobs: PixelGroup[] = [];
  for (let seed = mask.indexOf(1); seed >= 0; seed = mask.indexOf(1, seed)) {
    let [left, right, last, pixels] = [width, 0, seed, 0];
    const stack = [seed];
    mask[seed] = 0;
    for (let at = stack.pop(); at !== undefined; at = stack.pop()) {
      left = Math.min(left, at % width);
      right = Math.max(right, at % width);
      last = Math.max(last, at);
      pixels++;
      for (const step of around) {
        if (mask[at + step] !== 1) continue;
        mask[at + step] = 0;
        stack.push(at + step);
      }
    }
    const y = Math.floor(seed / width);
    blobs.push({ x: left, y, width: right - left + 1, height: Math.floor(last / width) - y + 1, pixels });
  }
  return blobs;
}

/** A box's pixels as ink, from 0 for its background or a mark to 255 for the strongest, light or dark. */
export function inkIn(
  { grey, marked, width }: Raster,
  box: Box,
  paperIs: 'rim' | 'whole' = 'rim',
): Uint8ClampedArray {
  const shades = new Int16Array(box.width * box.height).fill(-1);
  const samples: number[] = [];
  for (let y = 0; y < box.height; y++) {
    for (let x = 0; x < box.width; x++) {
      const at = (box.y + y) * width + box.x + x;
      if (marked[at] !== 0) continue;
      shades[y * box.width + x] = grey[at]!;
      const onRim = y === 0 || x === 0 || y === box.height - 1 || x === box.width - 1;
      if (onRim || paperIs === 'whole') samples.push(grey[at]!);
    }
  }
  const paper = samples.sort((a, b) => a - b)[samples.length >> 1] ?? 255;
  const strongest = shades.reduce(
    (best, shade) => (shade >= 0 && Math.abs(shade - paper) > Math.abs(best) ? shade - paper : best),
    1,
  );
  const ink = new Uint8ClampedArray(shades.length);
  shades.forEach((shade, at) => (ink[at] = shade < 0 ? 0 : (255 * (shade - paper)) / strongest));
  return ink;
}

/** The difference between the lightest and the darkest pixel of a box, marks aside. */
export function contrastIn({ grey, marked, width }: Raster, box: Box): number {
  let [darkest, lightest] = [255, 0];
  for (let y = box.y; y < box.y + box.height; y++) {
    for (let at = y * width + box.x, end = at + box.width; at < end; at++) {
      if (marked[at]) continue;
      darkest = Math.min(darkest, grey[at]!);
      lightest = Math.max(lightest, grey[at]!);
    }
  }
  return Math.max(0, lightest - darkest);
}
