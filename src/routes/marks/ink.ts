// Tells what a badge would hide, from the screenshot's pixels.
import { area, type Box, grow, intersect, type Size } from '../../base/geometry.js';

/** A difference in a colour channel that a person sees as something drawn, such as a grey star on white. */
const VISIBLE = 28;
/** A control with less ink than this is a patch of colour, which still shows with a badge on a part of it. */
const FEWEST_INK_PIXELS = 6;

export interface Hidden {
  /** How many pixels at the edges of words and pictures. */
  edges: number;
  /** The largest share of one small control's ink, with what earlier badges hide of it. */
  share: number;
  /** Whether it lies on a small control that is one patch of colour, such as a swatch. */
  isOnPatch: boolean;
}

/** The ink of a small control is its icon, tick or digit: the pixels that differ from the control's usual colour. */
export class Ink {
  /** For each pixel of ink, its control's place in `controls`, from 1. */
  private readonly owners: Uint16Array;
  private readonly controls: { total: number; hidden: number }[] = [];
  private readonly patches: Box[] = [];

  /** `rgb` is raw pixels, and all boxes are whole pixels inside the image. Later controls lie over earlier ones. */
  constructor(
    private readonly rgb: Uint8Array,
    private readonly size: Size,
    smallControls: Box[],
  ) {
    this.owners = new Uint16Array(area(size));
    for (const box of smallControls) this.add(box);
  }

  under(box: Box): Hidden {
    const { rgb } = this;
    const stride = this.size.width * 3;
    let edges = 0;
    // A pixel beyond the box counts too, since a letter that a badge touches is hard to read.
    const [right, bottom] = [
      Math.min(box.x + box.width + 1, this.size.width),
      Math.min(box.y + box.height + 1, this.size.height),
    ];
    for (let y = Math.max(1, box.y); y < bottom; y++) {
      for (let x = Math.max(1, box.x); x < right; x++) {
        const at = y * stride + x * 3 + 1;
        // The mixed difference is zero along a straight border, which a badge may cover.
        if (Math.abs(rgb[at]! - rgb[at - 3]! - rgb[at - stride]! + rgb[at - stride - 3]!) > VISIBLE) edges++;
      }
    }
    let share = 0;
    for (const [owner, pixels] of this.inkIn(box)) {
      const { total, hidden } = this.controls[owner - 1]!;
      if (total >= FEWEST_INK_PIXELS) share = Math.max(share, (hidden + pixels) / total);
    }
    return { edges, share, isOnPatch: this.patches.some((patch) => intersect(grow(patch, -2), box)) };
  }

  hide(box: Box): void {
    for (const [owner, pixels] of this.inkIn(box)) this.controls[owner - 1]!.hidden += pixels;
  }

  private inkIn(box: Box): Map<number, number> {
    const counts = new Map<number, number>();
    for (let y = box.y; y < box.y + box.height; y++) {
      for (let at = y * this.size.width + box.x, end = at + box.width; at < end; at++) {
        const owner = this.owners[at]!;
        if (owner) counts.set(owner, (counts.get(owner) ?? 0) + 1);
      }
    }
    return counts;
  }

  private add(box: Box): void {
    const { rgb, owners } = this;
    const control = { total: 0, hidden: 0 };
    const owner = this.controls.push(control);
    const usual = this.usualPixel(box) * 3;
    const [red, green, blue] = [rgb[usual]!, rgb[usual + 1]!, rgb[usual + 2]!];
    for (let y = box.y; y < box.y + box.height; y++) {
      for (let at = y * this.size.width + box.x, end = at + box.width; at < end; at++) {
        const isInk =
          Math.abs(rgb[at * 3]! - red) > VISIBLE ||
          Math.abs(rgb[at * 3 + 1]! - green) > VISIBLE ||
          Math.abs(rgb[at * 3 + 2]! - blue) > VISIBLE;
        if (!isInk) continue;
        owners[at] = owner;
        control.total++;
      }
    }
    if (control.total < FEWEST_INK_PIXELS) this.patches.push(box);
  }

  /** A pixel with the box's most frequent shade. */
  private usualPixel(box: Box): number {
    const counts = new Uint16Array(64);
    let [usual, most] = [0, 0];
    for (let y = box.y; y < box.y + box.height; y += 2) {
      for (let at = y * this.size.width + box.x, end = at + box.width; at < end; at += 2) {
        const count = ++counts[this.rgb[at * 3 + 1]! >> 2]!;
        if (count > most) [usual, most] = [at, count];
      }
    }
    return usual;
  }
}
