// Chooses where each badge goes.
import { area, type Box, encloses, grow, intersect, type Size } from '../../base/geometry.js';
import type { MarkCanvas } from './canvas.js';
import { badgeSize, LINE, BADGE_POSITIONS, badgeOffset } from './style.js';

export interface Frame {
  label: string;
  box: Box;
}

export interface Placed extends Frame {
  badge: Box;
}

/** Costs, in edge pixels covered. A badge that could be taken for another frame's is the worst. */
const COST = { laterPosition: 0.3, nearOther: 2, onOthersLine: 30, insideOnOther: 12, outsideOnOther: 1000 };
/** A badge this close to a frame seems to touch it, and this close to a badge, to continue its number. */
const CLEARANCE = 2;
const NEAR = 8;
/** A badge that meets another frame along no more than this only grazes its corner, as in a tight list. */
const GRAZE = 7;
/** How many badges away to look for room when every corner is taken. */
const FARTHEST = 12;

/** Whether `zone` overlaps another frame. Lying wholly inside a frame that also contains the badge's own does not count. */
function intrudes(zone: Box, own: Box, other: Box, graze: number): boolean {
  const shared = intersect(zone, other);
  if (!shared || Math.max(shared.width, shared.height) <= graze) return false;
  return !(encloses(grow(other, -LINE), zone) && encloses(grow(other, LINE), own));
}

class Placer {
  private readonly image: Box;
  /** 1 for each pixel on or next to a badge. */
  private readonly taken: Uint8Array;

  constructor(
    private readonly canvas: MarkCanvas,
    private readonly frames: Box[],
  ) {
    this.image = { x: 0, y: 0, ...canvas.size };
    this.taken = new Uint8Array(area(canvas.size));
  }

  place(frame: Box, size: Size): Box | undefined {
    const badge = this.atCorner(frame, size) ?? this.nearby(frame, size);
    const held = badge && intersect(grow(badge, CLEARANCE), this.image);
    for (let row = 0; held && row < held.height; row++) {
      const start = (held.y + row) * this.image.width + held.x;
      this.taken.fill(1, start, start + held.width);
    }
    return badge;
  }

  private isFree(badge: Box): boolean {
    if (!encloses(this.image, badge)) return false;
    // Badges are all as tall, so one that overlaps another does so in its first or last row.
    return [badge.y, badge.y + badge.height - 1].every((y) => {
      const start = y * this.image.width + badge.x;
      return !this.taken.subarray(start, start + badge.width).includes(1);
    });
  }

  private atCorner(frame: Box, size: Size): Box | undefined {
    const reach = grow(frame, size.width + size.height + NEAR);
    const others = this.frames.filter((other) => other !== frame && intersect(other, reach));
    let best: { badge: Box; cost: number } | undefined;
    for (const [rank, position] of BADGE_POSITIONS.entries()) {
      const offset = badgeOffset(position, size);
      const x = frame.x + (position.right ? frame.width : 0) + offset.x;
      const y = frame.y + (position.bottom ? frame.height : 0) + offset.y;
      const badge = { x, y, ...size };
      const inside = position.side === 'inside';
      if (!this.isFree(badge) || (inside && (frame.width <= size.width || frame.height <= size.height)))
        continue;
      const othersWithin = (distance: number, graze = 0): number => {
        const zone = grow(badge, distance);
        return others.filter((other) => intrudes(zone, frame, other, graze)).length;
      };
      // In a tight list, a badge above or below its frame stands on a neighbour's line, and reads as that one's.
      const line = { x: frame.x, y: y + size.height / 2, width: frame.width, height: 1 };
      const onOthersLine =
        position.side === 'above or below' &&
        others.some((other) => intrudes(line, frame, other, GRAZE) && !encloses(other, frame));
      const cost =
        (onOthersLine ? COST.onOthersLine : 0) +
        rank * COST.laterPosition +
        this.canvas.detail(intersect(grow(badge, 1), this.image) ?? badge) +
        (inside
          ? Math.min(1, othersWithin(0)) * COST.insideOnOther
          : othersWithin(CLEARANCE, GRAZE) * COST.outsideOnOther + othersWithin(NEAR) * COST.nearOther);
      if (!best || cost < best.cost) best = { badge, cost };
      if (best.cost <= (rank + 1) * COST.laterPosition) break;
    }
    return best?.badge;
  }

  /** The nearest free place, in rings round the frame; in an image too full for that, on the frame itself. */
  private nearby(frame: Box, size: Size): Box | undefined {
    for (let ring = 1; ring <= FARTHEST; ring++) {
      for (let down = -ring; down <= ring; down++) {
        for (let across = -ring; across <= ring; across += Math.abs(down) === ring ? 1 : 2 * ring) {
          const x = frame.x + across * (size.width + CLEARANCE);
          const badge = { x, y: frame.y + down * (size.height + CLEARANCE), ...size };
          if (this.isFree(badge)) return badge;
        }
      }
    }
    const x = Math.min(frame.x, this.image.width - size.width);
    const y = Math.min(frame.y, this.image.height - size.height);
    return x >= 0 && y >= 0 ? { x, y, ...size } : undefined;
  }
}

/** Small frames choose first, as they have the fewest good places. An image smaller than a badge gets none. */
export function placeBadges(canvas: MarkCanvas, frames: Frame[]): Placed[] {
  const placer = new Placer(
    canvas,
    frames.map(({ box }) => box),
  );
  return frames
    .toSorted((a, b) => area(a.box) - area(b.box))
    .flatMap((frame) => {
      const badge = placer.place(frame.box, badgeSize(frame.label.length));
      return badge ? { ...frame, badge } : [];
    });
}
