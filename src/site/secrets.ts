import { escapeRegExp } from '../mock/words.js';

/** How a secret is written wherever a model or a record can see it. */
export const PLACEHOLDER = /\$\{([A-Za-z_]\w*)\}/g;
/** Anything shorter turns up in ordinary text, so it counts only where it stands as a word or number of its own. */
export const SHORTEST_SECRET = 4;
/** This many characters of a long secret in a row count as the secret, since a pane's edge can cut it. */
const RUN = 16;
const LONGEST_RUN_SEARCH = 2000;
const SPACE = String.raw`(?:\s|\+|\\[nrt]|%(?:25)?(?:20|0[9ad]|c2%(?:25)?a0))+`;
/** A card or telephone number, which a page may group in its own way. */
const GROUPED = /^(?:[\s()+./-]*\d){7,}$/;

/** A character as itself, or as an address or JSON would write it. */
function anySpelling(character: string): string {
  if (/\w/.test(character)) return character;
  const encoded = [...Buffer.from(character)]
    .map((byte) => `%(?:25)?${byte.toString(16).padStart(2, '0')}`)
    .join('');
  return /\s/.test(character) ? SPACE : `(?:\\\\?${escapeRegExp(character)}|${encoded})`;
}

/** Matches text whole, or cut short with an ellipsis, in any case. */
function patternFor(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ')];
  const spelt = (from: number, to?: number): string => characters.slice(from, to).map(anySpelling).join('');
  const cuts = characters
    .slice(SHORTEST_SECRET, RUN * 4)
    .map((_, extra) => `${spelt(0, SHORTEST_SECRET + extra)}(?=…|\\.\\.\\.)`);
  return [spelt(0), ...cuts.reverse()].join('|');
}

function patternsFor(value: string): RegExp[] {
  const base64 = Buffer.from(value).toString('base64').replace(/=+$/, '');
  const long = value.slice(0, LONGEST_RUN_SEARCH);
  const runs = Array.from({ length: long.length - RUN + 1 }, (_, at) =>
    escapeRegExp(long.slice(at, at + RUN)),
  );
  return [
    patternFor(value.trim()) + (value.length < SHORTEST_SECRET ? '' : `|${escapeRegExp(base64)}=*`),
    ...(GROUPED.test(value) ? [value.match(/\d/g)!.join(String.raw`(?:[\s()+./-]|%20){0,3}`)] : []),
    ...(runs.length > 1 ? [runs.join('|')] : []),
  ].map((source) => new RegExp(source, 'gi'));
}

/** Whether a word or a number goes on across a place in a text. An escape such as %20 is neither. */
const runsOn = (text: string, at: number): boolean =>
  at > 0 &&
  /^(\d\d|[a-z][a-z])$/i.test(text.slice(at - 1, at + 1)) &&
  !/%[\da-f]{2}$|\\[nrt]$/i.test(text.slice(Math.max(0, at - 3), at));

export interface Found {
  name: string;
  start: number;
  end: number;
}

/** Values that may reach a page, and nothing else. */
export class Secrets {
  private patterns = new Map<string, RegExp[]>();

  /** Only `values` can be typed. `hidden` (value → name) may hold more: what other tasks leave on a site. */
  constructor(
    readonly values: Record<string, string> = {},
    private readonly hidden = new Map<string, string>(),
  ) {
    for (const [name, value] of Object.entries(values)) if (value.trim()) hidden.set(value, name);
  }

  get any(): boolean {
    return this.hidden.size > 0;
  }

  /** The secrets of the next call: only `values` can be typed, and all earlier ones stay hidden. */
  followedBy(values: Record<string, string>): Secrets {
    const hidden = new Map(
      // Under its old name, an earlier value would be taken for the new one.
      [...this.hidden].map(([value, name], at) => [
        value,
        Object.hasOwn(values, name) ? `earlier_${name}_${at + 1}` : name,
      ]),
    );
    return Object.assign(new Secrets(values, hidden), { patterns: this.patterns });
  }

  /** The same, but `reveal` gives back every hidden value. */
  get recalled(): Secrets {
    return new Secrets({
      ...Object.fromEntries([...this.hidden].map(([value, name]) => [name, value])),
      ...this.values,
    });
  }

  /** Where secrets stand in a text, in order and with no overlap. `breaks` are places that part words unseen. */
  find(text: string, breaks: number[] = []): Found[] {
    const all: Found[] = [];
    let parted: Set<number> | undefined;
    const isInWord = (at: number): boolean => runsOn(text, at) && !(parted ??= new Set(breaks)).has(at);
    for (const [value, name] of this.hidden) {
      if (!this.patterns.has(value)) this.patterns.set(value, patternsFor(value));
      for (const pattern of this.patterns.get(value)!)
        for (let hit; (hit = pattern.exec(text)); pattern.lastIndex = hit.index + 1) {
          const [start, end] = [hit.index, hit.index + hit[0].length];
          if (value.length >= SHORTEST_SECRET || !(isInWord(start) || isInWord(end)))
            all.push({ name, start, end });
        }
    }
    all.sort((a, b) => a.start - b.start || b.end - a.end);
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
    const found = this.find(text);
    if (found.length === 0) return text;
    // A value such as "password" must not be found again in its own name.
    const names = [...text.matchAll(PLACEHOLDER)].filter(([, name]) =>
      [...this.hidden.values()].includes(name!),
    );
    let [hidden, from] = ['', 0];
    for (const { name, start, end } of found) {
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
