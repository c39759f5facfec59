// The ways in which a page, an address or a dialog may write a value that it was given.
import { escapeRegExp } from '../../base/text.js';

/** Anything shorter turns up in ordinary text, so it counts only where it stands as a word or number of its own. */
export const SHORTEST_SECRET = 4;
/** This many characters of a long secret in a row count as the secret, since a pane's edge can cut it. */
const RUN = 16;
/** Past this a regular expression grows too large, and runs alone find the rest. */
const LONGEST_PATTERN = 1000;
const SPACE = String.raw`(?:\s|\+|\\[nrt]|%(?:25)?(?:20|0[9ad]|c2%(?:25)?a0))+`;
/** A card or telephone number, which a page may group in its own way. */
const GROUPED = /^(?:[\s()+./-]*\d){7,32}$/;

export type Span = [start: number, end: number];

/** A character as itself, or as an address or JSON would write it. */
function anySpelling(character: string): string {
  if (/\w/.test(character)) return character;
  const encoded = [...Buffer.from(character)]
    .map((byte) => `%(?:25)?${byte.toString(16).padStart(2, '0')}`)
    .join('');
  return /\s/.test(character) ? SPACE : `(?:\\\\?${escapeRegExp(character)}|${encoded})`;
}

const spelt = (text: string): string[] =>
  [...text.trim().replace(/\s+/g, ' ')].slice(0, LONGEST_PATTERN).map(anySpelling);
/** Of the same length as the text, so that places in it still hold. */
const lower = (text: string): string => text.replaceAll('İ', 'i').toLowerCase();

function spansOf(pattern: RegExp, text: string, spans: Span[]): void {
  for (let hit; (hit = pattern.exec(text)); pattern.lastIndex = hit.index + 1)
    spans.push([hit.index, hit.index + hit[0].length]);
}

export class Spellings {
  private readonly whole: RegExp;
  /** Its start, before an ellipsis. Slow to make, and seldom needed. */
  private cut?: RegExp;
  private readonly runs = new Set<string>();

  constructor(private readonly value: string) {
    const base64 = Buffer.from(value).toString('base64').replace(/=+$/, '').slice(0, LONGEST_PATTERN);
    const lines = value
      .split('\n')
      .filter((line) => line.trim().length >= SHORTEST_SECRET && line.length <= RUN && line !== value);
    const sources = [
      ...[value, ...lines.slice(0, LONGEST_PATTERN)].map((text) => spelt(text).join('')),
      ...(value.length < SHORTEST_SECRET ? [] : [`${escapeRegExp(base64)}=*`]),
      ...(GROUPED.test(value) ? [value.match(/\d/g)!.join(String.raw`(?:[\s()+./-]|%20){0,3}`)] : []),
    ];
    this.whole = new RegExp(sources.join('|'), 'gi');
    for (const form of value.length > RUN ? [lower(value), lower(value).replace(/\s+/g, ' ')] : [])
      for (let at = 0; at + RUN <= form.length; at++) this.runs.add(form.slice(at, at + RUN));
  }

  /** Where the value stands in a text, in any case. Spans may overlap. */
  in(text: string): Span[] {
    const spans: Span[] = [];
    spansOf(this.whole, text, spans);
    if (this.value.length > SHORTEST_SECRET && /…|\.\.\./.test(text))
      spansOf((this.cut ??= this.cutPattern()), text, spans);
    if (this.runs.size === 0 || text.length < RUN) return spans;
    const lowered = lower(text);
    for (let at = 0; at + RUN <= text.length; at++)
      if (this.runs.has(lowered.slice(at, at + RUN))) spans.push([at, at + RUN]);
    return spans;
  }

  private cutPattern(): RegExp {
    const characters = spelt(this.value).slice(0, RUN * 4);
    const rest = characters
      .slice(SHORTEST_SECRET)
      .reduceRight((tail, character) => `(?:${character}${tail})?`, '');
    return new RegExp(String.raw`${characters.slice(0, SHORTEST_SECRET).join('')}${rest}(?=…|\.\.\.)`, 'gi');
  }
}
