// Finds links in running text, by the browser's own look for them: blue and underlined.
import { area, type Box, grow, intersect } from '../../base/geometry.js';
import { pixelGroupsIn, type Raster } from './raster.js';
import { join } from './shapes.js';

/** By how much more blue than red or green a link's ink is. */
const BLUE = 70;
/** An underline stops short of a descender by less than this, and of the next link by more. */
const SKIP = 3;
/** The share of a link's width that is underlined, descenders aside. */
const UNDERLINED = 0.6;
const [SHORTEST, TALLEST] = [7, 44];

export function findLinks({ rgb, width, height }: Raster): Box[] {
  const isBlue = (at: number): boolean => rgb[at * 3 + 2]! - Math.max(rgb[at * 3]!, rgb[at * 3 + 1]!) > BLUE;
  const blue = new Uint8Array(width * height);
  for (let y = 1; y < height - 1; y++)
    for (let at = y * width + 1; at < (y + 1) * width - 1; at++) if (isBlue(at)) blue[at] = 1;
  const blobs = pixelGroupsIn(blue, width)
    .filter((blob) => blob.height <= TALLEST)
    // A sign such as > floats well above its underline.
    .map((blob) =>
      blob.height <= 3 && blob.width > 8 ? { ...blob, y: blob.y - SKIP, height: blob.height + SKIP } : blob,
    );

  const isUnderlined = (box: Box): boolean => {
    const rows = Array.from({ length: box.height }, (_, row) => {
      let [inked, lined, run] = [0, 0, 0];
      for (let x = 0; x <= box.width; x++) {
        if (x < box.width && isBlue((box.y + row) * width + box.x + x)) run++;
        else [inked, lined, run] = [inked + run, lined + (run > box.height / 3 ? run : 0), 0];
      }
      return { inked, lined };
    });
    const isSolid = rows.reduce((sum, { inked }) => sum + inked, 0) > 0.6 * area(box);
    return (
      !isSolid && rows.slice(Math.floor(0.7 * box.height)).some(({ lined }) => lined > UNDERLINED * box.width)
    );
  };
  return join(blobs, () => SKIP, 2)
    .filter((box) => box.height >= SHORTEST && box.height <= TALLEST && isUnderlined(box))
    .map((box) => intersect(grow(box, 2), { x: 0, y: 0, width, height })!);
}
