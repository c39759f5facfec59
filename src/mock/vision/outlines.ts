// Finds the controls in a screenshot that has no marks. A field, button or checkbox is an area of one shade, closed by
// a border or by another shade, so this flood-fills each flat area and keeps those that are shaped like a box or a circle.
import { area, type Box, encloses, grow } from '../../base/geometry.js';
import { contrastIn, type PixelGroup, type Raster } from './raster.js';
import { isCheckboxSized } from './controls.js';

/** How much JPEG varies the brightness of a flat area. */
const FLAT = 11;
/** The inside of the browser's own checkbox. */
const SMALLEST = 10;
const THICKEST_BORDER = 5;
/** The share of its box that a circle spans, and a box with round corners. */
const [ROUND, BOXY] = [0.68, 0.86];
/** An area this narrow that is not square is the inside of a letter, such as an O. */
const LETTER_EYE = 20;
const LARGEST_LETTER = 28;
const TALLEST_LINE = 56;
/** What is left of a rounded corner once the border's straight parts are gone. */
const CORNER = 3;
/** The least difference in brightness between a ticked checkbox and both its mark and the page. */
const TICK_CONTRAST = 90;

export interface Outline {
  box: Box;
  border: number;
}

interface Area extends PixelGroup {
  /** The pixels from each row's first to its last, with whatever is drawn between them. */
  spanned: number;
}

function flood({ grey, width, height }: Raster, taken: Uint8Array, seed: number): Area {
  const shade = grey[seed]!;
  const fits = (at: number): boolean => taken[at] === 0 && Math.abs(grey[at]! - shade) <= FLAT;
  const rows = new Map<number, [number, number]>();
  const stack = [seed];
  let pixels = 0;
  for (let at = stack.pop(); at !== undefined; at = stack.pop()) {
    if (taken[at]) continue;
    const y = Math.floor(at / width);
    const start = y * width;
    let [from, to] = [at, at + 1];
    while (from > start && fits(from - 1)) from--;
    while (to < start + width && fits(to)) to++;
    taken.fill(1, from, to);
    pixels += to - from;
    const [left, right] = rows.get(y) ?? [width, 0];
    rows.set(y, [Math.min(left, from - start), Math.max(right, to - start)]);
    for (const step of [y > 0 ? -width : 0, y < height - 1 ? width : 0]) {
      for (let next = from + step, open = false; next < to + step; next++) {
        const opens = fits(next);
        if (opens && !open) stack.push(next);
        open = opens;
      }
    }
  }
  const spans = [...rows.values()];
  const x = Math.min(...spans.map(([left]) => left));
  return {
    x,
    y: Math.min(...rows.keys()),
    width: Math.max(...spans.map(([, right]) => right)) - x,
    height: rows.size,
    pixels,
    spanned: spans.reduce((sum, [left, right]) => sum + right - left, 0),
  };
}

function isShaped(found: Area): boolean {
  const { width, height, pixels, spanned } = found;
  if (Math.min(width, height) < SMALLEST) return false;
  // A bold letter spans its box too, but does not fill what it spans.
  if (Math.max(width, height) <= LARGEST_LETTER && pixels < 0.9 * spanned) return false;
  if (Math.abs(width - height) <= 2) return spanned >= ROUND * area(found);
  return width > LETTER_EYE && spanned >= BOXY * area(found) && pixels > spanned / 2;
}

function flatAreas(raster: Raster): Box[] {
  const { grey, width, height } = raster;
  const taken = new Uint8Array(grey.length);
  const around = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
  const areas: Box[] = [];
  for (
    let at = taken.indexOf(0, width + 1);
    at >= 0 && at < (height - 1) * width - 1;
    at = taken.indexOf(0, at + 1)
  ) {
    if (around.some((step) => Math.abs(grey[at + step]! - grey[at]!) > FLAT / 2)) continue;
    const found = flood(raster, taken, at);
    // What runs off the top or the sides is the page, or a bar across it.
    if (found.x > 0 && found.y > 0 && found.x + found.width < width && isShaped(found)) areas.push(found);
  }
  return areas;
}

/** The thickness of the line along the top of an area. None, where a fill meets the page. */
function borderOf({ grey, width }: Raster, inside: Box): number {
  const x = inside.x + (inside.width >> 1);
  const above = (rows: number): number => grey[Math.max(0, inside.y - rows) * width + x]!;
  const line = above(1);
  for (let rows = 1; rows <= THICKEST_BORDER; rows++)
    if (Math.abs(above(rows + 1) - line) > 2 * FLAT) return rows;
  return 0;
}

/** Whether a box is a filled square with a mark in it. The mark leaves no flat area by which to find it. */
function isTickedCheckbox(raster: Raster, box: Box): boolean {
  if (!isCheckboxSized(box) || box.width < SMALLEST + 2 || box.height < SMALLEST + 2) return false;
  const { x, y, width, height } = box;
  // The corners are left out, as they may be round.
  const sides = [
    ...[y + 1, y + height - 2].map((top) => ({ x: x + 2, y: top, width: width - 4, height: 1 })),
    { x: x + 1, y: y + 2, width: 1, height: height - 4 },
  ];
  const shadeAt = (inset: number): number => raster.grey[(y + (height >> 1)) * raster.width + x + inset]!;
  return (
    Math.abs(shadeAt(1) - shadeAt(-1)) > TICK_CONTRAST &&
    sides.every((side) => contrastIn(raster, side) < TICK_CONTRAST / 2) &&
    contrastIn(raster, grow(box, -2)) > TICK_CONTRAST
  );
}

/** The outlines that hold no other: fields, buttons, checkboxes and swatches, but not the cards round them. */
export function findOutlines(raster: Raster, strokes: Box[]): Outline[] {
  const areas = flatAreas(raster);
  // A field may hold an icon, such as a calendar.
  const holds = (outer: Box, inner: Box): boolean =>
    area(inner) < area(outer) &&
    encloses(outer, inner) &&
    !(isCheckboxSized(inner) && !isCheckboxSized(outer) && outer.height <= TALLEST_LINE);
  const outlines = areas
    .filter((outer) => !areas.some((inner) => holds(outer, inner)))
    .map((inside) => {
      const border = borderOf(raster, inside);
      return { box: grow(inside, border), border };
    });
  const ticked = strokes
    .map((stroke) => grow(stroke, -1))
    .filter((box) => isTickedCheckbox(raster, box) && !areas.some((inside) => encloses(box, inside)));
  return [...outlines, ...ticked.map((box) => ({ box, border: 0 }))];
}

/** Hides borders as a mark's frame does, and checkboxes whole, so that neither joins the words beside it. */
export function withoutOutlines(raster: Raster, outlines: Outline[]): Raster {
  const marked = raster.marked.slice();
  for (const { box, border } of outlines) {
    const { x, y, width, height } = grow(box, 1);
    const rim = border + 1;
    for (let row = Math.max(0, -y); row < height; row++) {
      const depth = Math.min(row, height - 1 - row);
      const hidden = depth < rim || isCheckboxSized(box) ? width : depth < rim + CORNER ? rim + CORNER : rim;
      const start = (y + row) * raster.width + x;
      marked.fill(1, start, start + hidden).fill(1, start + width - hidden, start + width);
    }
  }
  return { ...raster, marked };
}
