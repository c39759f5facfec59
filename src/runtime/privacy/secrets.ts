import { rewritingsOf } from './secret-variants.js';
import { SHORTEST_SECRET, Spellings } from './secret-encodings.js';

export { SHORTEST_SECRET };

/** How a secret is written wherever a model or a record can see it. */
export const PLACEHOLDER = /\$\{([A-Za-z_]\w*)\}/g;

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
  private spellings = new Map<string, Spellings>();
  /** What pages make of values. Like a short value, each counts only as a word or number of its own. */
  private parts = new Set<string>();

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
    const rewritings = Object.entries(values).flatMap(([name, value]) => rewritingsOf(name, value));
    const taken = new Set([...Object.keys(values), ...rewritings.map(([name]) => name)]);
    const hidden = new Map(
      // Under its old name, an earlier value would be taken for the new one.
      [...this.hidden].map(([value, name], at) => [
        value,
        taken.has(name) ? `earlier_${name}_${at + 1}` : name,
      ]),
    );
    const parts = new Set([
      ...this.parts,
      ...rewritings.map(([, text]) => text).filter((text) => !hidden.has(text)),
    ]);
    for (const [name, text] of rewritings) hidden.set(text, name);
    for (const value of Object.values(values)) parts.delete(value);
    return Object.assign(new Secrets(values, hidden), { spellings: this.spellings, parts });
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
      if (!this.spellings.has(value)) this.spellings.set(value, new Spellings(value));
      for (const [start, end] of this.spellings.get(value)!.in(text))
        if (
          (value.length >= SHORTEST_SECRET && !this.parts.has(value)) ||
          !(isInWord(start) || isInWord(end))
        )
          all.push({ name, start, end });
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
