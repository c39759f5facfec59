// Tells, without OCR, whether a patch of ink could be some given words. OCR costs about a hundred times as much.
//
// It compares the patch's proportions, and where its tall letters, descenders and spaces are. "Billing" is tall at
// the start and drops at the end, so "Normal", though as wide, is not worth reading.
import type { Size } from '../../base/geometry.js';
import { isChinese } from '../words.js';

/** Typical widths of letters in a sans-serif face, in ems. */
const WIDTHS: [RegExp, number][] = [
  [/[\p{Script=Han}，。（）、：]/u, 1],
  [/[ijlI.,:;'!| ]/, 0.26],
  [/[frt()/]/, 0.36],
  [/[1-]/, 0.44],
  [/[mwMW@%]/, 0.88],
  [/[\dEFJL]/, 0.61],
  [/[A-Z]/, 0.68],
];
const USUAL_WIDTH = 0.58;
const SHORT = /[acegmnopqrsuvwxyz .,:;-]/;
/** These reach only a little above the short letters, so they are not checked. */
const MIDDLING = /[^\p{Lu}\dbdfhkl]/u;
const DESCENDING = /[gjpqy]/;
const MAY_DESCEND = /[@(),;/$Q_|]/;
/** Heights in ems: of a tall letter, a short one, a descender and a Chinese character. */
const [TALL_HEIGHT, SHORT_HEIGHT, DESCENT, CHINESE_HEIGHT] = [0.76, 0.56, 0.2, 0.95];
/** How far a face, a weight or rounding takes a phrase's proportions from the estimate. */
const PROPORTION_SLACK = 1.25;
/** Chinese characters are square in every face. */
const CHINESE_SLACK = 1.15;
/** Ink from which a pixel is part of a stroke. */
const STROKE = 110;

export function widthInEms(words: string): number {
  return [...words].reduce(
    (sum, letter) => sum + (WIDTHS.find(([kind]) => kind.test(letter))?.[1] ?? USUAL_WIDTH),
    0,
  );
}

const hasTallLetter = (words: string): boolean => [...words].some((letter) => !SHORT.test(letter));

function heightInEms(words: string): number {
  if (isChinese(words)) return CHINESE_HEIGHT;
  const drops = DESCENDING.test(words) || /[@(),]/.test(words);
  return (hasTallLetter(words) ? TALL_HEIGHT : SHORT_HEIGHT) + (drops ? DESCENT : 0);
}

/** For each column, whether it has a stroke in the rows from `top` up to `bottom`. */
function inkedColumns(ink: Uint8ClampedArray, width: number, top: number, bottom: number): Uint8Array {
  const inked = new Uint8Array(width);
  for (let at = top * width; at < bottom * width; at++) if (ink[at]! > STROKE) inked[at % width] = 1;
  return inked;
}

export interface WordShape {
  /** How many times wider a box is than the words would be at its height. */
  stretch(size: Size): number;
  /** Whether a patch could hold the words and nothing else. */
  fits(size: Size, ink: () => Uint8ClampedArray): boolean;
}

export function wordShape(words: string): WordShape {
  const [ems, emsHigh] = [widthInEms(words), heightInEms(words)];
  // A box has a pixel of margin on each side.
  const stretch = ({ width, height }: Size): number => (width - 2) / (height - 2) / (ems / emsHigh);
  let end = 0;
  const letters = [...words].map((letter) => ({
    letter,
    start: end,
    end: (end += widthInEms(letter) / ems),
  }));

  function countMismatches(ink: Uint8ClampedArray, { width, height }: Size): number {
    const band = Math.max(1, Math.round((0.12 * (height - 2)) / emsHigh));
    const top = inkedColumns(ink, width, 0, 1 + band);
    const foot = inkedColumns(ink, width, height - 1 - band, height);
    const whole = inkedColumns(ink, width, 0, height);
    const slack = 1 + Math.round(width / 60);
    return letters.filter(({ letter, start, end }) => {
      const [from, to] = [1 + Math.round(start * (width - 2)), 1 + Math.round(end * (width - 2))];
      const around = (columns: Uint8Array): Uint8Array =>
        columns.subarray(Math.max(0, from - slack), to + slack);
      const within = (columns: Uint8Array): Uint8Array => columns.subarray(from + slack, to - slack);
      if (letter === ' ') return !around(whole).join('').includes('00');
      if (!MIDDLING.test(letter) && !around(top).includes(1)) return true;
      if (SHORT.test(letter) && hasTallLetter(words) && within(top).includes(1)) return true;
      if (DESCENDING.test(letter)) return !around(foot).includes(1);
      return DESCENDING.test(words) && !MAY_DESCEND.test(letter) && within(foot).includes(1);
    }).length;
  }

  return {
    stretch,
    fits(size, ink) {
      if (Math.abs(Math.log(stretch(size))) >= Math.log(isChinese(words) ? CHINESE_SLACK : PROPORTION_SLACK))
        return false;
      return isChinese(words) || countMismatches(ink(), size) <= Math.floor(letters.length / 8);
    },
  };
}
