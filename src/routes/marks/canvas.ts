import type { Box, Point, Size } from '../../base/geometry.js';
import { DIGIT, LINE, MARK_COLOUR } from './style.js';

/** A step in the green channel that is an edge of something drawn, and not a faint rule. */
const EDGE = 48;

/** Raw RGB pixels to paint marks on. All boxes are whole pixels inside the image. */
export class MarkCanvas {
  constructor(
    private readonly data: Buffer,
    readonly size: Size,
  ) {}

  /** How many of a box's pixels are edges of words or pictures. */
  detail(box: Box): number {
    const { data } = this;
    const stride = this.size.width * 3;
    let edges = 0;
    for (let y = box.y + 1; y < box.y + box.height; y++) {
      for (let x = box.x + 1; x < box.x + box.width; x++) {
        const at = y * stride + x * 3 + 1;
        // The mixed difference is zero along a straight border, which a badge may cover.
        if (Math.abs(data[at]! - data[at - 3]! - data[at - stride]! + data[at - stride - 3]!) > EDGE) edges++;
      }
    }
    return edges;
  }

  frame({ x, y, width, height }: Box): void {
    const [across, down] = [Math.min(LINE, width), Math.min(LINE, height)];
    this.fill({ x, y, width, height: down });
    this.fill({ x, y: y + height - down, width, height: down });
    this.fill({ x, y, width: across, height });
    this.fill({ x: x + width - across, y, width: across, height });
  }

  line(from: Point, to: Point): void {
    const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y));
    for (let step = 0; step < steps; step++) {
      const x = Math.floor(from.x + ((to.x - from.x) * step) / steps);
      const y = Math.floor(from.y + ((to.y - from.y) * step) / steps);
      this.fill({ x, y, width: 1, height: 1 });
    }
  }

  badge(box: Box, glyphs: Uint8Array[]): void {
    this.fill(box);
    glyphs.forEach((glyph, place) => {
      glyph.forEach((white, index) => {
        const x = box.x + LINE + place * DIGIT.width + (index % DIGIT.width);
        const y = box.y + LINE + Math.floor(index / DIGIT.width);
        const at = (y * this.size.width + x) * 3;
        for (let c = 0; c < 3; c++)
          this.data[at + c] = MARK_COLOUR[c]! + ((255 - MARK_COLOUR[c]!) * white) / 255;
      });
    });
  }

  private fill({ x, y, width, height }: Box): void {
    const { data } = this;
    const [red, green, blue] = MARK_COLOUR;
    for (let row = y; row < y + height; row++) {
      const start = (row * this.size.width + x) * 3;
      for (let at = start; at < start + width * 3; at += 3) {
        data[at] = red;
        data[at + 1] = green;
        data[at + 2] = blue;
      }
    }
  }
}
