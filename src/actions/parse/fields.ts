import type { Argument } from './argument-list.js';
import { matchAt, type Read } from './call.js';

const NAMES =
  'target|description|coord(?:inate)?s?|point|to|end|text|value|input|content|option|label|key|direction|url|answer|reason|thought';
const OPENING = String.raw`[ \t]{0,8}[|｜\n][ \t]{0,8}\*{0,2}(${NAMES})\*{0,2} ?[:：]\*{0,2}`;
const FIELD = new RegExp(String.raw`${OPENING}((?:(?!${OPENING}).){0,10000})`, 'iy');
/** Scrolling and finishing have no point, and models fill the field all the same. */
const NOTHING = /^(none|null|page|window|n\/a|-?|\(?0, ?0\)?)$/i;
const MOST_FIELDS = 10;

/** The arguments in `ACTION: type | TARGET: Search | COORD: 640,80 | TEXT: tea`, from just after the verb. */
export function readFields(verb: string, text: string, start: number): Read<Argument[]> | undefined {
  const word = matchAt(/ (up|down|left|right)\b/iy, text, start);
  const fields: [string, string][] = [];
  let end = start + (word?.[0].length ?? 0);
  for (let field; fields.length < MOST_FIELDS && (field = matchAt(FIELD, text, end));) {
    const key = field[1]!.toLowerCase().replace(/^coord.*/, 'point');
    const value = field[2]!.trim();
    end += field[0].length;
    if (!(/^(point|target)$/.test(key) && NOTHING.test(value)))
      fields.push([key, value.replace(/^["“]([^"”]*)["”]$/, '$1')]);
  }
  if (end === start + (word?.[0].length ?? 0)) return undefined;

  const has = (pattern: RegExp): boolean => fields.some(([key]) => pattern.test(key));
  const args = fields.map(([key, text]): Argument => {
    if (key === 'target' && /^scroll$/i.test(verb) && /^(up|down|left|right)$/i.test(text))
      return { key: 'direction', text, form: 'bare' };
    // With no point, the target is whatever the action takes first: a key, an address, an answer.
    if (key === 'target') return { key: has(/^point$/) ? 'description' : undefined, text, form: 'quoted' };
    return { key: key === 'point' && has(/^(to|end)$/) ? 'from' : key, text, form: 'quoted' };
  });
  return { value: word ? [{ key: 'direction', text: word[1]!, form: 'bare' }, ...args] : args, end };
}
