// Cuts an image into the shapes that could be phrases or icons.
//
// A stroke is a group of touching pixels at which the brightness changes sharply, such as the edge of a letter.
// Strokes that are close together on one line make a phrase, so a table's row gives one box for each cell.
import { area, type Box, centre } from '../../base/geometry.js';
import { type PixelGroup, pixelGroupsIn, type Raster } from './raster.js';

/** A step in brightness that is neither JPEG noise nor a faint rule. */
const EDGE = 44;
const TALLEST_LETTER = 64;
const SHORTEST_PHRASE = 8;
/** Wider than a space, narrower than the gap between cells. */
const WORD_GAP = 10;
const ICON_GAP = 3;
const LARGEST_ICON = 30;
const LEAST_ICON_GAP = 6;

/** The strokes of everything on the page but the marks. */
export function strokesIn({ grey, marked, width, height }: Raster): PixelGroup[] {
  const edges = new Uint8Array(grey.length);
  for (let y = 1; y < height - 2; y++) {
    for (let at = y * width + 1, end = at + width - 3; at < end; at++) {
      const shade = grey[at]!;
      if (Math.abs(shade - grey[at + 1]!) > EDGE && !marked[at] && !marked[at + 1])
        edges[at] = edges[at + 1] = 1;
      if (Math.abs(shade - grey[at + width]!) > EDGE && !marked[at] && !marked[at + width])
        edges[at] = edges[at + width] = 1;
    }
  }
  return pixelGroupsIn(edges, width).filter((blob) => blob.height <= TALLEST_LETTER);
}

export function union(a: Box, b: Box): Box {
  const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
  const width = Math.max(a.x + a.width, b.x + b.width) - x;
  return { x, y, width, height: Math.max(a.y + a.height, b.y + b.height) - y };
}

/** Merges boxes that are within `reach` of each other across and `down` vertically, unless `parted` says not to. */
export function joinBoxes(
  parts: Box[],
  reach: (group: Box) => number,
  down: number,
  parted: (group: Box, part: Box) => boolean = () => false,
): Box[] {
  const done: Box[] = [];
  let open: Box[] = [];
  for (const part of parts.toSorted((a, b) => a.x - b.x)) {
    let joined = part;
    open = open.filter((group) => {
      if (part.x - group.x - group.width > reach(group)) return !done.push(group);
      const apart = Math.max(group.y - part.y - part.height, part.y - group.y - group.height);
      if (apart > down || parted(group, part)) return true;
      joined = union(joined, group);
      return false;
    });
    open.push(joined);
  }
  return [...done, ...open].sort((a, b) => a.y - b.y || a.x - b.x);
}

/** Whether a stroke is a straight line or the border of a field, button or bar, and so no letter. */
function isBorder(blob: PixelGroup): boolean {
  const { width, height, pixels } = blob;
  // A letter's line has an edge on both sides, so it has more pixels than this.
  if (Math.max(width, height) > 18 && pixels < 2.6 * (width + height)) return true;
  if (height <= 4) return width > 24;
  if (width <= 4) return height > 28;
  return Math.max(width, height) > 30 && pixels < Math.min(0.3 * area(blob), 7 * (width + height));
}

export function phraseBoxes({ marked, width }: Raster, strokes: PixelGroup[]): Box[] {
  const frameBetween = (group: Box, part: Box): boolean => {
    const row = Math.floor(centre(part).y) * width;
    return marked.subarray(row + group.x + group.width, row + part.x).some(Boolean);
  };
  const letters = strokes.filter((blob) => !isBorder(blob));
  // An icon before a label stands further from it than a word would.
  const followsIcon = (group: Box, part: Box): boolean =>
    group.width <= LARGEST_ICON &&
    Math.abs(group.width - group.height) <= 0.3 * group.height &&
    part.x - group.x - group.width >= Math.max(LEAST_ICON_GAP, 0.3 * group.height);
  const parted = (group: Box, part: Box): boolean => frameBetween(group, part) || followsIcon(group, part);
  return joinBoxes(letters, ({ height }) => Math.max(WORD_GAP, height / 2), 0, parted).filter(
    (box) => box.height >= SHORTEST_PHRASE && box.height <= TALLEST_LETTER && box.width > 4,
  );
}

export function iconBoxes(strokes: PixelGroup[]): Box[] {
  return joinBoxes(
    strokes.filter(({ width, height }) => Math.max(width, height) <= LARGEST_ICON),
    () => ICON_GAP,
    ICON_GAP,
  );
}
