// Calls with no parentheses, as models trained on other agents' prompts write them.
import type { Argument } from './argument-list.js';
import { matchAt, type Parsed, readString } from './call.js';

const TARGET =
  /(?:\[\d+\] [a-z]+ "[^"]*"$|[[【][^[\]【】]*[\]】]|(?:on )?((?:element )?[#e]?\d+|up|down|left|right)(?=$|[\s;；,，]))/iy;

/**
 * Arguments without parentheses, as in `Click [9]`, `Type [3]; tea`, `ANSWER; 42` or `scroll down`.
 * `rest` is the line after the verb.
 */
export function readBareArguments(rest: string): Argument[] {
  const args: Argument[] = [];
  for (let at = 0; ;) {
    const separator = matchAt(/[\s;；:：,，]*/y, rest, at)?.[0] ?? '';
    at += separator.length;
    const left = rest.slice(at);
    if (left === '' || left === '.' || left === '。') return args;

    // After a semicolon or colon the line is one value, whatever it holds.
    const setOff = /[;；:：]/.test(separator);
    const quoted = readString(rest, at, /$/y)?.value ?? /^<content>(.*)<\/content>[.。]?$/.exec(left)?.[1];
    if (quoted !== undefined) return [...args, { text: quoted, form: 'quoted' }];
    if (setOff) return [...args, { text: /^\[([^[\]]*)\]$/.exec(left)?.[1] ?? left, form: 'bare' }];

    const part = args.length < 4 ? matchAt(TARGET, rest, at) : null;
    if (!part) return [...args, { text: left, form: 'loose' }];
    const [whole, word] = part;
    const text = word ?? (whole.endsWith('"') ? whole : whole.slice(1, -1));
    // A third bracket of 0 or 1 says whether to press Enter after typing.
    const key = args.length === 2 && /^\[[01]\]$/.test(whole) ? 'enter' : undefined;
    // Two bracketed numbers are two things, never a point.
    const form = word !== undefined ? 'loose' : args.length > 0 && /^\d+$/.test(text) ? 'quoted' : 'bare';
    args.push({ key, text, form });
    at += whole.length;
  }
}

const NAMES =
  'target|description|coord(?:inate)?s?|point|to|end|text|value|input|content|option|label|key|direction|url|answer|reason|thought';
const OPENING = String.raw`[ \t]{0,8}[|｜\n][ \t]{0,8}\*{0,2}(${NAMES})\*{0,2} ?[:：]\*{0,2}`;
const FIELD = new RegExp(String.raw`${OPENING}((?:(?!${OPENING}).){0,10000})`, 'iy');
/** Scrolling and finishing have no point, and models fill the field all the same. */
const NOTHING = /^(none|null|page|window|n\/a|-?|\(?0, ?0\)?)$/i;
const MAX_FIELDS = 10;

/** The arguments in `ACTION: type | TARGET: Search | COORD: 640,80 | TEXT: tea`, from just after the verb. */
export function readFields(verb: string, text: string, start: number): Parsed<Argument[]> | undefined {
  const word = matchAt(/ (up|down|left|right)\b/iy, text, start);
  const fields: [string, string][] = [];
  let end = start + (word?.[0].length ?? 0);
  for (let field; fields.length < MAX_FIELDS && (field = matchAt(FIELD, text, end));) {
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
