// Finds a Lucide icon by drawing it at the usual sizes and comparing.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import sharp from 'sharp';
import { type Box, grow } from '../../base/geometry.js';
import { pixelGroupsIn, inkIn, type Raster } from './raster.js';
import { union } from './shapes.js';

const SIZES = Array.from({ length: 15 }, (_, at) => 14 + at);
/** The correlation from which two drawings are of one icon. */
const ALIKE = 0.95;
const MARGIN = 3;

interface Template {
  ink: Uint8Array;
  side: number;
  /** The part of it that has ink. */
  drawn: Box;
}

async function draw(svg: string, size: number, shift: { x: number; y: number }): Promise<Template> {
  const side = size + 2 * MARGIN;
  const placed = `translate(${MARGIN + shift.x} ${MARGIN + shift.y}) scale(${size / 24})`;
  const sheet = `<svg width="${side}" height="${side}"><g transform="${placed}">${svg}</g></svg>`;
  const ink = await sharp(Buffer.from(sheet)).extractChannel('alpha').raw().toBuffer();
  const parts = pixelGroupsIn(
    Uint8Array.from(ink, (amount) => Number(amount > 64)),
    side,
  );
  return { ink, side, drawn: parts.reduce<Box>(union, parts[0]!) };
}

const templates = new Map<string, Promise<Template[]>>();

async function drawAll(name: string): Promise<Template[]> {
  const svg = await readFile(
    createRequire(import.meta.url).resolve(`lucide-static/icons/${name}.svg`),
    'utf8',
  );
  // A page may put an icon between pixels.
  const shifts = [0, 0.5].flatMap((x) => [0, 0.5].map((y) => ({ x, y })));
  return Promise.all(SIZES.flatMap((size) => shifts.map((shift) => draw(svg, size, shift))));
}

/** The correlation of a patch of ink with a template whose pixel (dx, dy) lies on the patch's first. */
function likeness(ink: Uint8ClampedArray, width: number, template: Template, dx: number, dy: number): number {
  let [shared, own] = [0, 0];
  ink.forEach((amount, at) => {
    const [x, y] = [(at % width) + dx, Math.floor(at / width) + dy];
    own += amount ** 2;
    if (x >= 0 && x < template.side) shared += amount * (template.ink[y * template.side + x] ?? 0);
  });
  return shared / Math.sqrt(own * template.ink.reduce((sum, amount) => sum + amount ** 2, 0));
}

function matches(raster: Raster, box: Box, template: Template): boolean {
  const outline = grow(template.drawn, 1);
  if (Math.abs(outline.width - box.width) > 2 || Math.abs(outline.height - box.height) > 2) return false;
  const ink = inkIn(raster, box);
  return [-1, 0, 1].some((dx) =>
    [-1, 0, 1].some((dy) => likeness(ink, box.width, template, outline.x + dx, outline.y + dy) >= ALIKE),
  );
}

export async function findIcons(raster: Raster, candidates: Box[], name: string): Promise<Box[]> {
  const drawing = templates.get(name) ?? drawAll(name);
  templates.set(name, drawing);
  const drawn = await drawing;
  return candidates.filter((box) => drawn.some((template) => matches(raster, box, template)));
}
