// Chooses each mark's frame, and where its badge goes.
//
// Every position on a frame's line has a cost, for what the badge would hide there and for how easily it could be
// taken for another frame's. The cheapest wins. In a mail list, say, a star has a checkbox on its left and another
// star below, so its badge is the compact one, centred above it in the gap between the rows. Where every position is
// bad, the badge stands a little way off, with a leader line to its frame.
import {
  area,
  type Box,
  centre,
  distance,
  encloses,
  grow,
  intersect,
  type Point,
  type Size,
} from '../../base/geometry.js';
import { Ink } from './ink.js';
import {
  OUTSIDE_POSITIONS,
  suits,
  badgeOffset,
  type BadgePosition,
  badgeSize,
  type BadgeStyle,
  COMPACT,
  type Frame,
  INSIDE_POSITIONS,
  LINES,
  REGULAR,
  SHORT_SIDE,
} from './style.js';

export interface Badge {
  box: Box;
  style: BadgeStyle;
  /** For a badge that is not on its frame: where the line from it ends. */
  leaderEnd?: Point;
}

export interface PlacedMark {
  id: number;
  frame: Frame;
  /** Absent in an image that is smaller than a badge. */
  badge?: Badge;
}

/** Costs, in units of one hidden edge pixel. A letter has about 25. */
const COST = {
  laterPosition: 0.2,
  compact: 4,
  unusualPosition: 7,
  nearFrame: 0.7,
  /** For each pixel by which a badge overlaps a neighbour. */
  overlapPixel: 2,
  onOthersRow: 30,
  /** For all of a small control's ink. */
  ink: 300,
  onPatch: 60,
  tooMuchInk: 400,
  mistakable: 500,
  /** Inside a smaller control, as on a row of a pane, a badge is sure to be misread. */
  insideOther: 1000,
  leader: 120,
  leaderPixel: 2,
};
const MOST_INK_HIDDEN = 0.18;
/** A control is crowded if another's edge is this close to its own. */
const CROWDED = 6;
/** A badge this close to a frame seems to touch it, and this close to a badge, to continue its number. */
const CLEARANCE = 2;
const NEAR = 6;
/** A badge that meets another frame along no more than this only grazes its corner. */
const GRAZE = 5;
/** How many badges away a leader line may reach. */
const FARTHEST = 12;

const INSIDE_FIRST = [...INSIDE_POSITIONS, ...OUTSIDE_POSITIONS];
const OUTSIDE_FIRST = [...OUTSIDE_POSITIONS, ...INSIDE_POSITIONS];

const isSmall = ({ width, height }: Size): boolean => Math.max(width, height) <= SHORT_SIDE;

/** Like `intersect`, but it makes no objects, as it is asked of every pair of controls. */
const isWithin = (gap: number, a: Box, b: Box): boolean =>
  a.x - gap < b.x + b.width &&
  b.x - gap < a.x + a.width &&
  a.y - gap < b.y + b.height &&
  b.y - gap < a.y + a.height;

/** Whether a badge lies where one of a frame's own could: at a corner, or anywhere on a short side. */
function seemsToBelong(badge: Box, frame: Box): boolean {
  const contact = intersect(grow(badge, CLEARANCE), frame);
  if (!contact || Math.max(contact.width, contact.height) <= GRAZE) return false;
  const isAtEnd = (from: number, length: number, start: number, side: number): boolean =>
    side <= SHORT_SIDE || from <= start + NEAR || from + length >= start + side - NEAR;
  return (
    isAtEnd(badge.x, badge.width, frame.x, frame.width) &&
    isAtEnd(badge.y, badge.height, frame.y, frame.height)
  );
}

/** Whether a badge could be read as the number of `other`. One inside a corner of its own frame is that frame's. */
export function isMistakable(badge: Box, own: Box, other: Box): boolean {
  if (encloses(own, badge)) return area(other) <= area(own) && encloses(grow(other, CLEARANCE), badge);
  if (!encloses(grow(other, CLEARANCE), own)) return seemsToBelong(badge, other);
  // Inside a row, the badges of the row's own controls are expected. Only its corners are the row's.
  const gaps = (from: number, length: number, start: number, side: number): number =>
    Math.min(Math.abs(from - start), Math.abs(start + side - from - length));
  return (
    gaps(badge.x, badge.width, other.x, other.width) <= CLEARANCE &&
    gaps(badge.y, badge.height, other.y, other.height) <= CLEARANCE
  );
}

type Candidate = Badge & { cost: number };

class BadgePlacer {
  private readonly image: Box;
  /** 1 for each pixel on or next to a badge. */
  private readonly taken: Uint8Array;
  /** 1 for each pixel of a small frame, where no other's badge can stand. Asking this keeps a page of icons quick. */
  private readonly onSmallFrame: Uint8Array;
  /** Where the last frame of each size or column had its badge. A list reads best when all its badges are in one place. */
  private readonly usualPositions = new Map<string, BadgePosition>();

  constructor(
    private readonly ink: Ink,
    size: Size,
    private readonly frames: Box[],
  ) {
    this.image = { x: 0, y: 0, ...size };
    this.taken = new Uint8Array(area(size));
    this.onSmallFrame = new Uint8Array(area(size));
    for (const frame of frames.filter(isSmall)) this.fill(this.onSmallFrame, frame);
  }

  place(frame: Frame, digits: number): Badge | undefined {
    const attached = this.onFrame(frame, digits);
    const best = this.withLeader(frame.box, digits, attached?.cost ?? Infinity) ?? attached;
    const badge = best ?? this.anywhere(frame.box, digits);
    if (!badge) return undefined;
    this.ink.hide(badge.box);
    this.fill(this.taken, intersect(grow(badge.box, CLEARANCE), this.image)!);
    return badge;
  }

  private fill(pixels: Uint8Array, { x, y, width, height }: Box): void {
    for (let row = y; row < y + height; row++)
      pixels.fill(1, row * this.image.width + x, row * this.image.width + x + width);
  }

  private isFree(badge: Box): boolean {
    if (!encloses(this.image, badge)) return false;
    // Badges are all of a similar height, so any overlap with another shows in the top or the bottom row.
    for (const y of [badge.y, badge.y + badge.height - 1])
      for (let at = y * this.image.width + badge.x, end = at + badge.width; at < end; at++)
        if (this.taken[at]) return false;
    return true;
  }

  private costOfHiding(badge: Box): number {
    const { edges, share, isOnPatch } = this.ink.under(badge);
    return (
      edges +
      (isOnPatch ? COST.onPatch : 0) +
      share * COST.ink +
      (share > MOST_INK_HIDDEN ? COST.tooMuchInk : 0)
    );
  }

  private onFrame({ box: frame, line }: Frame, digits: number): Candidate | undefined {
    const reach = badgeSize(REGULAR, digits).width + NEAR;
    const others = this.frames.filter((other) => other !== frame && isWithin(reach, other, frame));
    // Small controls side by side all get the compact badge, so that the first does not take the room of the next.
    const styles = line === LINES.light && isSmall(frame) ? [COMPACT] : [REGULAR, COMPACT];
    // In a crowd, the space between two frames looks like a frame too, so a badge is plainest inside its own.
    const positions = line === LINES.light ? INSIDE_FIRST : OUTSIDE_FIRST;
    const kinds = [`${frame.width >> 1} by ${frame.height >> 1}`, `${frame.height >> 1} high at ${frame.x}`];
    const usual = this.usualPositions.get(kinds[0]!) ?? this.usualPositions.get(kinds[1]!);
    let best: (Candidate & { position: BadgePosition }) | undefined;
    for (const style of styles) {
      const size = badgeSize(style, digits);
      for (const [rank, position] of positions.entries()) {
        let cost = rank * COST.laterPosition + (style === COMPACT ? COST.compact : 0);
        if (usual && position !== usual) cost += COST.unusualPosition;
        if (best && best.cost <= cost) continue;
        const x = frame.x + badgeOffset(position.x, size.width, frame.width, line);
        const box = { x, y: frame.y + badgeOffset(position.y, size.height, frame.height, line), ...size };
        if (!suits(position, size, frame) || !this.isFree(box)) continue;
        for (const other of others) cost += costOfNeighbour(box, frame, other);
        if (best && best.cost <= cost) continue;
        cost += this.costOfHiding(box);
        if (!best || cost < best.cost) best = { box, style, cost, position };
      }
    }
    if (best && best.cost < COST.onOthersRow)
      for (const kind of kinds) this.usualPositions.set(kind, best.position);
    return best;
  }

  /** The best place in rings round the frame, if one costs less than `limit`. */
  private withLeader(frame: Box, digits: number, limit: number): Candidate | undefined {
    const size = badgeSize(COMPACT, digits);
    const step = size.height + CLEARANCE;
    // The line ends just inside the frame, short of what the control shows.
    const inner = grow(frame, -Math.min(3, frame.width / 2, frame.height / 2));
    let best: Candidate | undefined;
    for (
      let ring = 1;
      ring <= FARTHEST && COST.leader + (ring - 1) * step * COST.leaderPixel < limit;
      ring++
    ) {
      for (const { x, y } of pointsRound(grow(frame, ring * step), step)) {
        if (limit < Infinity && this.onSmallFrame[Math.round(y) * this.image.width + Math.round(x)]) continue;
        const box = { x: Math.round(x - size.width / 2), y: Math.round(y - size.height / 2), ...size };
        let cost = COST.leader + distance({ x, y }, frame) * COST.leaderPixel;
        if (cost >= limit || isWithin(CLEARANCE, box, frame) || !this.isFree(box)) continue;
        const leaderEnd = nearestPoint(inner, { x, y });
        const misleads = (other: Box): boolean =>
          (isWithin(CLEARANCE, box, other) && isMistakable(box, frame, other)) ||
          (area(other) < area(frame) && distance(leaderEnd, other) === 0);
        if (this.frames.some(misleads)) cost += COST.mistakable;
        if (cost >= limit || (cost += this.costOfHiding(box)) >= limit) continue;
        [best, limit] = [{ box, style: COMPACT, leaderEnd, cost }, cost];
      }
    }
    return best;
  }

  /** In an image too full for anything better, a badge goes on its frame's corner, whatever is there. */
  private anywhere(frame: Box, digits: number): Badge | undefined {
    const size = badgeSize(COMPACT, digits);
    const x = Math.min(frame.x, this.image.width - size.width);
    const y = Math.min(frame.y, this.image.height - size.height);
    return x >= 0 && y >= 0 ? { box: { x, y, ...size }, style: COMPACT } : undefined;
  }
}

function costOfNeighbour(badge: Box, own: Box, other: Box): number {
  if (!isWithin(NEAR, badge, other)) return 0;
  if (isMistakable(badge, own, other)) return encloses(own, badge) ? COST.insideOther : COST.mistakable;
  const isAround = encloses(grow(other, CLEARANCE), own);
  if (encloses(own, badge)) return isAround || !isWithin(-CLEARANCE, badge, other) ? 0 : COST.onOthersRow;
  if (isAround) return encloses(other, badge) ? 0 : COST.nearFrame;
  // A badge that is mostly on another control reads as that one's.
  if (distance(centre(badge), other) === 0) return COST.leader;
  const shared = intersect(badge, other);
  return COST.nearFrame + (shared ? (Math.min(shared.width, shared.height) - 1) * COST.overlapPixel : 0);
}

/** Points along a box's outline, about `step` apart. */
function* pointsRound({ x, y, width, height }: Box, step: number): Generator<Point> {
  const [across, down] = [2 * Math.ceil(width / step / 2), 2 * Math.ceil(height / step / 2)];
  for (let at = 0; at <= across; at++)
    for (const side of [y, y + height]) yield { x: x + (width * at) / across, y: side };
  for (let at = 1; at < down; at++)
    for (const side of [x, x + width]) yield { x: side, y: y + (height * at) / down };
}

const nearestPoint = (box: Box, { x, y }: Point): Point => ({
  x: Math.min(Math.max(x, box.x), box.x + box.width),
  y: Math.min(Math.max(y, box.y), box.y + box.height),
});

/** Frames go round their controls, so that they hide none of them. */
function frameControls(controls: { id: number; box: Box }[], image: Box): PlacedMark[] {
  return controls.flatMap(({ id, box }) => {
    const isNeighbour = ({ box: other }: { box: Box }): boolean =>
      other !== box &&
      isWithin(CROWDED, box, other) &&
      !isWellInside(box, other) &&
      !isWellInside(other, box);
    const line = controls.some(isNeighbour) ? LINES.light : LINES.bold;
    const outer = intersect(grow(box, line), image);
    return outer ? { id, frame: { box: outer, line } } : [];
  });
}

const isWellInside = (inner: Box, outer: Box): boolean => encloses(outer, grow(inner, CROWDED));

/** Lays out marks for controls on an image of raw RGB pixels. Boxes are whole pixels of that image. */
export function layOutMarks(rgb: Uint8Array, size: Size, controls: { id: number; box: Box }[]): PlacedMark[] {
  if (controls.length === 0) return [];
  const image = { x: 0, y: 0, ...size };
  // Small frames choose first, as they have the fewest good places.
  const marks = frameControls(controls, image).sort((a, b) => area(a.frame.box) - area(b.frame.box));
  const small = controls.flatMap(({ box }) => (isSmall(box) && intersect(box, image)) || []);
  const ink = new Ink(
    rgb,
    size,
    small.sort((a, b) => area(b) - area(a)),
  );
  const placer = new BadgePlacer(
    ink,
    size,
    marks.map(({ frame }) => frame.box),
  );
  return marks.map((mark) => ({ ...mark, badge: placer.place(mark.frame, String(mark.id).length) }));
}
