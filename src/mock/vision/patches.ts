// Solid areas of colour: dots, swatches, fills and the bars of a chart.
import { area, type Box, grow } from '../../base/geometry.js';
import type { Colour } from '../solution.js';
import { type PixelGroup, pixelGroupsIn, type Raster } from './raster.js';

/** Pixels this near an area's edge are left out, and with them all letters and lines. */
const RIM = 2;
/** Each colour's hues end at this angle. */
const HUES: [number, Colour | undefined][] = [
  [18, 'red'],
  [62, 'amber'],
  [170, 'green'],
  [190, undefined],
  [248, 'blue'],
  [295, 'purple'],
  [338, undefined],
  [360, 'red'],
];

function colourOf(r: number, g: number, b: number): Colour | undefined {
  const most = Math.max(r, g, b);
  const chroma = most - Math.min(r, g, b);
  if (chroma < 36) return most > 96 && most < 200 ? 'grey' : undefined;
  if (chroma < 64) return undefined;
  const sixths = most === r ? (g - b) / chroma + 6 : most === g ? (b - r) / chroma + 2 : (r - g) / chroma + 4;
  return HUES.find(([end]) => (sixths % 6) * 60 < end)?.[1];
}

function solidAreas(raster: Raster, fits: (r: number, g: number, b: number) => boolean): PixelGroup[] {
  const { rgb, marked, width, height } = raster;
  const fitting = new Uint8Array(marked.length);
  for (let at = 0; at < fitting.length; at++)
    if (!marked[at] && fits(rgb[at * 3]!, rgb[at * 3 + 1]!, rgb[at * 3 + 2]!)) fitting[at] = 1;
  const around = [-RIM, 0, RIM].flatMap((down) => [-RIM, 0, RIM].map((across) => down * width + across));
  const cores = new Uint8Array(fitting.length);
  for (let y = RIM; y < height - RIM; y++)
    for (let at = y * width + RIM; at < (y + 1) * width - RIM; at++)
      if (fitting[at] && around.every((step) => fitting[at + step])) cores[at] = 1;
  return pixelGroupsIn(cores, width);
}

export function findPatches(raster: Raster, colour: Colour): Box[] {
  return solidAreas(raster, (r, g, b) => colourOf(r, g, b) === colour)
    .filter(({ width, height }) => Math.min(width, height) >= 3)
    .map((core) => grow(core, RIM));
}

/** The largest set of equally wide, unequally tall rectangles that stand on one line. */
export function findBars(raster: Raster): Box[] {
  const blocks = solidAreas(raster, (r, g, b) => Math.min(r, g, b) < 190)
    .filter((core) => core.width >= 3 && core.pixels > 0.85 * area(core))
    .map((core) => grow(core, RIM));
  const near = (a: number, b: number): boolean => Math.abs(a - b) <= 2;
  const [bars = []] = blocks
    .map((one) => blocks.filter((b) => near(b.width, one.width) && near(b.y + b.height, one.y + one.height)))
    .filter((set) => set.some((bar) => !near(bar.height, set[0]!.height)))
    .sort((a, b) => b.length - a.length);
  return bars.sort((a, b) => a.x - b.x);
}
