import { type Box, centre, intersect, scaled, type Size } from '../../base/geometry.js';
import type { Image } from '../../models/model.js';
import { MarkCanvas } from './canvas.js';
import { layOutMarks } from './placement.js';
import { digitGlyphs } from './style.js';
import { DEFAULT_OPTIONS, type RouteOptions } from '../options.js';

/** Full-resolution colour, or thin frames and small coloured words would smear. */
const JPEG = { chromaSubsampling: '4:4:4', optimiseCoding: false };

/** The size at which a picture is sent, and its share of the original's. */
export function shrunk(size: Size, imageWidth: number): Size & { shrink: number } {
  const shrink = Math.min(1, imageWidth / size.width);
  const { width, height } = scaled({ x: 0, y: 0, width: size.width, height: size.height }, shrink);
  return { shrink, width, height };
}

/**
 * A screenshot of the viewport, at any pixel ratio, with a frame and a number on each mark; with `region`,
 * only that part of it. Boxes are in CSS pixels. Drawing on the image keeps marks above the page's top layer.
 */
export async function drawMarks(
  screenshot: Buffer,
  viewport: Size,
  marks: { id: number; box: Box }[],
  region: Box = { x: 0, y: 0, ...viewport },
  { imageWidth, jpegQuality }: RouteOptions = DEFAULT_OPTIONS,
): Promise<Image> {
  // Listing the routes must not pay for loading this.
  const { default: sharp } = await import('sharp');
  const source = sharp(screenshot);
  const shot = await source.metadata();
  const ratio = shot.width / viewport.width;
  const cut = intersect(scaled(region, ratio), { x: 0, y: 0, width: shot.width, height: shot.height });
  if (!cut) throw new RangeError('The region to crop lies outside the screenshot.');
  const { shrink, width, height } = shrunk(cut, imageWidth);
  source.extract({ left: cut.x, top: cut.y, width: cut.width, height: cut.height });
  if (shrink < 1) source.resize(width, height, { fit: 'fill' });
  const [data, glyphs] = await Promise.all([source.removeAlpha().raw().toBuffer(), digitGlyphs()]);

  const inImage = marks.map(({ id, box }) => {
    const moved = { ...box, x: box.x - cut.x / ratio, y: box.y - cut.y / ratio };
    return { id, box: scaled(moved, ratio * shrink) };
  });
  const placed = layOutMarks(data, { width, height }, inImage);
  const canvas = new MarkCanvas(data, { width, height });
  for (const { frame } of placed) canvas.frame(frame);
  for (const { badge } of placed) if (badge?.leaderEnd) canvas.line(centre(badge.box), badge.leaderEnd);
  for (const { id, badge } of placed) {
    const digits = badge && [...String(id)].map((digit) => glyphs.get(badge.style)![Number(digit)]!);
    if (digits) canvas.badge(badge.box, badge.style, digits);
  }

  const marked = sharp(data, { raw: { width, height, channels: 3 } });
  return {
    data: await marked.jpeg({ ...JPEG, quality: jpegQuality }).toBuffer(),
    type: 'image/jpeg',
    width,
    height,
  };
}
