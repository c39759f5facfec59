// Reads the marks on a Set-of-Mark screenshot. A mark is a magenta frame round a control, with a numbered badge on its
// line. This finds each badge by comparing its digits with the ones that the route draws, then follows the lines from
// the badge round the frame. The result is, for example, [{ id: 7, box: { x: 212, y: 96, width: 220, height: 30 } }].
import { area, type Box, encloses, grow } from '../../base/geometry.js';
import {
  badgeOffset,
  type BadgePosition,
  badgeSize,
  type BadgeStyle,
  digitGlyphs,
  type Frame,
  type Glyphs,
  INSIDE_POSITIONS,
  LINES,
  OUTSIDE_POSITIONS,
  suits,
} from '../../routes/marks/style.js';
import { isMagenta, type Raster } from './raster.js';

/** A frame drawn round a control, and the number on its badge. */
export interface DetectedMark {
  id: number;
  box: Box;
}

/** The root-mean-square difference from a glyph that JPEG can account for. */
const GLYPH_TOLERANCE = 32;
const SMALLEST_FRAME = 7;
/** The share of its colour that a frame keeps in a JPEG of low quality. */
const WASHED_OUT = 0.2;

function isSolid(raster: Raster, { x, y, width, height }: Box, faint: boolean): boolean {
  if (x < 0 || y < 0 || x + width > raster.width || y + height > raster.height) return false;
  for (let row = y; row < y + height; row++)
    for (let at = row * raster.width + x, end = at + width; at < end; at++)
      if (!raster.marked[at] && !(faint && isMagenta(raster.rgb, at, WASHED_OUT))) return false;
  return true;
}

/** The digit drawn in a box, or -1. The marks' colour has no green, so that channel shows the white digit. */
function digitIn({ rgb, width }: Raster, glyphs: Uint8Array[], box: Box): number {
  const limit = GLYPH_TOLERANCE ** 2 * area(box);
  const errors = glyphs.map((glyph) => {
    let error = 0;
    for (let index = 0; index < glyph.length && error < limit; index++) {
      const at = (box.y + Math.floor(index / box.width)) * width + box.x + (index % box.width);
      error += (rgb[at * 3 + 1]! - glyph[index]!) ** 2;
    }
    return error;
  });
  const least = Math.min(...errors);
  return least < limit ? errors.indexOf(least) : -1;
}

function badgeAt(
  raster: Raster,
  style: BadgeStyle,
  glyphs: Uint8Array[],
  x: number,
  y: number,
): DetectedMark | undefined {
  const { width, height } = badgeSize(style, 1);
  const solid = (box: Box): boolean => isSolid(raster, box, true);
  if (!solid({ x, y, width: 1, height }) || !solid({ x, y, width, height: 1 })) return undefined;
  let digits = '';
  for (
    let left = x + style.margin;
    solid({ x: left, y: y + height - 1, width: style.digit.width, height: 1 });
    left += style.digit.width
  ) {
    const digit = digitIn(raster, glyphs, { x: left, y: y + style.margin, ...style.digit });
    if (digit < 0) break;
    digits += digit;
  }
  return digits ? { id: Number(digits), box: { x, y, ...badgeSize(style, digits.length) } } : undefined;
}

function findBadges(raster: Raster, glyphs: Glyphs): DetectedMark[] {
  const { marked, width } = raster;
  const badges: DetectedMark[] = [];
  for (let at = marked.indexOf(1); at >= 0; at = marked.indexOf(1, at + 1)) {
    const [x, y] = [at % width, Math.floor(at / width)];
    let badge: DetectedMark | undefined;
    for (const [style, digits] of glyphs) {
      badge ??= badgeAt(raster, style, digits, x, y);
      // JPEG fades a corner first, so the badge may begin a pixel earlier.
      if (!marked[at - 1]) badge ??= badgeAt(raster, style, digits, x - 1, y);
    }
    if (!badge) continue;
    badges.push(badge);
    // Hide the whole badge, so that its digits are neither read again nor taken for the page's words.
    const { box } = badge;
    for (let row = y; row < y + box.height; row++)
      marked.fill(2, row * width + box.x, row * width + box.x + box.width);
  }
  return badges;
}

/** The smallest closed frame, other than the badge itself, that would have its badge in this position. */
function frameAt(
  raster: Raster,
  badge: Box,
  position: BadgePosition,
  line: number,
  faint: boolean,
): Frame | undefined {
  // `along` is the direction of the line that the badge is on, and `across` leads from there to the far line.
  const isBeside = position.x === 'before' || position.x === 'after';
  const boxOf = (along: number, length: number, across: number, depth: number): Box =>
    isBeside
      ? { x: across, y: along, width: depth, height: length }
      : { x: along, y: across, width: length, height: depth };
  const solid = (along: number, length: number, across: number, depth: number): boolean =>
    isSolid(raster, boxOf(along, length, across, depth), faint);
  const left = (width: number): number => badge.x - badgeOffset(position.x, badge.width, width, line);
  const top = (height: number): number => badge.y - badgeOffset(position.y, badge.height, height, line);
  const [startAlong, startAcross] = isBeside ? [top, left] : [left, top];
  const growsBackwards = startAcross(1) < startAcross(0);
  const nearLine = startAcross(line);
  const farLine = (depth: number): number => startAcross(depth) + (growsBackwards ? 0 : depth - line);

  if (!solid(startAlong(SMALLEST_FRAME), SMALLEST_FRAME, nearLine, line)) return undefined;
  for (let length = SMALLEST_FRAME; ; length++) {
    const start = startAlong(length);
    const areEndsSolid = (depth: number): boolean =>
      solid(start, line, farLine(depth), line) && solid(start + length - line, line, farLine(depth), line);
    if (!areEndsSolid(line)) return undefined;
    for (let depth = line + 1; areEndsSolid(depth); depth++) {
      if (depth < SMALLEST_FRAME || !solid(start, length, farLine(depth), line)) continue;
      const box = boxOf(start, length, startAcross(depth), depth);
      if (suits(position, badge, box) && !isSolid(raster, box, faint)) return { box, line };
    }
  }
}

/** Hides what JPEG has washed out of a frame, which would otherwise be taken for a part of the page. */
function hideFrame({ marked, width }: Raster, { box, line }: Frame): void {
  for (let row = 0; row < box.height; row++) {
    const start = (box.y + row) * width + box.x;
    const side = row < line || row >= box.height - line ? box.width : line;
    marked.fill(1, start, start + side).fill(1, start + box.width - side, start + box.width);
  }
}

function frameOf(raster: Raster, badge: Box, faint: boolean): Frame | undefined {
  // A badge sits outside only where it could be no other frame's, so one that fits inside a corner belongs there.
  for (const position of [...INSIDE_POSITIONS, ...OUTSIDE_POSITIONS]) {
    const light = frameAt(raster, badge, position, LINES.light, faint);
    const bold = frameAt(raster, badge, position, LINES.bold, faint);
    // A bold frame holds a light one of nearly its size.
    if (bold && (!light || encloses(grow(light.box, LINES.bold), bold.box))) return bold;
    if (light) return light;
  }
  return undefined;
}

/** Also adds the badges' digits to `raster.marked`. A badge that is on no frame is left out. */
export async function readMarks(raster: Raster): Promise<DetectedMark[]> {
  const framed = findBadges(raster, await digitGlyphs()).flatMap(({ id, box: badge }) => {
    const frame = frameOf(raster, badge, false) ?? frameOf(raster, badge, true);
    return frame ? { id, frame } : [];
  });
  for (const { frame } of framed) hideFrame(raster, frame);
  return framed
    .map(({ id, frame }) => ({ id, box: grow(frame.box, -frame.line) }))
    .sort((a, b) => a.id - b.id);
}
