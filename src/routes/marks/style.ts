// What a mark looks like: a frame round a control, and a numbered badge on the frame's line.
import type { Box, Size } from '../../base/geometry.js';

/** Rare on real pages, and dark enough for white digits. */
export const MARK_COLOUR = [214, 0, 184] as const;

/** The thickness of a frame: light where controls are crowded, and otherwise bold. */
export const LINES = { bold: 2, light: 1 };

/** A rectangle drawn round a control. `box` is its outer edge. */
export interface Frame {
  box: Box;
  line: number;
}

export interface BadgeStyle {
  digit: Size;
  /** Round the digits. */
  margin: number;
}

export const REGULAR: BadgeStyle = { digit: { width: 9, height: 12 }, margin: 2 };
/** For tight places. Its digits are as tall as those of 13 px text. */
export const COMPACT: BadgeStyle = { digit: { width: 7, height: 9 }, margin: 1 };

export function badgeSize({ digit, margin }: BadgeStyle, digits: number): Size {
  return { width: digits * digit.width + 2 * margin, height: digit.height + 2 * margin };
}

/** Where a badge lies on one axis of its frame: outside it, flush with one end of it, or in its middle. */
export type Alignment = 'before' | 'start' | 'middle' | 'end' | 'after';

export interface BadgePosition {
  x: Alignment;
  y: Alignment;
}

/** A badge outside goes in the middle of a side only if that is no longer than this. */
export const SHORT_SIDE = 52;

const positions = (xs: Alignment[], ys: Alignment[]): BadgePosition[] =>
  ys.flatMap((y) => xs.map((x) => ({ x, y })));

/** In each list, the usual positions come first. */
export const INSIDE_POSITIONS = [
  ...positions(['start', 'end'], ['start', 'end']),
  ...positions(['middle'], ['start']),
];
export const OUTSIDE_POSITIONS = [
  ...positions(['middle', 'start', 'end'], ['before', 'after']),
  ...positions(['before', 'after'], ['middle', 'start', 'end']),
];

/** Whether a badge may take a position on a frame of this size. */
export function suits(position: BadgePosition, badge: Size, frame: Size): boolean {
  if (INSIDE_POSITIONS.includes(position)) return frame.width > badge.width && frame.height > badge.height;
  if (position.x === 'middle') return frame.width <= SHORT_SIDE;
  return position.y !== 'middle' || frame.height <= SHORT_SIDE;
}

/** How far a badge begins from where its frame does, on one axis. A badge outside shares the frame's line. */
export function badgeOffset(alignment: Alignment, badge: number, frame: number, line: number): number {
  switch (alignment) {
    case 'before':
      return line - badge;
    case 'start':
      return 0;
    case 'middle':
      return Math.floor((frame - badge) / 2);
    case 'end':
      return frame - badge;
    case 'after':
      return frame - line;
  }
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

async function drawDigit(path: string, { width, height }: Size): Promise<Uint8Array> {
  const pen = 'fill="none" stroke="#fff" stroke-width="1.8" stroke-linecap="round" stroke-linejoin="round"';
  const svg = `<svg width="${width}" height="${height}" viewBox="0 0 9 12"><path d="${path}" ${pen}/></svg>`;
  const { default: sharp } = await import('sharp');
  return sharp(Buffer.from(svg)).extractChannel('alpha').raw().toBuffer();
}

/** For each style and digit, how white each of its pixels is, row by row. */
export type Glyphs = Map<BadgeStyle, Uint8Array[]>;

let drawn: Promise<Glyphs> | undefined;

export function digitGlyphs(): Promise<Glyphs> {
  const drawAll = async (style: BadgeStyle): Promise<[BadgeStyle, Uint8Array[]]> => [
    style,
    await Promise.all(STROKES.map((path) => drawDigit(path, style.digit))),
  ];
  return (drawn ??= Promise.all([REGULAR, COMPACT].map(drawAll)).then((all) => new Map(all)));
}
