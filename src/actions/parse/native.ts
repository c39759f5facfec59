import type { Argument } from './argument-list.js';
import { matchAt, readString } from './call.js';

const TARGET =
  /(?:\[\d+\] [a-z]+ "[^"]*"$|[[【][^[\]【】]*[\]】]|(?:on )?((?:element )?[#e]?\d+|up|down|left|right)(?=$|[\s;；,，]))/iy;

/**
 * Arguments without parentheses, as in `Click [9]`, `Type [3]; tea`, `ANSWER; 42` or `scroll down`.
 * `rest` is the line after the verb.
 */
export function readNativeArguments(rest: string): Argument[] {
  const args: Argument[] = [];
  for (let at = 0; ;) {
    const separator = matchAt(/[\s;；:：,，]*/y, rest, at)?.[0] ?? '';
    at += separator.length;
    const left = rest.slice(at);
    if (left === '' || left === '.' || left === '。') return args;

    // After a semicolon or colon the line is one value, whatever it holds.
    const setOff = /[;；:：]/.test(separator);
    const quoted = readString(rest, at, /$/y)?.value ?? /^<content>(.*)<\/content>$/.exec(left)?.[1];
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
