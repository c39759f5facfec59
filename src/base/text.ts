// Finds words in text as a reader would: whatever their case, typography and spacing, but never
// as a part of a longer word or number.
//
//   mentions('Welcome to ANN’S CAFE', "Ann's Cafe")   // true
//   mentions('Total: $1,299', 'Total: $1')            // false
//   mentions('11件商品', '1件商品')                    // false

export function escapeRegExp(text: string): string {
  return text.replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
}

/** At most `length` characters of a text, with an ellipsis if it had more. */
export function truncate(text: string, length: number): string {
  const characters = [...text];
  return characters.length > length ? `${characters.slice(0, length).join('')}…` : text;
}

/** Unicode encodes each script's digits as a run from 0 to 9, so a digit's value is its place in the run. */
function asciiDigit(digit: string): string {
  const codePoint = digit.codePointAt(0)!;
  let place = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(codePoint - place - 1))) place++;
  return String(place % 10);
}

/** A superscript or fraction beside a digit. NFKC would turn 10² into 102. */
const RAISED_FIGURES = /((?<=\p{Nd})[\p{No}⁺⁻]+|\p{No}(?=\p{Nd}))/u;

/** The text in lower case, with plain quotes, hyphens and digits, and no invisible characters. Line breaks stay. */
export function normalizeText(text: string): string {
  return text
    .replace(/[‘’‚‛ʼ´′]/g, "'")
    .replace(/[“”„‟«»″]/g, '"')
    .split(RAISED_FIGURES)
    .map((part, index) => (index % 2 === 0 ? part.normalize('NFKC') : part))
    .join('')
    .replace(/\p{Cf}/gu, '')
    .replace(/[‐‒–−]/g, '-')
    .replace(/[—―]/g, ' - ')
    .replace(/(?![0-9])\p{Nd}/gu, asciiDigit)
    .replaceAll('٫', '.')
    .replaceAll('٬', ',')
    .toUpperCase() // So that ß equals SS.
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replaceAll('i\u0307', 'i')
    .trim();
}

/** A letter of a script that puts spaces between its words. */
export const SPACED_LETTER = String.raw`(?![\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}])[\p{L}\p{M}]`;
const PHRASE = new RegExp(
  String.raw`(?:${SPACED_LETTER})+(?:\s+(?:${SPACED_LETTER})+)*|\d+(?:(?:[.,:/-]\s*|\s+)\d+)*|\S`,
  'gu',
);

/**
 * Splits normalized text wherever a space makes no difference, so `5 kg` and `5kg` give the same pieces.
 * A space between two words or two numbers stays, so `now here` and `nowhere` do not.
 */
export function splitAtOptionalSpaces(text: string): string[] {
  return text.replace(/\s+/g, ' ').match(PHRASE) ?? [];
}

/** Places, marked by \0, where Unicode sees a word boundary but a reader sees one code or number. */
const INSIDE_A_VALUE = [
  new RegExp(String.raw`(${SPACED_LETTER}|\d)(-\0|\0-)(${SPACED_LETTER}|\d)`, 'u'), // A-17, non-active
  /\d(:\0|\0:|\/\0)\d|\d\0\p{No}/u, // 12:30, 1/2, 10²
  /(?<![\d.,])\d{1,3}( \0|\0 )\d{3}(?!\d)/, // 1 299
  /-\0\p{Sc}?\d|-\p{Sc}\0\d|(?<![\p{L}\d.])\.\0\d/u, // -5, -$5, .5
];
/** Characters on each side that decide a boundary. Segmenting a whole page for each match would be slow. */
const CONTEXT = 40;
let segmenter: Intl.Segmenter | undefined;

function isBoundary(text: string, index: number): boolean {
  const [before, after] = [
    text.slice(Math.max(0, index - CONTEXT), index),
    text.slice(index, index + CONTEXT),
  ];
  if (!before || !after) return true;
  if (INSIDE_A_VALUE.some((pattern) => pattern.test(`${before}\0${after}`))) return false;
  segmenter ??= new Intl.Segmenter('en', { granularity: 'word' });
  // Some versions of Unicode join words at a colon, as in "Status:Active", and all keep "Ann's" whole.
  const segments = segmenter.segment((before + after).replace(/:|'(?=s\b)/g, ';'));
  return segments.containing(before.length)?.index === before.length;
}

/** Whether `text` holds `words` whole, in any script. */
export function mentions(text: string, words: string): boolean {
  const normalized = normalizeText(text);
  const source = splitAtOptionalSpaces(normalizeText(words))
    .map(escapeRegExp)
    .join('\\s*')
    .replaceAll(' ', '\\s+');
  if (!source) return false;
  // A lookahead also finds matches that overlap.
  for (const { index, 1: found = '' } of normalized.matchAll(new RegExp(`(?=(${source}))`, 'gu')))
    if (isBoundary(normalized, index) && isBoundary(normalized, index + found.length)) return true;
  return false;
}
