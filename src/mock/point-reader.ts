import { pixelReader } from './pixel-reader.js';
import type { Reader } from './reader.js';

/** Reads a screenshot that has no marks, and names what it finds by its place. */
export function pointReader(image: Buffer): Reader {
  return pixelReader(image);
}
