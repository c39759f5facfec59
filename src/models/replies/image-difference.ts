// Tells whether two screenshots show the same page. JPEG noise, softer text and glyphs a pixel out of place do not
// count. A changed word, a moved or renumbered mark and a changed colour do: "Total 4821" differs from "Total 4621".
//
// Shapes are compared in lightly blurred grey, and colours in a heavily blurred copy.
import sharp from 'sharp';
import type { Point } from '../../base/geometry.js';

/** A border that keeps every neighbourhood inside the buffer. */
const PAD = 8;
/** A share of the contrast near a pixel. Smoothing and JPEG change a pixel by less, and a new or missing stroke by more. */
const SHAPE_TOLERANCE = 0.33;
/** Fainter contrast counts as this much, so that noise on a flat area is not taken for a shape. */
const MIN_CONTRAST = 120;
/** Out of 255, in any channel of a heavily blurred image. */
const COLOUR_TOLERANCE = 50;

interface RawImage {
  data: Buffer;
  info: { width: number; height: number; channels: number };
}

function raster(image: Buffer, sigma: number, grey: boolean): Promise<RawImage> {
  return sharp(image)
    .removeAlpha()
    .toColourspace(grey ? 'b-w' : 'srgb')
    .extend({ top: PAD, bottom: PAD, left: PAD, right: PAD, extendWith: 'copy' })
    .blur({ sigma, precision: 'float', minAmplitude: 0.02 })
    .raw()
    .toBuffer({ resolveWithObject: true });
}

/** Index offsets of every pair of a column and a row. */
function offsets(columns: number[], rows: number[], width: number): number[] {
  return rows.flatMap((y) => columns.map((x) => y * width + x));
}

const within = (reach: number): number[] =>
  Array.from({ length: 2 * reach + 1 }, (_, index) => index - reach);

/**
 * The first pixel of `a` that `b` cannot explain. Renderers place each glyph up to a pixel apart, so a pixel is
 * explained if some stroke-sized patch that holds it is found in `b`, within a pixel and the tolerance.
 */
function unexplained(
  { data: a, info: { width, height } }: RawImage,
  { data: b }: RawImage,
): number | undefined {
  const around = offsets(within(4), within(4), width);
  const patch = offsets(within(1), within(3), width);
  const placings = offsets([0, -1, 1], [0, -3, 3], width);
  // A shift by half a pixel is the mean of the whole shifts on either side.
  const shifts = [[0], [-1], [1], [-1, 0], [0, 1]];
  const nudges = shifts.flatMap((rows) => shifts.map((columns) => offsets(columns, rows, width)));
  const nudged = (at: number, nudge: number[]): number =>
    nudge.reduce((sum, by) => sum + b[at + by]!, 0) / nudge.length;

  for (let y = PAD; y < height - PAD; y++)
    for (let at = y * width + PAD; at < (y + 1) * width - PAD; at++) {
      const difference = Math.abs(a[at]! - b[at]!);
      if (difference <= SHAPE_TOLERANCE * MIN_CONTRAST) continue;
      const near = around.map((by) => a[at + by]!);
      const allowed = SHAPE_TOLERANCE * Math.max(MIN_CONTRAST, Math.max(...near) - Math.min(...near));
      const isFound = (centre: number): boolean =>
        nudges.some((nudge) =>
          patch.every((by) => Math.abs(a[centre + by]! - nudged(centre + by, nudge)) <= allowed),
        );
      if (difference > allowed && !placings.some((by) => isFound(at + by))) return at;
    }
  return undefined;
}

function recoloured(a: RawImage, b: RawImage): number | undefined {
  for (let index = 0; index < a.data.length; index++)
    if (Math.abs(a.data[index]! - b.data[index]!) > COLOUR_TOLERANCE)
      return Math.floor(index / a.info.channels);
  return undefined;
}

/** A place where two images of one size differ by more than antialiasing and compression explain. */
export async function imageDifference(first: Buffer, second: Buffer): Promise<Point | undefined> {
  if (first.equals(second)) return undefined;
  const both = (sigma: number, grey: boolean): Promise<[RawImage, RawImage]> =>
    Promise.all([raster(first, sigma, grey), raster(second, sigma, grey)]);
  const [a, b] = await both(0.5, true);
  const at = unexplained(a, b) ?? unexplained(b, a) ?? recoloured(...(await both(3, false)));
  if (at === undefined) return undefined;
  return { x: Math.max(0, (at % a.info.width) - PAD), y: Math.max(0, Math.floor(at / a.info.width) - PAD) };
}
