import type { Point } from '../base/geometry.js';
import type { Target } from './action.js';
import { rejectArguments } from './parse/argument-list.js';
import type { TargetSyntax } from './target-syntax.js';

export type WrittenTarget = Exclude<Target, { kind: 'focus' }>;

const NUMBER = String.raw`-?\d{1,9}(?:\.\d{1,20})?`;
const ELEMENT = /^(?:(?:element|id|index|mark)[ _:]?)?#?(-?\d{1,9})(?:\.0)?$/i;
const ID = /^(?:(?:element|id) )?[#@]?((?=.*\d)[a-z][a-z\d]{1,20})$/i;
/** What a user's route may call a control: one word, with nothing that a call's syntax uses. */
export const OWN_ID = /^[\p{L}\p{N}_#@][\p{L}\p{N}_./-]{0,59}$/u;
/** The start of a control's line, copied from the observation. */
const COPIED_LINE = /^\[(\w{1,20})\] [a-z]+ "[^"]*"$/;
const INSIDE = new RegExp(String.raw` (${NUMBER}) ?%,? (${NUMBER}) ?%$`);
const POINT_OR_BOX = new RegExp(`^${NUMBER} ${NUMBER}(?: ${NUMBER} ${NUMBER})?$`);
const AXIS = new RegExp(`([xy]) ?[=:] ?(${NUMBER})`, 'gi');

/** The text of a target that is written `words="Add VAT"`. Inside a JSON string, the quotes may be left out. */
export function wordsIn(written: string): string | undefined {
  const [, quoted, bare] = /^words ?[=:] ?(?:["'“](.*)["'”]|(.*))$/is.exec(written) ?? [];
  return quoted ?? bare;
}

/** A point whose axes are named, so that it is read alike whichever comes first for the model. */
export const withAxes = (x: string, y: string): string => `x=${x} y=${y}`;

/** A point in the model's own order, or a box as its centre. */
function readPoint(text: string, { yFirst }: TargetSyntax): Point | undefined {
  const plain = text.replace(/^at |(?<=\d) ?px\b/gi, '');
  const numbers = plain.replace(AXIS, '$2');
  if (!POINT_OR_BOX.test(numbers)) return undefined;
  const [a = 0, b = 0, c = a, d = b] = numbers.split(' ').map(Number);
  const [first, second] = [(a + c) / 2, (b + d) / 2];
  const isTurned = (yFirst ? /^x/i : /^y/i).test(plain);
  return isTurned ? { x: second, y: first } : { x: first, y: second };
}

/** Splits `3 40% 60%` into the element and the place inside it. */
function splitInside(text: string): { rest: string; at?: Point } {
  const inside = INSIDE.exec(text);
  if (!inside) return { rest: text };
  const [x, y] = [Number(inside[1]) / 100, Number(inside[2]) / 100];
  if (Math.min(x, y) < 0 || Math.max(x, y) > 1)
    rejectArguments('has a percentage outside 0% to 100%, which is no place inside its element');
  return { rest: text.slice(0, inside.index), at: { x, y } };
}

/** Reads an element's name, with any place inside it; or a point, or a box as its centre. */
export function readTarget(written: string, syntax: TargetSyntax): WrittenTarget | undefined {
  const { kind } = syntax;
  const words = wordsIn(written);
  if (words !== undefined) {
    if (kind === 'point') rejectArguments('needs a point, not words');
    return words.trim() ? { kind: 'words', words } : rejectArguments('has no words to look for');
  }
  const plain =
    COPIED_LINE.exec(written)?.[1] ??
    written
      .normalize('NFKC')
      .replace(/<\/?(?:point|bbox|box)>|[\s,()[\]【】"']/g, ' ')
      .replace(/ +/g, ' ')
      .trim();
  const { rest, ...inside } = splitInside(kind === 'selector' ? written.trim() : plain);
  if (kind === 'selector') return rest === '' ? undefined : { kind: 'name', name: rest, ...inside };
  if (kind === 'own-id') return OWN_ID.test(rest) ? { kind: 'name', name: rest, ...inside } : undefined;
  const number = ELEMENT.exec(rest)?.[1];
  if (number !== undefined) return { kind: 'number', id: Number(number), ...inside };
  const id = kind === 'id' ? ID.exec(rest)?.[1] : undefined;
  if (id !== undefined) return { kind: 'name', name: id.toLowerCase(), ...inside };

  const point = readPoint(plain, syntax);
  return point && { kind: 'point', point };
}

const short = (value: number): number => Number(value.toFixed(4));

/** A target in the action language. */
export function writeTarget(target: WrittenTarget, { kind }: TargetSyntax): string {
  if (target.kind === 'words') return `words=${JSON.stringify(target.words)}`;
  if (target.kind === 'point') {
    const { point, description } = target;
    return `${short(point.x)}, ${short(point.y)}${description ? `, ${JSON.stringify(description)}` : ''}`;
  }
  const { at } = target;
  const name =
    target.kind === 'number' ? target.id : kind.endsWith('id') ? target.name : JSON.stringify(target.name);
  return at ? `${name}, ${short(at.x * 100)}%, ${short(at.y * 100)}%` : String(name);
}
