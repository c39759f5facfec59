// Reads the marks on a Set-of-Mark screenshot. A mark is a magenta frame round a control, with a numbered badge at one
// corner. This finds each badge by comparing its digits with the ones that the route draws, then follows the lines
// from the badge round the frame. The result is, for example, [{ id: 7, box: { x: 212, y: 96, width: 220, height: 30 } }].
import { area, type Box, grow, type Point } from '../../base/geometry.js';
import {
  badgeSize,
  DIGIT,
  digitGlyphs,
  LINE,
  type BadgePosition,
  BADGE_POSITIONS,
  badgeOffset,
} from '../../routes/marks/style.js';
import { isMagenta, type Raster } from './raster.js';

/** A frame drawn round a control, and the number on its badge. */
export interface DetectedMark {
  id: number;
  box: Box;
}

/** The root-mean-square difference from a glyph that JPEG can account for. */
const GLYPH_TOLERANCE = 32;
const SMALLEST_FRAME = 3 * LINE + 1;
/** The share of its colour that a frame keeps in a JPEG of low quality. */
const WASHED_OUT = 0.2;
const ONE_DIGIT = badgeSize(1);
/** Badges sit outside only where they touch no other frame, so one that fits inside a corner belongs there. */
const INSIDE_FIRST = BADGE_POSITIONS.toSorted(
  (a, b) => Number(b.side === 'inside') - Number(a.side === 'inside'),
);

function isSolid(raster: Raster, { x, y, width, height }: Box, faint: boolean): boolean {
  if (x < 0 || y < 0 || x + width > raster.width || y + height > raster.height) return false;
  for (let row = y; row < y + height; row++)
    for (let at = row * raster.width + x, end = at + width; at < end; at++)
      if (!raster.marked[at] && !(faint && isMagenta(raster.rgb, at, WASHED_OUT))) return false;
  return true;
}

/** The digit drawn at a position, or -1. The marks' colour has no green, so that channel shows the white digit. */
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

function badgeAt(raster: Raster, glyphs: Uint8Array[], x: number, y: number): DetectedMark | undefined {
  const { width, height } = ONE_DIGIT;
  const solid = (box: Box): boolean => isSolid(raster, box, true);
  if (!solid({ x, y, width: 1, height }) || !solid({ x, y, width, height: 1 })) return undefined;
  let digits = '';
  for (
    let left = x + LINE;
    solid({ x: left, y: y + height - 1, width: DIGIT.width, height: 1 });
    left += DIGIT.width
  ) {
    const digit = digitAt(raster, glyphs, left, y + LINE);
    if (digit < 0) break;
    digits += digit;
  }
  return digits ? { id: Number(digits), box: { x, y, ...badgeSize(digits.length) } } : undefined;
}

function findBadges(raster: Raster, glyphs: Uint8Array[]): DetectedMark[] {
  const { marked, width } = raster;
  const badges: DetectedMark[] = [];
  for (let at = marked.indexOf(1); at >= 0; at = marked.indexOf(1, at + 1)) {
    const [x, y] = [at % width, Math.floor(at / width)];
    // JPEG fades a corner first, so the badge may begin a pixel earlier.
    const badge =
      badgeAt(raster, glyphs, x, y) ?? (marked[at - 1] ? undefined : badgeAt(raster, glyphs, x - 1, y));
    if (!badge) continue;
    badges.push(badge);
    // Hide the whole badge, so that its digits are neither read again nor taken for the page's words.
    const { box } = badge;
    for (let row = y; row < y + box.height; row++)
      marked.fill(2, row * width + box.x, row * width + box.x + box.width);
  }
  return badges;
}

/** The smallest closed frame, other than the badge itself, that has this corner. */
function frameFrom(
  raster: Raster,
  corner: Point,
  position: BadgePosition,
  badge: Box,
  faint: boolean,
): Box | undefined {
  const sized = (width: number, height: number): Box => ({
    x: position.right ? corner.x - width : corner.x,
    y: position.bottom ? corner.y - height : corner.y,
    width,
    height,
  });
  const solid = (box: Box): boolean => isSolid(raster, box, faint);
  /** The line across the frame whose outer edge is `depth` from the corner, and likewise the line down. */
  const across = (width: number, depth: number): boolean =>
    solid({ ...sized(width, LINE), y: position.bottom ? corner.y - depth : corner.y + depth - LINE });
  const down = (depth: number, height: number): boolean =>
    solid({ ...sized(LINE, height), x: position.right ? corner.x - depth : corner.x + depth - LINE });

  if (!across(SMALLEST_FRAME, LINE) || !down(LINE, SMALLEST_FRAME)) return undefined;
  const [widths, heights]: [number[], number[]] = [[], []];
  for (let width = SMALLEST_FRAME; down(width, LINE); width++)
    if (down(width, SMALLEST_FRAME)) widths.push(width);
  for (let height = SMALLEST_FRAME; across(LINE, height); height++)
    if (across(SMALLEST_FRAME, height)) heights.push(height);

  const least = position.side === 'inside' ? badge : { width: 0, height: 0 };
  for (const width of widths.filter((length) => length > least.width)) {
    for (const height of heights.filter((length) => length > least.height)) {
      if (!down(width, height)) break;
      const frame = sized(width, height);
      if (across(width, height) && !solid(frame)) return frame;
    }
  }
  return undefined;
}

/** Hides what JPEG has washed out of a frame, which would otherwise be taken for a part of the page. */
function hideFrame({ marked, width }: Raster, frame: Box): void {
  for (let row = 0; row < frame.height; row++) {
    const start = (frame.y + row) * width + frame.x;
    const side = row < LINE || row >= frame.height - LINE ? frame.width : LINE;
    marked.fill(1, start, start + side).fill(1, start + frame.width - side, start + frame.width);
  }
}

function frameOf(raster: Raster, badge: Box, faint: boolean): Box | undefined {
  for (const position of INSIDE_FIRST) {
    const offset = badgeOffset(position, badge);
    const frame = frameFrom(raster, { x: badge.x - offset.x, y: badge.y - offset.y }, position, badge, faint);
    if (frame) return frame;
  }
  return undefined;
}

/** Also adds the badges' digits to `raster.marked`. A badge that touches no frame's corner is left out. */
export async function readMarks(raster: Raster): Promise<DetectedMark[]> {
  const framed = findBadges(raster, await digitGlyphs()).flatMap(({ id, box: badge }) => {
    const frame = frameOf(raster, badge, false) ?? frameOf(raster, badge, true);
    return frame ? { id, frame } : [];
  });
  for (const { frame } of framed) hideFrame(raster, frame);
  return framed.map(({ id, frame }) => ({ id, box: grow(frame, -LINE) })).sort((a, b) => a.id - b.id);
}
