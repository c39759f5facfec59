import { escapeRegExp } from '../mock/words.js';

/** How a secret is written wherever a model or a record can see it. */
export const PLACEHOLDER = /\$\{([A-Za-z_]\w*)\}/g;
/** Anything shorter turns up in ordinary text. */
export const SHORTEST_SECRET = 4;
/** This many characters of a long secret in a row count as the secret, since a pane's edge can cut it. */
const RUN = 16;
const LONGEST_RUN_SEARCH = 2000;

/** A character as itself, or as an address or JSON would write it. */
function anySpelling(character: string): string {
  if (/\w/.test(character)) return character;
  const encoded = [...Buffer.from(character)]
    .map((byte) => `%(?:25)?${byte.toString(16).padStart(2, '0')}`)
    .join('');
  return /\s/.test(character) ? `(?:\\s|\\+|${encoded})` : `(?:\\\\?${escapeRegExp(character)}|${encoded})`;
}

/** Matches text whole, or cut short with an ellipsis, in any case. */
function patternFor(text: string): string {
  const characters = [...text];
  const spelt = (from: number, to?: number): string =>
    characters
      .slice(from, to)
      .map(anySpelling)
      .join('')
      .replace(/(\(\?:\\s\|[^|]+\|%\(\?:25\)\?\w\w\))+/g, '(?:\\s|\\+|%(?:25)?(?:20|0[9ad]))+');
  const cuts = characters
    .slice(SHORTEST_SECRET, RUN * 4)
    .map((_, extra) => `${spelt(0, SHORTEST_SECRET + extra)}(?=…|\\.\\.\\.)`);
  return [spelt(0), ...cuts.reverse()].join('|');
}

export interface Found {
  name: string;
  start: number;
  end: number;
}

/** Values from the environment that may reach a page, and nothing else. */
export class Secrets {
  private patterns?: [name: string, pattern: RegExp][];

  /** Only `values` can be typed. `hidden` (value → name) may hold more: what other tasks leave on a site. */
  constructor(
    readonly values: Record<string, string> = {},
    private readonly hidden = new Map<string, string>(),
  ) {
    for (const [name, value] of Object.entries(values)) hidden.set(value, name);
  }

  get any(): boolean {
    return this.hidden.size > 0;
  }

  /** Where secrets stand in a text, in order and with no overlap. */
  find(text: string): Found[] {
    this.patterns ??= [...this.hidden].flatMap(([value, name]) => {
      const base64 = Buffer.from(value).toString('base64').replace(/=+$/, '');
      const long = value.slice(0, LONGEST_RUN_SEARCH);
      const runs = Array.from({ length: long.length - RUN + 1 }, (_, at) =>
        escapeRegExp(long.slice(at, at + RUN)),
      );
      const sources = [
        `${patternFor(value)}|${escapeRegExp(base64)}=*`,
        ...(runs.length > 1 ? [runs.join('|')] : []),
      ];
      return sources.map((source): [string, RegExp] => [name, new RegExp(`(?=(${source}))`, 'gi')]);
    });
    const all = this.patterns
      .flatMap(([name, pattern]) =>
        [...text.matchAll(pattern)].map((hit) => ({
          name,
          start: hit.index,
          end: hit.index + hit[1]!.length,
        })),
      )
      .sort((a, b) => a.start - b.start || b.end - a.end);
    const joined: Found[] = [];
    for (const found of all) {
      const last = joined.at(-1);
      if (last && found.start < last.end) last.end = Math.max(last.end, found.end);
      else joined.push(found);
    }
    return joined;
  }

  /** The text with `${NAME}` in place of each secret. */
  hide(text: string): string {
    // A value such as "password" must not be found again in its own name.
    const names = [...text.matchAll(PLACEHOLDER)].filter(([, name]) =>
      [...this.hidden.values()].includes(name!),
    );
    let [hidden, from] = ['', 0];
    for (const { name, start, end } of this.find(text)) {
      if (names.some(({ index, 0: whole }) => start >= index && end <= index + whole.length)) continue;
      [hidden, from] = [`${hidden}${text.slice(from, start)}\${${name}}`, end];
    }
    return hidden + text.slice(from);
  }

  /** The same error, so that its kind still tells who is at fault, with no secret in it. */
  hideIn(thrown: unknown): Error {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    const message = this.hide(error.message);
    return message === error.message
      ? error
      : Object.assign(error, { message, stack: message, cause: undefined });
  }

  reveal(text: string, write: (value: string) => string = String): string {
    return text.replace(PLACEHOLDER, (whole, name: string) =>
      Object.hasOwn(this.values, name) ? write(this.values[name]!) : whole,
    );
  }

  revealInAddress(address: string): string {
    return this.reveal(address.replace(/\$%7B(\w+)%7D/gi, '${$1}'), encodeURIComponent);
  }
}
