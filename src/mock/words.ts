// How the mock compares the words that it looks for with what it has read. Unlike a task's check, it must allow for
// OCR's mistakes:
//
//   equalsWords('Total:', 'total')       // true
//   includesWords('INV-10012', 'INV-1001')  // false
//   looksLike('SalGD', 'SaIGD')          // true
import { distance } from 'fastest-levenshtein';
import { escapeRegExp } from '../base/text.js';

export function isChinese(text: string): boolean {
  return /\p{Script=Han}/u.test(text);
}

/** The text with plain character forms and single spaces, and without those that OCR puts between Chinese characters. */
export function normalize(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\s+/g, ' ')
    .replace(/(?<=\p{Script=Han}) (?=\p{Script=Han})/gu, '')
    .trim();
}

/** Matches `words`, but not as a part of a longer word, number or code. */
function wholeWords(words: string): RegExp {
  const body = escapeRegExp(normalize(words));
  return new RegExp(isChinese(words) ? body : `(?<![\\w-])${body}(?![\\w-]|\\.\\d)`, 'i');
}

export function includesWords(text: string, words: string): boolean {
  return wholeWords(words).test(normalize(text));
}

/** Whether `text` is `words` and nothing more, punctuation at its ends aside. */
export function equalsWords(text: string, words: string): boolean {
  return includesWords(text, words) && !/[\p{L}\p{N}]/u.test(normalize(text).replace(wholeWords(words), ''));
}

/** Each group's letters are drawn alike, in one case or the other. */
const ALIKE = ['li1|!', 'o0', 's5', 'gq9', 'j)'];

/** The same but for case, accents, spaces, and letters that are drawn alike. */
export function looksLike(text: string, words: string): boolean {
  // When OCR cannot choose between two such letters it may write both, so repeats are dropped, except in a number.
  const isNumber = /\d{3}/.test(words);
  const shapes = (letters: string): string =>
    [
      ...letters
        .normalize('NFKD')
        .toLowerCase()
        .replace(/[\s\p{M}]/gu, ''),
    ]
      .map((letter) => ALIKE.find((group) => group.includes(letter))?.[0] ?? letter)
      .filter((shape, index, all) => isNumber || shape !== all[index - 1])
      .join('');
  return shapes(text) === shapes(words);
}

/** Whether `text` would hold `words` if a letter, or one letter in four, were corrected. */
export function nearlyIncludes(text: string, words: string): boolean {
  const [letters = '', wanted = ''] = [text, words].map((each) => each.toLowerCase().replace(/\s/g, ''));
  const allowed = Math.max(1, Math.floor(wanted.length / 4));
  for (let start = 0; start <= Math.max(0, letters.length - wanted.length + allowed); start++)
    if (distance(letters.slice(start, start + wanted.length), wanted) <= allowed) return true;
  return looksLike(text, words);
}

/** The items whose text equals the words, with exact spellings first, or else those whose text includes them. */
export function bestFits<T>(items: T[], words: string, textOf: (item: T) => string): T[] {
  const exact = items.filter((item) => equalsWords(textOf(item), words));
  const differs = (item: T): number => Number(normalize(textOf(item)) !== normalize(words));
  return exact.length > 0
    ? exact.sort((a, b) => differs(a) - differs(b))
    : items.filter((item) => includesWords(textOf(item), words));
}

/** What follows a label in a text, up to the end of its cell or sentence. Empty when nothing does. */
export function textAfter(text: string, label: string): string {
  const [, rest = ''] = normalize(text).split(wholeWords(label));
  return rest.replace(/^[\s:|]+/, '').split(/ [|·] |[.。](?: |$)/, 1)[0] ?? '';
}
