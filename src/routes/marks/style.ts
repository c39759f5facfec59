// What a mark looks like: a frame round a control, and a numbered badge at one of the frame's corners.
import type { Point, Size } from '../../base/geometry.js';

/** Rare on real pages, and dark enough for white digits. */
export const MARK_COLOUR = [214, 0, 184] as const;
/** The thickness of a frame, and the margin round a badge's digits. */
export const LINE = 2;
export const DIGIT: Size = { width: 9, height: 12 };

export function badgeSize(digits: number): Size {
  return { width: digits * DIGIT.width + 2 * LINE, height: DIGIT.height + 2 * LINE };
}

const SIDES = ['above or below', 'beside', 'astride', 'inside'] as const;
/** How far a badge astride a corner juts out: into a narrow gap, and clear of an icon in the frame. */
const JUT = 6;

/** Where a badge sits: at which corner of its frame, and on which side of the line. */
export interface BadgePosition {
  right: boolean;
  bottom: boolean;
  side: (typeof SIDES)[number];
}

/** The usual positions first. */
export const BADGE_POSITIONS: BadgePosition[] = SIDES.flatMap((side) =>
  [false, true].flatMap((bottom) => [false, true].map((right) => ({ right, bottom, side }))),
);

/** From the frame's outer corner to the badge's top left. A badge outside shares the frame's line. */
export function badgeOffset({ right, bottom, side }: BadgePosition, { width, height }: Size): Point {
  const along = (far: boolean, outside: boolean, length: number): number => {
    const start = side === 'astride' ? -JUT : outside ? LINE - length : 0;
    return far ? -start - length : start;
  };
  return { x: along(right, side === 'beside', width), y: along(bottom, side === 'above or below', height) };
}

/** The pen's path for 0 to 9. System fonts would differ from machine to machine. */
const STROKES = [
  'M4.5 1C2.6 1 1.9 3 1.9 6S2.6 11 4.5 11 7.1 9 7.1 6 6.4 1 4.5 1Z',
  'M2.2 3L5 1V11',
  'M2 3.2C2.2 .3 7 .2 7 3.4 7 5.8 3.6 7.8 2 11H7.2',
  'M2 2.4C3 .2 6.8 .6 6.8 3.2 6.8 4.9 5.6 5.7 4.2 5.7 6 5.7 7.1 6.7 7.1 8.3 7.1 11.5 2.8 11.8 1.8 9.5',
  'M6 11V1H5.6L1.3 8H7.7',
  'M6.8 1H2.6L2.2 5.6C4 4.2 7.1 4.8 7.1 7.9 7.1 11.5 2.9 11.8 1.9 9.6',
  'M6.4 1.3C3.4 .2 1.8 2.8 1.8 7 1.8 9.8 2.8 11 4.5 11 8 11 8.1 5.2 4.6 5.2 3.3 5.2 2.3 6 1.8 7.2',
  'M1.8 1H7.2L3.4 11',
  'M4.5 5.7C1.4 5.7 1.4 1 4.5 1S7.6 5.7 4.5 5.7C.9 5.7 .9 11 4.5 11S8.1 5.7 4.5 5.7Z',
  'M2.6 10.7C5.6 11.8 7.2 9.2 7.2 5 7.2 2.2 6.2 1 4.5 1 1 1 .9 6.8 4.4 6.8 5.7 6.8 6.7 6 7.2 4.8',
];

async function drawDigit(path: string): Promise<Uint8Array> {
  const pen = 'fill="none" stroke="#fff" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"';
  const svg = `<svg width="${DIGIT.width}" height="${DIGIT.height}"><path d="${path}" ${pen}/></svg>`;
  const { default: sharp } = await import('sharp');
  return sharp(Buffer.from(svg)).extractChannel('alpha').raw().toBuffer();
}

let drawn: Promise<Uint8Array[]> | undefined;

/** For each digit, how white each of its pixels is, row by row. */
export function digitGlyphs(): Promise<Uint8Array[]> {
  return (drawn ??= Promise.all(STROKES.map(drawDigit)));
}
