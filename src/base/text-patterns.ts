// Regular expressions that find a value however a page, an address or a log has encoded it. For example, the
// pattern for `a&b c` also matches `A%26B+C`, `a&amp;b c` and `a\u0026b\nc`.
import { escapeRegExp } from './text.js';

const SPACE = String.raw`(?:[\s+_-]|&nbsp;|\\[nrt]|\\u00(?:0[9ad]|a0)|%(?:25)?(?:20|0[9ad]|c2%(?:25)?a0))`;
/** What may stand between the digits of a card or telephone number. */
const DIGIT_SEPARATOR = String.raw`(?:[\s()+./|-]|%20){0,3}`;
const ENTITIES: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };

/** Whether a value is a number that pages group as they like, such as a card's. An amount with decimals is not. */
export function isGroupedNumber(value: string): boolean {
  return /^(?:[\s()+./-]*\d){7,32}$/.test(value) && !/^\d+\.\d+$/.test(value);
}

/** One character as itself, URL-encoded once or twice, or escaped for JSON or HTML. */
function characterPattern(character: string): string {
  if (/\w/.test(character)) return character;
  const hex = (code: number, digits: number): string => code.toString(16).padStart(digits, '0');
  const codePoint = character.codePointAt(0)!;
  const forms = [
    [...Buffer.from(character)].map((byte) => `%(?:25)?${hex(byte, 2)}`).join(''),
    character.replace(/[^]/g, (unit) => `\\\\u${hex(unit.charCodeAt(0), 4)}`),
    `&(?:#0*${codePoint}|#x0*${hex(codePoint, 1)}${character in ENTITIES ? `|${ENTITIES[character]}` : ''});`,
    `\\\\?${escapeRegExp(character)}`,
    ...(character.normalize('NFD') === character ? [] : [escapeRegExp(character.normalize('NFD'))]),
  ];
  return `(?:${forms.join('|')})`;
}

/** A pattern for each character of a value. A space matches any white space, or the hyphen of a slug. */
export function characterPatterns(value: string, spaces: 'required' | 'optional' = 'required'): string[] {
  const space = SPACE + (spaces === 'required' ? '+' : '*');
  return [...value].map((character) => (character === ' ' ? space : characterPattern(character)));
}

/** The digits of a number, grouped in any way. */
export function digitsPattern(value: string): string {
  return value.match(/\d/g)!.join(DIGIT_SEPARATOR);
}

/**
 * What a value becomes in Base64, as patterns for each character. Base64 encodes three bytes at a time, so inside a
 * longer string a value has three forms, one for each count of bytes before it. A character that also holds bits of
 * a neighbouring byte can be anything.
 */
export function base64Patterns(value: string): string[][] {
  const bytes = Buffer.from(value);
  const anyCharacter = String.raw`(?:[\w+/-]|%2[bfBF])?`;
  const special: Record<string, string> = { '+': '(?:[+-]|%2[bB])', '/': '(?:[/_]|%2[fF])' };
  return [0, 1, 2].map((before) => {
    const encoded = Buffer.concat([Buffer.alloc(before), bytes]).toString('base64');
    const [from, to] = [(before * 4) / 3, ((before + bytes.length) * 4) / 3];
    return [
      Number.isInteger(from) ? '' : anyCharacter,
      ...[...encoded.slice(Math.ceil(from), Math.floor(to))].map((each) => special[each] ?? each),
      Number.isInteger(to) ? '' : `${anyCharacter}(?:=|%3[dD]){0,2}`,
    ];
  });
}
