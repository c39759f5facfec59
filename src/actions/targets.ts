import type { Point } from '../geometry.js';
import type { Target } from './action.js';
import type { Naming } from './naming.js';

export type Written = Exclude<Target, { kind: 'focus' }>;

const NUMBER = String.raw`-?\d{1,9}(?:\.\d{1,20})?`;
const ELEMENT = /^(?:(?:element|id|index|mark)[ _:]?)?#?(-?\d{1,9})(?:\.0)?$/i;
const ID = /^(?:(?:element|id) )?[#@]?((?=.*\d)[a-z][a-z\d]{1,20})$/i;
/** The start of a control's line, copied from the observation. */
const COPIED_LINE = /^\[(\w{1,20})\] [a-z]+ "[^"]*"$/;
const INSIDE = new RegExp(String.raw` (${NUMBER}) ?%,? (${NUMBER}) ?%$`);
const POINT_OR_BOX = new RegExp(`^${NUMBER} ${NUMBER}(?: ${NUMBER} ${NUMBER})?$`);

/** A target's text without the place inside it. Nothing, if that place is not inside. */
function splitInside(text: string): { rest: string; at?: Point } | undefined {
  const inside = INSIDE.exec(text);
  if (!inside) return { rest: text };
  const [x, y] = [Number(inside[1]) / 100, Number(inside[2]) / 100];
  if (Math.min(x, y) < 0 || Math.max(x, y) > 1) return undefined;
  return { rest: text.slice(0, inside.index), at: { x, y } };
}

/** Reads an element's name, with any place inside it; or a point, or a box as its centre. */
export function readTarget(written: string, { kind }: Naming): Written | undefined {
  const plain =
    COPIED_LINE.exec(written)?.[1] ??
    written
      .normalize('NFKC')
      .replace(/<\/?(?:point|bbox|box)>|[\s,()[\]【】"']/g, ' ')
      .replace(/ +/g, ' ')
      .trim();
  const { rest, ...inside } = splitInside(kind === 'selector' ? written.trim() : plain) ?? { rest: '' };
  if (kind === 'selector') return rest === '' ? undefined : { kind: 'name', name: rest, ...inside };
  const number = ELEMENT.exec(rest)?.[1];
  if (number !== undefined) return { kind: 'number', id: Number(number), ...inside };
  const id = kind === 'id' ? ID.exec(rest)?.[1] : undefined;
  if (id !== undefined) return { kind: 'name', name: id.toLowerCase(), ...inside };

  if (!POINT_OR_BOX.test(plain)) return undefined;
  const [left = 0, top = 0, right = left, bottom = top] = plain.split(' ').map(Number);
  return { kind: 'point', point: { x: (left + right) / 2, y: (top + bottom) / 2 } };
}

const short = (value: number): number => Number(value.toFixed(4));

/** A target in the action language. */
export function writeTarget(target: Written, { kind }: Naming): string {
  if (target.kind === 'point') {
    const { point, description } = target;
    return `${short(point.x)}, ${short(point.y)}${description ? `, ${JSON.stringify(description)}` : ''}`;
  }
  const { at } = target;
  const name =
    target.kind === 'number' ? target.id : kind === 'id' ? target.name : JSON.stringify(target.name);
  return at ? `${name}, ${short(at.x * 100)}%, ${short(at.y * 100)}%` : String(name);
}
