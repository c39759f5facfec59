// Finds given words in an image while reading as few phrases as it can, since a dense page has hundreds.
//
// It first reads only the phrases with the words' shape. If none says them, it reads all that are wide enough to
// hold them. Last, it accepts readings in which letters that are drawn alike, such as l and I, are mixed up.
import type { Box } from '../../base/geometry.js';
import { bestFits, isChinese, looksLike, nearlyMentions, normalize, says } from '../words.js';
import { type Language, type OcrResult, recognise, similarResult } from './ocr.js';
import { widthInEms, wordShape } from './word-shape.js';

export interface Phrase {
  text: string;
  box: Box;
}

/** Something shaped like a phrase, not yet read. */
export interface TextBox {
  box: Box;
  ink(this: void): Uint8ClampedArray;
}

export interface FindOptions {
  /** Limits the search to some of the boxes. */
  where?: (box: Box) => boolean;
  /** Reads only the boxes that have the words' shape. */
  quick?: boolean;
}

/** The smallest letters that can be read, in pixels to the em. */
const SMALLEST_EM = 10;

/** What a box says. Empty when it turns out not to be words. */
export async function readText({ box, ink }: TextBox): Promise<string> {
  const { text, reliable } = await recognise(ink(), box);
  return reliable ? text : '';
}

/** About where some words stand in a phrase that says more. */
export function partOf({ text, box }: Phrase, words: string): Box | undefined {
  const start = text.toLowerCase().indexOf(normalize(words).toLowerCase());
  if (start < 0 || says(text, words)) return undefined;
  const em = box.width / widthInEms(text);
  return { ...box, x: box.x + em * widthInEms(text.slice(0, start)), width: em * widthInEms(normalize(words)) };
}

/**
 * Reads the boxes that could hold the words. A box is skipped if it looks just like one that was read before, in any
 * image, as something quite different. What is returned is always read from the box's own pixels.
 */
async function readCandidates(textBoxes: TextBox[], words: string, careful: boolean): Promise<(OcrResult & Phrase)[]> {
  const language: Language = isChinese(words) ? 'chi_sim' : 'eng';
  const results = [];
  for (const { box, ink } of textBoxes) {
    const earlier = await similarResult(ink(), box, language);
    if (earlier && (earlier.reliable || !careful) && !nearlyMentions(earlier.text, words)) continue;
    results.push({ ...(await recognise(ink(), box, language)), box });
  }
  return results;
}

/** The phrases that say just these words or, failing them, that mention them. */
export async function findPhrases(all: TextBox[], wanted: string, { where, quick }: FindOptions = {}): Promise<Phrase[]> {
  const textBoxes = where ? all.filter(({ box }) => where(box)) : all;
  const words = normalize(wanted);
  const shape = wordShape(words);
  const textOf = ({ text }: Phrase): string => text;
  const shaped = await readCandidates(textBoxes.filter(({ box, ink }) => shape.fits(box, ink)), words, true);
  const exact = bestFits(shaped.filter(({ text }) => says(text, words)), words, textOf);
  // A reader who knows what it wants can pick that out even where OCR slips.
  const alike = (phrases: Phrase[]): Phrase[] =>
    phrases.filter(({ text }) => looksLike(text, words)).map(({ box }) => ({ box, text: words }));
  if (exact.length > 0 || quick) return exact;

  const leastWidth = ({ height }: Box): number => 0.9 * widthInEms(words) * Math.max(SMALLEST_EM, 0.7 * height);
  const wide = textBoxes.filter(({ box }) => box.width >= leastWidth(box) || shape.stretch(box) > 0.5);
  const results = await readCandidates(wide, words, false);
  const mentioning = bestFits(results.filter(({ reliable }) => reliable), words, textOf);
  return mentioning.length > 0 ? mentioning : alike(results);
}
