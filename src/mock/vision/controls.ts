// Tells kinds of control by how browsers draw them: a checkbox is a small square, a link is blue and underlined,
// and a slider is a long thin track with a thumb.
import { area, type Box, grow, intersect } from '../../base/geometry.js';
import type { Role } from '../solution.js';
import { inkIn, type PixelGroup, pixelGroupsIn, type Raster } from './raster.js';
import { joinBoxes } from './shapes.js';

/** Brightness: a field is white, a button a light grey, and a border or a tick is darker than either. */
const WHITE = 248;
const INK = 200;
/** The least difference in brightness between a border and what it encloses. */
const FAINTEST_BORDER = 24;
/** In pixels, at a pixel ratio of up to 2. */
const LARGEST_CHECKBOX = 34;
const TALLEST_LINE = 48;

/** The brightness of a part of a box, which is given in shares of its sides. Marks are left out. */
function shadesIn({ grey, marked, width }: Raster, box: Box, [left, top, right, bottom]: number[]): number[] {
  const shades: number[] = [];
  for (let y = Math.floor(box.y + top! * box.height); y < box.y + bottom! * box.height; y++)
    for (let x = Math.floor(box.x + left! * box.width); x < box.x + right! * box.width; x++)
      if (!marked[y * width + x]) shades.push(grey[y * width + x]!);
  return shades;
}

/** Whether a box has the size and shape of a checkbox or a radio button. */
export function isCheckboxSized({ width, height }: Box): boolean {
  return Math.max(width, height) <= LARGEST_CHECKBOX && Math.abs(width - height) <= 2;
}

export function roleAt(raster: Raster, box: Box): Role | undefined {
  const share = (part: number[], fits: (shade: number) => boolean): number => {
    const shades = shadesIn(raster, box, part);
    return shades.filter(fits).length / shades.length;
  };
  const isInk = (shade: number): boolean => shade < INK;
  if (isCheckboxSized(box)) {
    // A circle leaves the corners of its box empty.
    const corners = [0, 0.85].flatMap((x) => [0, 0.85].map((y) => share([x, y, x + 0.15, y + 0.15], isInk)));
    return corners.some((ink) => ink > 0.3) ? 'checkbox' : 'radio';
  }
  const inside = [0.05, 0.15, 0.95, 0.85];
  const white = share(inside, (shade) => shade >= WHITE);
  if (share(inside, (shade) => shade < WHITE && !isInk(shade)) > white)
    // With nothing drawn on it, it is a bar or a panel.
    return share(inside, isInk) > 0 ? 'button' : undefined;
  if (share([0, 0, 1, 2 / box.height], isInk) < 0.4) return undefined;
  return box.height > TALLEST_LINE ? 'textarea' : 'textbox';
}

export function hasBorder({ grey, width }: Raster, box: Box): boolean {
  const row = Math.floor(box.y + box.height / 2) * width;
  const standsOut = (edge: number, inwards: number): boolean =>
    [0, 1].some(
      (depth) => Math.abs(grey[edge + depth * inwards]! - grey[edge + 3 * inwards]!) > FAINTEST_BORDER,
    );
  return standsOut(row + box.x, 1) && standsOut(row + box.x + box.width - 1, -1);
}

/** A link's ink has this much more blue than red or green. */
const BLUE = 70;
/** An underline breaks at a descender for fewer pixels than this. A wider gap is the space between two links. */
const UNDERLINE_GAP = 3;
/** The share of a link's width that is underlined, descenders aside. */
const UNDERLINED = 0.6;
const [SHORTEST_LINK, TALLEST_LINK] = [7, 44];

export function findLinks({ rgb, width, height }: Raster): Box[] {
  const isBlue = (at: number): boolean => rgb[at * 3 + 2]! - Math.max(rgb[at * 3]!, rgb[at * 3 + 1]!) > BLUE;
  const blue = new Uint8Array(width * height);
  for (let y = 1; y < height - 1; y++)
    for (let at = y * width + 1; at < (y + 1) * width - 1; at++) if (isBlue(at)) blue[at] = 1;
  const blobs = pixelGroupsIn(blue, width)
    .filter((blob) => blob.height <= TALLEST_LINK)
    // A sign such as > floats well above its underline.
    .map((blob) =>
      blob.height <= 3 && blob.width > 8
        ? { ...blob, y: blob.y - UNDERLINE_GAP, height: blob.height + UNDERLINE_GAP }
        : blob,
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
  return joinBoxes(blobs, () => UNDERLINE_GAP, 2)
    .filter((box) => box.height >= SHORTEST_LINK && box.height <= TALLEST_LINK && isUnderlined(box))
    .map((box) => intersect(grow(box, 2), { x: 0, y: 0, width, height })!);
}

/** A track is at least this many times as long as its thumb is tall. */
const LEAST_STRETCH = 5;
const [SMALLEST_THUMB, LARGEST_THUMB] = [12, 36];
const STROKE = 48;

/** For each slider, the box whose sides are where the middle of its thumb stops. */
export function findTracks(raster: Raster, strokes: PixelGroup[]): Box[] {
  // The unfilled part of a track is faint, and may be found as a separate stroke.
  return joinBoxes(
    strokes.filter(({ height }) => height <= LARGEST_THUMB),
    () => 2,
    0,
  ).flatMap((blob) => {
    const { x, y, width, height } = blob;
    if (height < SMALLEST_THUMB || width < LEAST_STRETCH * height) return [];
    const ink = inkIn(raster, blob);
    const inkedAt = (row: number): number[] =>
      Array.from({ length: width }, (_, at) => at).filter((at) => ink[row * width + at]! > STROKE);
    // On a slider only the thumb reaches the box's top and bottom. On a field, the border runs all along them.
    const tips = [1, 2, height - 3, height - 2].flatMap(inkedAt);
    if (tips.length === 0 || Math.max(...tips) - Math.min(...tips) > 1.5 * height) return [];
    // The box has a pixel of outline on each side, and the browser's thumb overhangs the track by as much.
    const thumb = height - 2;
    return { x: x + thumb / 2, y, width: width - thumb, height };
  });
}
