// Finds secret values in text and replaces them. Everything that leaves routebench is redacted with this.
//
// With the values { email: 'anna@example.com', name: 'Ada Lovelace' }:
//
//   "Sent to ANNA%40example.com"     "Sent to ${email}"                        whole, in any case or encoding
//   "First: Ada, last: Lovelace"     "First: ${name_1to3}, last: ${name_5to12}"  all its parts, shown apart
//   "Sent to anna@exa…"              "Sent to ${email_1to8}…"                  cut short
//   "joanna@example.com, Ada Byron"  unchanged                                 it only shares characters
//
// A part is named for the characters that it holds, so that putting values back restores the part and no more.
import { base64Patterns, characterPatterns, digitsPattern, isGroupedNumber } from './text-patterns.js';
import { escapeRegExp } from './text.js';

/** A shorter value would be found by chance in Base64, or before any ellipsis. */
export const SHORTEST_SECRET = 4;
/** A regular expression has a limited size, so a long value is matched this many characters at a time. */
const CHUNK = 400;
/** A value of more words than this is a text, and not a name or an address that a page would take apart. */
const MAX_PARTS = 16;

export interface Span {
  start: number;
  end: number;
}

export interface Match extends Span {
  name: string;
}

/** The name of some characters of a value, counted from 1. */
export const partName = (name: string, { start, end }: Span): string => `${name}_${start + 1}to${end}`;

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** The text that a name stands for, be it the name of a value or of a part. */
export function valueNamed(name: string, values: Record<string, string>): string | undefined {
  if (Object.hasOwn(values, name)) return values[name];
  const [, whole = '', first, last] = /^(\w+)_(\d+)to(\d+)$/.exec(name) ?? [];
  return Object.hasOwn(values, whole)
    ? oneLine(values[whole]!).slice(Number(first) - 1, Number(last))
    : undefined;
}

const EMAIL_ADDRESS = /^[^\s@]+@[^\s@]+\.[^\s@]+$/;
/** A password or token: eight or more characters with letters, digits and no space. */
const CODE = /^(?=.*\d)(?=.*\p{L})\S{8,}$/u;
/** The last character of an escape such as %2F or \n is no letter or digit of the text. */
const ENDS_WITH_ESCAPE = /%(?:25)?[\da-f]{2}$|\\[nrt]$|\\u[\da-f]{4}$/i;

/** Finds one value. */
class ValueFinder {
  private readonly value: string;
  private readonly characters: string[];
  private readonly forms: RegExp[][];
  /** Two cells have no space between them, where the value may have one. */
  private readonly acrossCells: RegExp[];
  private readonly base64Forms: RegExp[][];
  private cutShort?: RegExp;
  private readonly partPatterns = new Map<string, RegExp>();

  constructor(
    value: string,
    private readonly name: string,
  ) {
    this.value = oneLine(value);
    this.characters = characterPatterns(this.value);
    this.forms = [compile(this.characters, 'i')];
    if (isGroupedNumber(value)) this.forms.push(compile([digitsPattern(value)], 'i'));
    this.acrossCells = this.value.includes(' ')
      ? compile(characterPatterns(this.value, 'optional'), 'i')
      : [];
    this.base64Forms =
      value.length < SHORTEST_SECRET ? [] : base64Patterns(value).map((form) => compile(form, ''));
  }

  find(text: string, breaks: Set<number>): Match[] {
    const standsAlone = (span: Span): boolean => !isInLongerWord(text, span, this.value, breaks);
    const hasBreak = (span: Span): boolean => breaksWithin(span, breaks).length > 0;
    const spread = breaks.size > 0 ? search(this.acrossCells, text).filter(hasBreak) : [];
    const whole = [...this.forms.flatMap((form) => search(form, text)), ...spread].filter(standsAlone);
    const encoded = this.base64Forms.flatMap((form) => search(form, text));
    return [
      ...whole.map((span) => ({ ...span, name: this.name })),
      ...encoded.map((span) => ({ ...span, name: `${this.name}_base64` })),
      ...this.findCutShort(text).filter(standsAlone),
      ...this.findParts(text, breaks, whole),
    ];
  }

  /** The start of the value, before an ellipsis. */
  private findCutShort(text: string): Match[] {
    if (this.characters.length <= SHORTEST_SECRET || !/…|\.\.\./.test(text)) return [];
    this.cutShort ??= new RegExp(this.characters.slice(0, SHORTEST_SECRET).join(''), 'gi');
    return search([this.cutShort], text).flatMap(({ start, end }) => {
      // Follow the value a character at a time, for as long as the text agrees with it.
      for (let count = SHORTEST_SECRET; count < this.characters.length; count++) {
        if (text.startsWith('…', end) || text.startsWith('...', end)) {
          const { length } = [...this.value].slice(0, count).join('');
          return [{ start, end, name: partName(this.name, { start: 0, end: length }) }];
        }
        const next = new RegExp(this.characters[count]!, 'iy');
        next.lastIndex = end;
        if (!next.test(text)) break;
        end = next.lastIndex;
      }
      return [];
    });
  }

  /**
   * Where the parts of the value stand, if the text shows every one of them. A part is one or more of its words.
   * It must end a phrase: the "Ada" of "Ada Byron" is part of another name.
   */
  private findParts(text: string, breaks: Set<number>, whole: Span[]): Match[] {
    const words = wordsOf(this.value);
    if (words.length < 2 || words.length > MAX_PARTS) return [];
    const occurrences = (part: Span): Match[] => {
      const source = this.value.slice(part.start, part.end);
      if (!this.partPatterns.has(source))
        this.partPatterns.set(source, new RegExp(characterPatterns(source).join(''), 'gi'));
      return search([this.partPatterns.get(source)!], text)
        .filter((span) => !isInLongerWord(text, span, source, breaks) && endsPhrase(text, span.end, breaks))
        .filter((span) => !whole.some(({ start, end }) => span.start < end && span.end > start))
        .map((span) => ({ ...span, name: partName(this.name, part) }));
    };
    const found: Match[][] = [];
    for (let first = 0; first < words.length;) {
      // Take the longest run of words that the text has.
      let last = words.length;
      let matches: Match[] = [];
      while (matches.length === 0 && --last >= first)
        matches = occurrences({ start: words[first]!.start, end: words[last]!.end });
      if (matches.length === 0) return [];
      found.push(matches);
      first = last + 1;
    }
    return found.flat();
  }
}

/** The words of a value, or the groups of a number. A long number with no groups has them in fours, as on a card. */
function wordsOf(value: string): Span[] {
  if (EMAIL_ADDRESS.test(value)) return [];
  const word = /^\d{12,32}$/.test(value) ? /\d{1,4}/g : isGroupedNumber(value) ? /\d+/g : /[^\s,-]+/g;
  return [...value.matchAll(word)].map(({ index, 0: text }) => ({ start: index, end: index + text.length }));
}

export function breaksWithin({ start, end }: Span, breaks: Set<number>): number[] {
  return Array.from({ length: end - start - 1 }, (_, at) => start + at + 1).filter((at) => breaks.has(at));
}

function endsPhrase(text: string, end: number, breaks: Set<number>): boolean {
  return breaks.has(end) || breaks.has(end + 1) || !/^(?: \p{L}|-[\p{L}\d])/u.test(text.slice(end, end + 2));
}

/**
 * Whether a span is only a piece of a longer word, number or e-mail address, which is then something else. Scripts
 * with no upper case, such as Chinese, do not mark where words end, so there a match always counts.
 */
function isInLongerWord(text: string, { start, end }: Span, value: string, breaks: Set<number>): boolean {
  const [before, after] = [text.slice(Math.max(0, start - 6), start), text.slice(end, end + 6)];
  const isOpenBefore = !breaks.has(start) && !ENDS_WITH_ESCAPE.test(before);
  const isOpenAfter = !breaks.has(end);
  if (EMAIL_ADDRESS.test(value)) {
    // Only a country's code makes a longer domain. "orders_anna@example.com.csv" is a file named after the address.
    if (/^\.[a-z]{3}/i.test(after)) return isOpenBefore && /[a-z\d]$/i.test(before);
    return (
      (isOpenBefore && /[a-z\d][._-]?$/i.test(before) && !breaks.has(start - 1)) ||
      (isOpenAfter && /^([a-z\d]|\.[a-z]{2})/i.test(after) && !breaks.has(end + 1))
    );
  }
  // The 2 of "1.2" and the 09 of "09:00" are not the numbers 2 and 09. The 50 of "50.00" is 50.
  if (/^\d+$/.test(value) && value.length < SHORTEST_SECRET) {
    const isJoinedAfter = isOpenAfter && /^(:\d|[.,]0*[1-9])/.test(after);
    if (isJoinedAfter || (isOpenBefore && /\d[.,:]$/.test(before))) return true;
  }
  // Letters beside a password do not make it a word.
  const joined = CODE.test(value) ? /^\d\d$/ : /^(?:\d\d|\p{LC}\p{LC})$/u;
  return (
    (isOpenBefore && joined.test(before.slice(-1) + value[0]!)) ||
    (isOpenAfter && joined.test(value.at(-1)! + after.slice(0, 1)))
  );
}

/** Regular expressions that match the patterns one after another. The first searches, and the rest must follow it. */
function compile(patterns: string[], flags: string): RegExp[] {
  const chunks: RegExp[] = [];
  for (let at = 0; at < patterns.length; at += CHUNK)
    chunks.push(new RegExp(patterns.slice(at, at + CHUNK).join(''), flags + (at === 0 ? 'g' : 'y')));
  return chunks;
}

/** Every match, overlapping ones included. A whole chunk is no coincidence, so it counts even if the next differs. */
function search([first, ...rest]: RegExp[], text: string): Span[] {
  const spans: Span[] = [];
  for (let hit; first && (hit = first.exec(text));) {
    let end = first.lastIndex;
    for (const chunk of rest) {
      chunk.lastIndex = end;
      if (!chunk.test(text)) break;
      end = chunk.lastIndex;
    }
    spans.push({ start: hit.index, end });
    first.lastIndex = rest.length > 0 ? end : hit.index + 1;
  }
  return spans;
}

/** The matches in order, with those that overlap joined under the name of the first and longest. */
function joinOverlaps(matches: Match[]): Match[] {
  const joined: Match[] = [];
  for (const match of matches.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    const last = joined.at(-1);
    if (last && match.start < last.end) last.end = Math.max(last.end, match.end);
    else joined.push({ ...match });
  }
  return joined;
}

export function replaceMatches(text: string, matches: Match[], write: (name: string) => string): string {
  let [result, from] = ['', 0];
  for (const { name, start, end } of joinOverlaps(matches))
    [result, from] = [result + text.slice(from, start) + write(name), end];
  return result + text.slice(from);
}

export class Redactor {
  private readonly finders: ValueFinder[];

  constructor(values: Iterable<readonly [value: string, name: string]>) {
    this.finders = [...values]
      .filter(([value]) => value.trim())
      .map(([value, name]) => new ValueFinder(value, name));
  }

  /** Where the values stand, in order. `breaks` are places where one cell or field ends and the next begins. */
  find(text: string, breaks: Iterable<number> = []): Match[] {
    const places = new Set(breaks);
    return joinOverlaps(this.finders.flatMap((finder) => finder.find(text, places)));
  }
}

/** A shorter key is a stand-in such as `EMPTY`, and hiding it would damage replies. */
const SHORTEST_KEY = 6;
/** A key is random, so unlike other values, this many of its characters in a row can only be the key. */
const KEY_FRAGMENT = 10;

/** Makes a function that writes `[key]` for API keys, and for the pieces of them that servers quote in errors. */
export function keyRedactor(...keys: (string | undefined)[]): (text: string) => string {
  const known = keys.filter((key): key is string => key !== undefined && key.length >= SHORTEST_KEY);
  if (known.length === 0) return (text) => text;
  // Zhipu's keys are an id and a secret, joined by a dot.
  const values = known.flatMap((key) => [key, ...key.split('.').slice(1)]);
  const redactor = new Redactor(
    values.filter(({ length }) => length >= SHORTEST_KEY).map((value) => [value, 'key']),
  );
  const fragments = known.flatMap((key) =>
    Array.from({ length: key.length - KEY_FRAGMENT + 1 }, (_, at) => key.slice(at, at + KEY_FRAGMENT)),
  );
  const anyFragment = fragments.length > 0 ? [new RegExp(fragments.map(escapeRegExp).join('|'), 'g')] : [];
  return (text) => {
    const pieces = search(anyFragment, text).map((span) => ({ ...span, name: 'key' }));
    return replaceMatches(text, [...redactor.find(text), ...pieces], () => '[key]');
  };
}
