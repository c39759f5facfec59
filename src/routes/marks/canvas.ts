import type { Box, Point, Size } from '../../base/geometry.js';
import { type BadgeStyle, type Frame, MARK_COLOUR } from './style.js';

/** Raw RGB pixels to paint marks on. All boxes are whole pixels inside the image. */
export class MarkCanvas {
  constructor(
    private readonly data: Buffer,
    private readonly size: Size,
  ) {}

  frame({ box: { x, y, width, height }, line }: Frame): void {
    const [across, down] = [Math.min(line, width), Math.min(line, height)];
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

  badge(box: Box, { digit, margin }: BadgeStyle, glyphs: Uint8Array[]): void {
    this.fill(box);
    glyphs.forEach((glyph, place) => {
      glyph.forEach((white, index) => {
        const x = box.x + margin + place * digit.width + (index % digit.width);
        const y = box.y + margin + Math.floor(index / digit.width);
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
