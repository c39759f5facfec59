// Tells the browser's own controls apart by their looks.
import type { Box } from '../../base/geometry.js';
import type { Role } from '../solution.js';
import type { Raster } from './raster.js';

/** Brightness: a field is white, a button a light grey, and a border or a tick is darker than either. */
const WHITE = 248;
const INK = 200;
/** The least difference in brightness between a border and what it encloses. */
const FAINTEST_BORDER = 24;
/** In pixels, at a pixel ratio of up to 2. */
const LARGEST_TICK = 34;
const TALLEST_LINE = 48;

/** The brightness of a part of a box, which is given in shares of its sides. Marks are left out. */
function shadesIn({ grey, marked, width }: Raster, box: Box, [left, top, right, bottom]: number[]): number[] {
  const shades: number[] = [];
  for (let y = Math.floor(box.y + top! * box.height); y < box.y + bottom! * box.height; y++)
    for (let x = Math.floor(box.x + left! * box.width); x < box.x + right! * box.width; x++)
      if (!marked[y * width + x]) shades.push(grey[y * width + x]!);
  return shades;
}

/** Whether it has the size and shape of a checkbox or a radio button. */
export function isCheckboxSized({ width, height }: Box): boolean {
  return Math.max(width, height) <= LARGEST_TICK && Math.abs(width - height) <= 2;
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
