import type { Target } from './action.js';

const NUMBER = String.raw`-?\d{1,9}(?:\.\d{1,20})?`;
const ELEMENT = /^(?:(?:element|id|index|mark)[ _:]?)?#?(-?\d{1,9})(?:\.0)?$/i;
/** The start of a control's line, copied from the observation. */
const COPIED_LINE = /^\[(\d{1,9})\] [a-z]+ "[^"]*"$/;
const INSIDE = new RegExp(String.raw`^(\d{1,9}) (${NUMBER}) ?% (${NUMBER}) ?%$`);
const POINT_OR_BOX = new RegExp(`^${NUMBER} ${NUMBER}(?: ${NUMBER} ${NUMBER})?$`);

/** Reads an element's number, a place inside an element, a point, or a box (as its centre). */
export function readTarget(written: string): Target | undefined {
  const copied = COPIED_LINE.exec(written)?.[1];
  const plain = written
    .normalize('NFKC')
    .replace(/<\/?(?:point|bbox|box)>|[\s,()[\]【】"']/g, ' ')
    .replace(/ +/g, ' ')
    .trim();
  const id = copied ?? ELEMENT.exec(plain)?.[1];
  if (id !== undefined) return { kind: 'number', id: Number(id) };

  const inside = INSIDE.exec(plain)?.slice(1).map(Number);
  if (inside) {
    const [id = 0, x = 0, y = 0] = inside;
    if (Math.min(x, y) < 0 || Math.max(x, y) > 100) return undefined;
    return { kind: 'number', id, at: { x: x / 100, y: y / 100 } };
  }

  if (!POINT_OR_BOX.test(plain)) return undefined;
  const [left = 0, top = 0, right = left, bottom = top] = plain.split(' ').map(Number);
  return { kind: 'point', point: { x: (left + right) / 2, y: (top + bottom) / 2 } };
}

const short = (value: number): number => Number(value.toFixed(4));

/** A target in the action language. */
export function writeTarget(target: Target): string {
  if (target.kind === 'point') return `${short(target.point.x)}, ${short(target.point.y)}`;
  const { id, at } = target;
  return at ? `${id}, ${short(at.x * 100)}%, ${short(at.y * 100)}%` : String(id);
}
