import { createRequire } from 'node:module';
import { area, type Size } from '../../base/geometry.js';

type Tokenizer = typeof import('gpt-tokenizer/encoding/o200k_base');
let tokenizer: Tokenizer | undefined;

/** A page may well contain `<|endoftext|>`; it is counted as the text it is. */
const AS_TEXT = { disallowedSpecial: new Set<string>() };

/** Tokens by OpenAI's o200k vocabulary: an estimate for any other maker's model. */
export function countTokens(text: string): number {
  // The vocabulary is slow to load, so commands that count nothing never load it.
  tokenizer ??= createRequire(import.meta.url)('gpt-tokenizer/encoding/o200k_base') as Tokenizer;
  return tokenizer.countTokens(text, AS_TEXT);
}

export type ImageRule =
  /** Shrunk to fit 2048² and a short side of 768, then cut into 512 px squares. */
  | { kind: 'tiles'; base: number; perTile: number }
  /** Squares that cover the image, times a factor. */
  | { kind: 'patches'; side: number; factor: number }
  /** Resized to whole cells within `maxPixels`, a token a cell. */
  | { kind: 'grid'; side: number; maxPixels: number }
  /** Shrunk until it fits both limits, then a token a square. */
  | { kind: 'fitted'; side: number; maxSide: number; maxTokens: number }
  /** Squares whose side is two thirds of the short side; a small image is one. */
  | { kind: 'crops'; perCrop: number }
  | { kind: 'flat'; tokens: number };

/** A token per 28×28 cell: the mock's rule, and the guess for a model whose own is unknown. */
export const UNKNOWN_IMAGES: ImageRule = { kind: 'patches', side: 28, factor: 1 };
/** The rule of gpt-4o-mini, which counts far more for an image than any other model that we know. */
export const DEAREST_IMAGES: ImageRule = { kind: 'tiles', base: 2833, perTile: 5667 };

function squares({ width, height }: Size, side: number): number {
  return Math.ceil(width / side) * Math.ceil(height / side);
}

/** The largest size of the same shape that is within the rule's limits. */
function fittedSize(rule: Extract<ImageRule, { kind: 'fitted' }>, { width, height }: Size): Size {
  const longest = Math.max(width, height);
  for (let long = Math.min(longest, rule.maxSide); ; long--) {
    const scaled = (length: number): number => Math.max(1, Math.round((length * long) / longest));
    const size = { width: scaled(width), height: scaled(height) };
    if (squares(size, rule.side) <= rule.maxTokens) return size;
  }
}

/** The size at which a model with this rule sees an image. */
export function seenSize(rule: ImageRule, image: Size): Size {
  if (rule.kind === 'fitted') return fittedSize(rule, image);
  if (rule.kind !== 'grid') return image;
  const snap = (scale: number, round: (cells: number) => number): Size => ({
    width: Math.max(1, round((image.width * scale) / rule.side)) * rule.side,
    height: Math.max(1, round((image.height * scale) / rule.side)) * rule.side,
  });
  const nearest = snap(1, Math.round);
  return area(nearest) <= rule.maxPixels
    ? nearest
    : snap(Math.sqrt(rule.maxPixels / area(image)), Math.floor);
}

export function imageTokens(rule: ImageRule, image: Size): number {
  const short = Math.min(image.width, image.height);
  const long = Math.max(image.width, image.height);
  switch (rule.kind) {
    case 'tiles': {
      const scale = Math.min(1, 2048 / long, 768 / short);
      const shrunk = { width: Math.round(long * scale), height: Math.round(short * scale) };
      return rule.base + rule.perTile * squares(shrunk, 512);
    }
    case 'patches':
      // In hundredths, since 1000 × 1.62 is a hair over 1620 in floating point.
      return Math.ceil((squares(image, rule.side) * Math.round(rule.factor * 100)) / 100);
    case 'grid':
    case 'fitted':
      return squares(seenSize(rule, image), rule.side);
    case 'crops':
      return rule.perCrop * (long <= 384 ? 1 : squares(image, Math.max(256, Math.floor(short / 1.5))));
    case 'flat':
      return rule.tokens;
  }
}
