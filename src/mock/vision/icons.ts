// Finds a Lucide icon by drawing it at the usual sizes and comparing the drawings with shapes in the image.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import sharp from 'sharp';
import { type Box, centre, grow, intersect, type Point } from '../../base/geometry.js';
import { inkIn, pixelGroupsIn, type Raster } from './raster.js';
import { union } from './shapes.js';

const SIZES = Array.from({ length: 15 }, (_, at) => 14 + at);
/** A page may put an icon between pixels. */
const SHIFTS = [0, 0.5].flatMap((x) => [0, 0.5].map((y) => ({ x, y })));
const MARGIN = 3;
/** The side of the square in which each drawing is made. */
const CELL = Math.max(...SIZES) + 2 * MARGIN;
/** The correlation from which two drawings are of one icon, and the same where a badge hides a part. */
const [ALIKE, PARTLY_ALIKE] = [0.95, 0.9];
/** The least share of an icon's ink that must show beside a badge. */
const LEAST_SHOWING = 0.15;
const LARGEST_ICON_BUTTON = 48;

interface Template {
  ink: Uint8Array;
  /** The icon's nominal size. */
  size: number;
  /** The part of the cell that has ink. */
  drawn: Box;
  /** The sum of the squares of its ink. */
  energy: number;
}

const templates = new Map<string, Promise<Template[]>>();

/** Draws every size and shift on one sheet, one under the other. */
async function drawTemplates(name: string): Promise<Template[]> {
  const svg = await readFile(
    createRequire(import.meta.url).resolve(`lucide-static/icons/${name}.svg`),
    'utf8',
  );
  const variants = SIZES.flatMap((size) => SHIFTS.map((shift) => ({ size, ...shift })));
  const drawings = variants.map(
    ({ size, x, y }, index) =>
      `<g transform="translate(${MARGIN + x} ${index * CELL + MARGIN + y}) scale(${size / 24})">${svg}</g>`,
  );
  const source = `<svg width="${CELL}" height="${CELL * variants.length}">${drawings.join('')}</svg>`;
  const sheet = await sharp(Buffer.from(source)).extractChannel('alpha').raw().toBuffer();
  return variants.map(({ size }, index) => {
    const ink = sheet.subarray(index * CELL * CELL, (index + 1) * CELL * CELL);
    const parts = pixelGroupsIn(
      Uint8Array.from(ink, (amount) => Number(amount > 64)),
      CELL,
    );
    const energy = ink.reduce((sum, amount) => sum + amount ** 2, 0);
    return { ink, size, energy, drawn: parts.reduce<Box>(union, parts[0]!) };
  });
}

function templatesOf(name: string): Promise<Template[]> {
  const drawn = templates.get(name) ?? drawTemplates(name);
  templates.set(name, drawn);
  return drawn;
}

/** Compares a box's ink with a template whose pixel `offset` lies on the box's first pixel. Marks are left out. */
function compare(
  { marked, width }: Raster,
  box: Box,
  ink: Uint8ClampedArray,
  template: Template,
  offset: Point,
): { correlation: number; showing: number } {
  let [shared, own, hidden] = [0, 0, 0];
  for (let y = 0, at = 0; y < box.height; y++) {
    for (let x = 0; x < box.width; x++, at++) {
      const [across, down] = [x + offset.x, y + offset.y];
      const drawn =
        across >= 0 && across < CELL && down >= 0 && down < CELL ? template.ink[down * CELL + across]! : 0;
      if (marked[(box.y + y) * width + box.x + x]) hidden += drawn * drawn;
      own += ink[at]! * ink[at]!;
      shared += ink[at]! * drawn;
    }
  }
  const showing = template.energy - hidden;
  return { correlation: shared / Math.sqrt(own * showing), showing: showing / template.energy };
}

const NUDGES = [0, -1, 1].flatMap((x) => [0, -1, 1].map((y) => ({ x, y })));

/** The shapes that are the icon. */
export async function findIcons(raster: Raster, shapes: Box[], name: string): Promise<Box[]> {
  const all = await templatesOf(name);
  return shapes.filter((box) => {
    const sized = all.filter(
      ({ drawn }) =>
        Math.abs(drawn.width + 2 - box.width) <= 2 && Math.abs(drawn.height + 2 - box.height) <= 2,
    );
    const ink = sized.length > 0 && inkIn(raster, box);
    return sized.some((template) =>
      NUDGES.some(({ x, y }) => {
        const offset = { x: template.drawn.x - 1 + x, y: template.drawn.y - 1 + y };
        return ink && compare(raster, box, ink, template, offset).correlation >= ALIKE;
      }),
    );
  });
}

/** The small buttons in whose middle the icon is drawn, though a badge hides a part of it. */
export async function findCoveredIcons(raster: Raster, buttons: Box[], name: string): Promise<Box[]> {
  const all = await templatesOf(name);
  return buttons.filter((button) => {
    // The edge is left out, as the button may have a border.
    const box = intersect(grow(button, -2), { x: 0, y: 0, width: raster.width, height: raster.height });
    if (!box || Math.max(button.width, button.height) > LARGEST_ICON_BUTTON) return false;
    const isCovered = Array.from({ length: box.height }, (_, y) => (box.y + y) * raster.width + box.x).some(
      (start) => raster.marked.subarray(start, start + box.width).some(Boolean),
    );
    if (!isCovered) return false;
    const ink = inkIn(raster, box, 'whole');
    const middle = centre({ ...box, x: 0, y: 0 });
    return all.some((template) => {
      const [x, y] = [middle.x, middle.y].map((half) => Math.round(MARGIN + template.size / 2 - half));
      const { correlation, showing } = compare(raster, box, ink, template, { x: x!, y: y! });
      return template.size <= box.width && showing >= LEAST_SHOWING && correlation >= PARTLY_ALIKE;
    });
  });
}
