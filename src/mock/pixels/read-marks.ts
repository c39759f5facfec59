// Finds badges by their digits, then follows the lines from each badge round its frame.
import { area, type Box, grow, type Point } from '../../geometry.js';
import {
  badgeSize,
  DIGIT,
  digitGlyphs,
  LINE,
  type Seat,
  SEATS,
  seatOffset,
} from '../../routes/mark-style.js';
import type { Raster } from './raster.js';
import type { SeenMark } from './sight.js';

/** The root-mean-square difference from a glyph that JPEG can account for. */
const GLYPH_TOLERANCE = 32;
const SMALLEST_FRAME = 3 * LINE + 1;
const ONE_DIGIT = badgeSize(1);
/** Badges sit outside only where they touch no other frame, so one that fits inside a corner belongs there. */
const INSIDE_FIRST = SEATS.toSorted((a, b) => Number(b.side === 'inside') - Number(a.side === 'inside'));

function isSolid(raster: Raster, x: number, y: number, width: number, height: number): boolean {
  if (x < 0 || y < 0 || x + width > raster.width || y + height > raster.height) return false;
  for (let row = y; row < y + height; row++)
    for (let column = x; column < x + width; column++)
      if (!raster.marked[row * raster.width + column]) return false;
  return true;
}

/** The mark colour has no green, so that channel is a digit's whiteness. */
function digitAt({ rgb, width }: Raster, glyphs: Uint8Array[], x: number, y: number): number {
  const limit = GLYPH_TOLERANCE ** 2 * area(DIGIT);
  const errors = glyphs.map((glyph) => {
    let error = 0;
    for (let index = 0; index < glyph.length && error < limit; index++) {
      const at = (y + Math.floor(index / DIGIT.width)) * width + x + (index % DIGIT.width);
      error += (rgb[at * 3 + 1]! - glyph[index]!) ** 2;
    }
    return error;
  });
  const least = Math.min(...errors);
  return least < limit ? errors.indexOf(least) : -1;
}

function badgeAt(raster: Raster, glyphs: Uint8Array[], x: number, y: number): SeenMark | undefined {
  const { width, height } = ONE_DIGIT;
  if (!isSolid(raster, x, y, 1, height) || !isSolid(raster, x, y, width, 1)) return undefined;
  let digits = '';
  for (let left = x + LINE; isSolid(raster, left, y + height - 1, DIGIT.width, 1); left += DIGIT.width) {
    const digit = digitAt(raster, glyphs, left, y + LINE);
    if (digit < 0) break;
    digits += digit;
  }
  return digits ? { id: Number(digits), box: { x, y, ...badgeSize(digits.length) } } : undefined;
}

function findBadges(raster: Raster, glyphs: Uint8Array[]): SeenMark[] {
  const { marked, width } = raster;
  const badges: SeenMark[] = [];
  for (let at = marked.indexOf(1); at >= 0; at = marked.indexOf(1, at + 1)) {
    const badge = badgeAt(raster, glyphs, at % width, Math.floor(at / width));
    if (!badge) continue;
    badges.push(badge);
    // Filled in, its digits are neither read again nor taken for the page's words.
    for (let row = 0; row < badge.box.height; row++)
      marked.fill(2, at + row * width, at + row * width + badge.box.width);
  }
  return badges;
}

/** The smallest closed frame, other than the badge itself, that has this corner. */
function frameFrom(raster: Raster, corner: Point, seat: Seat, badge: Box): Box | undefined {
  const sized = (width: number, height: number): Box => ({
    x: seat.right ? corner.x - width : corner.x,
    y: seat.bottom ? corner.y - height : corner.y,
    width,
    height,
  });
  const solid = ({ x, y, width, height }: Box): boolean => isSolid(raster, x, y, width, height);
  /** The line across the frame whose outer edge is `depth` from the corner, and likewise the line down. */
  const across = (width: number, depth: number): boolean =>
    solid({ ...sized(width, LINE), y: seat.bottom ? corner.y - depth : corner.y + depth - LINE });
  const down = (depth: number, height: number): boolean =>
    solid({ ...sized(LINE, height), x: seat.right ? corner.x - depth : corner.x + depth - LINE });

  if (!across(SMALLEST_FRAME, LINE) || !down(LINE, SMALLEST_FRAME)) return undefined;
  const [widths, heights]: [number[], number[]] = [[], []];
  for (let width = SMALLEST_FRAME; down(width, LINE); width++)
    if (down(width, SMALLEST_FRAME)) widths.push(width);
  for (let height = SMALLEST_FRAME; across(LINE, height); height++)
    if (across(SMALLEST_FRAME, height)) heights.push(height);

  const least = seat.side === 'inside' ? badge : { width: 0, height: 0 };
  for (const width of widths.filter((length) => length > least.width)) {
    for (const height of heights.filter((length) => length > least.height)) {
      if (!down(width, height)) break;
      const frame = sized(width, height);
      if (across(width, height) && !solid(frame)) return frame;
    }
  }
  return undefined;
}

/** Also adds the badges' digits to `raster.marked`. A badge that touches no frame's corner is left out. */
export async function readMarks(raster: Raster): Promise<SeenMark[]> {
  return findBadges(raster, await digitGlyphs())
    .flatMap(({ id, box: badge }) => {
      for (const seat of INSIDE_FIRST) {
        const offset = seatOffset(seat, badge);
        const frame = frameFrom(raster, { x: badge.x - offset.x, y: badge.y - offset.y }, seat, badge);
        if (frame) return { id, box: grow(frame, -LINE) };
      }
      return [];
    })
    .sort((a, b) => a.id - b.id);
}
