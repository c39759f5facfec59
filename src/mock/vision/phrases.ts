// Finds given words in an image while reading as few phrases as it can, since a dense page has hundreds.
//
// It first reads only the phrases with the words' shape. If none says them, it reads all that are wide enough to
// hold them. Last, it accepts readings in which letters that are drawn alike, such as l and I, are mixed up.
import { distance } from 'fastest-levenshtein';
import type { Box } from '../../base/geometry.js';
import { bestFits, isChinese, looksLike, nearlyIncludes, normalize, equalsWords } from '../words.js';
import {
  type Language,
  type OcrResult,
  recognise,
  recogniseAs,
  secondOpinions,
  similarResult,
  SURE,
} from './ocr.js';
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
/** The correlation from which two patches are of the same words. */
const SAME_WORDS = 0.96;
/** The confidence under which one Chinese character of a phrase may well be misread. */
const DOUBTFUL = 60;

/** What a box says. Empty when it turns out not to be words. */
export async function readText({ box, ink }: TextBox): Promise<string> {
  const { text, reliable } = await recognise(ink(), box);
  return reliable ? text : '';
}

/** About where some words stand in a phrase that says more. */
export function partOf({ text, box }: Phrase, words: string): Box | undefined {
  const start = text.toLowerCase().indexOf(normalize(words).toLowerCase());
  if (start < 0 || equalsWords(text, words)) return undefined;
  const em = box.width / widthInEms(text);
  return {
    ...box,
    x: box.x + em * widthInEms(text.slice(0, start)),
    width: em * widthInEms(normalize(words)),
  };
}

type ReadBox = TextBox & OcrResult;

const languageOf = (words: string): Language => (isChinese(words) ? 'chi_sim' : 'eng');

/**
 * Reads the boxes that could hold the words. A box is skipped if it looks just like one that was read before, in any
 * image, as something quite different. What is returned is always read from the box's own pixels.
 */
async function readCandidates(textBoxes: TextBox[], words: string): Promise<ReadBox[]> {
  const results = [];
  for (const { box, ink } of textBoxes) {
    const earlier = await similarResult(ink(), box, languageOf(words));
    if (earlier && !nearlyIncludes(earlier.text, words)) continue;
    results.push({ ...(await recogniseAs(ink(), box, languageOf(words))), box, ink });
  }
  return results;
}

/** The correlation of two boxes' ink, at the best of the positions within a pixel of each other. */
function likeness(a: TextBox, b: TextBox): number {
  const energy = ({ ink }: TextBox): number => ink().reduce((sum, amount) => sum + amount * amount, 0);
  const shared = (dx: number, dy: number): number =>
    a.ink().reduce((sum, amount, at) => {
      const [x, y] = [(at % a.box.width) + dx, Math.floor(at / a.box.width) + dy];
      return sum + (x >= 0 && x < b.box.width ? amount * (b.ink()[y * b.box.width + x] ?? 0) : 0);
    }, 0);
  const best = Math.max(...[-1, 0, 1].flatMap((dx) => [-1, 0, 1].map((dy) => shared(dx, dy))));
  return best / Math.sqrt(energy(a) * energy(b));
}

/** Those that say just the words, going by a second look at any that OCR was unsure of and read as nearly that. */
async function saying(results: ReadBox[], words: string): Promise<Phrase[]> {
  const sure = results.filter(({ text }) => equalsWords(text, words));
  const doubtful = results.filter(
    (one) => !sure.includes(one) && one.confidence < SURE && nearlyIncludes(one.text, words),
  );
  const confirmed: Phrase[] = [];
  for (const one of doubtful) {
    // Two numbers can differ by less than JPEG's noise, but two Chinese words cannot.
    const isCopy = isChinese(words) && sure.some((other) => likeness(one, other) >= SAME_WORDS);
    const opinions = isCopy ? [] : await secondOpinions(one.ink(), one.box, languageOf(words));
    if (isCopy || opinions.some(({ text }) => equalsWords(text, words)))
      confirmed.push({ box: one.box, text: words });
  }
  return [...sure, ...confirmed].sort((a, b) => a.box.y - b.box.y || a.box.x - b.box.x);
}

/** The phrases that say just these words or, failing them, that include them. */
export async function findPhrases(
  all: TextBox[],
  wanted: string,
  { where, quick }: FindOptions = {},
): Promise<Phrase[]> {
  const textBoxes = where ? all.filter(({ box }) => where(box)) : all;
  const words = normalize(wanted);
  const shape = wordShape(words);
  const best = (phrases: Phrase[]): Phrase[] => bestFits(phrases, words, ({ text }) => text);
  const shaped = textBoxes.filter(({ box, ink }) => shape.fits(box, ink));
  const exact = await saying(await readCandidates(shaped, words), words);
  if (exact.length > 0 || quick) return best(exact);

  const leastWidth = ({ height }: Box): number =>
    0.9 * widthInEms(words) * Math.max(SMALLEST_EM, 0.7 * height);
  const wide = textBoxes.filter(({ box }) => box.width >= leastWidth(box) || shape.stretch(box) > 0.5);
  const results = await readCandidates(wide, words);
  const mentioning = best(results.filter(({ reliable }) => reliable));
  if (mentioning.length > 0) return mentioning;
  const isSlip = ({ text, confidence }: ReadBox): boolean =>
    looksLike(text, words) ||
    (isChinese(words) && words.length > 2 && confidence < DOUBTFUL && distance(text, words) === 1);
  return results.filter(isSlip).map(({ box }) => ({ box, text: words }));
}
