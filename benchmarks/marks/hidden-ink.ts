// Measures what marks hide, from pixels alone: the same screen with marks and without.
import sharp from 'sharp';
import { area, type Box, intersect, scaled, type Size } from '../../src/base/geometry.js';

/** A control no larger than this either way is small: an icon, a checkbox, a swatch, a day of a calendar. */
const SMALL = 40;
/** The difference in a colour channel at which two pixels look unlike. */
const UNLIKE = 32;
/** A control with less ink than this share is a plain patch of colour. */
const LEAST_INK = 0.01;

export interface Pixels extends Size {
  rgb: Buffer;
}

export async function pixelsOf(image: Buffer): Promise<Pixels> {
  const { data, info } = await sharp(image).removeAlpha().raw().toBuffer({ resolveWithObject: true });
  return { rgb: data, width: info.width, height: info.height };
}

const colourAt = ({ rgb }: Pixels, at: number): number => rgb.readUIntBE(at * 3, 3);

const areUnlike = (a: number, b: number): boolean =>
  [0, 8, 16].some((shift) => Math.abs(((a >> shift) & 255) - ((b >> shift) & 255)) > UNLIKE);

/** A control's ink is the pixels that are unlike its most frequent colour. All of a plain patch counts as ink. */
function inkOf(plain: Pixels, box: Box): number[] {
  const all = Array.from(
    { length: area(box) },
    (_, index) => (box.y + Math.floor(index / box.width)) * plain.width + box.x + (index % box.width),
  );
  const counts = new Map<number, number>();
  for (const at of all) counts.set(colourAt(plain, at), (counts.get(colourAt(plain, at)) ?? 0) + 1);
  const [usual] = [...counts].reduce((most, each) => (each[1] > most[1] ? each : most));
  const ink = all.filter((at) => areUnlike(colourAt(plain, at), usual));
  return ink.length < LEAST_INK * all.length ? all : ink;
}

/** For each small control, the share of its ink that the marks changed. */
export function hiddenShares(plain: Pixels, marked: Pixels, boxes: Box[]): number[] {
  return boxes
    .flatMap(
      (box) => intersect(scaled(box, 1), { x: 0, y: 0, width: plain.width, height: plain.height }) ?? [],
    )
    .filter(({ width, height }) => Math.max(width, height) <= SMALL)
    .map((box) => {
      const ink = inkOf(plain, box);
      return ink.filter((at) => areUnlike(colourAt(plain, at), colourAt(marked, at))).length / ink.length;
    });
}
