// Looks for given words while reading as few phrases as it can.
import type { Box } from '../../base/geometry.js';
import { bestFits, looksLike, says, normalize } from '../words.js';
import type { OcrResult } from './ocr.js';

export interface Phrase {
  text: string;
  box: Box;
}

/** Something shaped like a phrase, which is read only when it is asked for. */
export interface TextBox {
  box: Box;
  /** Empty when it turns out not to be words. */
  read(this: void): Promise<string>;
  /** What OCR makes of it, however unreliable. */
  recognise(): Promise<OcrResult>;
}

/** Rough widths of letters in a sans-serif face, in ems. */
const WIDTHS: [RegExp, number][] = [
  [/\p{Script=Han}/u, 1],
  [/[ijlI.,:;'!| ]/, 0.26],
  [/[frt()/-]/, 0.38],
  [/[mwMW@%]/, 0.88],
  [/[A-Z\d]/, 0.66],
];
const USUAL_WIDTH = 0.58;
/** How far a face, a weight or rounding takes a phrase's proportions from the estimate. */
const SLACK = 1.25;
/** The smallest letters that can be read, in pixels to the em. */
const SMALLEST_EM = 10;

function widthInEms(words: string): number {
  return [...words].reduce(
    (sum, letter) => sum + (WIDTHS.find(([kind]) => kind.test(letter))?.[1] ?? USUAL_WIDTH),
    0,
  );
}

function heightInEms(words: string): number {
  if (/\p{Script=Han}/u.test(words)) return 0.95;
  return (/[^acegmnopqrsuvwxyz .,-]/.test(words) ? 0.76 : 0.56) + (/[gjpqy@(),]/.test(words) ? 0.2 : 0);
}

/** About where some words stand in a phrase that says more. */
export function partOf({ text, box }: Phrase, words: string): Box | undefined {
  const start = text.toLowerCase().indexOf(normalize(words).toLowerCase());
  if (start < 0 || says(text, words)) return undefined;
  const em = box.width / widthInEms(text);
  return {
    ...box,
    x: box.x + em * widthInEms(text.slice(0, start)),
    width: em * widthInEms(normalize(words)),
  };
}

async function readAll(textBoxes: TextBox[]): Promise<Phrase[]> {
  const phrases = await Promise.all(textBoxes.map(async (one) => ({ box: one.box, text: await one.read() })));
  return phrases.filter(({ text }) => text !== '');
}

export async function findPhrases(textBoxes: TextBox[], wanted: string): Promise<Phrase[]> {
  const words = normalize(wanted);
  const ems = widthInEms(words);
  // A box has a pixel of outline on each side.
  const stretch = ({ width, height }: Box): number => (width - 2) / (height - 2) / (ems / heightInEms(words));
  const alike = textBoxes.filter(({ box }) => stretch(box) < SLACK && stretch(box) > 1 / SLACK);
  const exact = (await readAll(alike)).filter(({ text }) => says(text, words));
  if (exact.length > 0) return bestFits(exact, words, ({ text }) => text);
  const roomy = textBoxes.filter(
    ({ box }) => box.width >= ems * Math.max(SMALLEST_EM, 0.7 * box.height) * 0.9,
  );
  const mentioning = bestFits(await readAll(roomy), words, ({ text }) => text);
  if (mentioning.length > 0) return mentioning;
  // OCR doubts what is no word, but a reader who knows the code that it wants can still pick it out.
  const guessed = await Promise.all(
    textBoxes
      .filter(({ box }) => Math.abs(Math.log2(stretch(box))) < 1)
      .map(async (one) => ({ ...(await one.recognise()), box: one.box })),
  );
  return guessed.filter(({ text }) => looksLike(text, words)).map(({ box }) => ({ box, text: words }));
}
