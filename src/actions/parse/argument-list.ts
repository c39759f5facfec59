/** One argument as a model wrote it, in any syntax. */
export interface Argument {
  key?: string;
  text: string;
  /** `bare` is unquoted. `loose` is not even in brackets, so it may be prose, as in "finish the task". */
  form: 'quoted' | 'bare' | 'loose';
  /** What stood between it and the argument before. */
  separator?: string;
}

/** Arguments that do not fit their action. The message continues a sentence such as "Your click …". */
export class ArgumentError extends Error {}

export function rejectArguments(why: string): never {
  throw new ArgumentError(why);
}

/** The comparable form of a verb or keyword. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[_\- ]/g, '');

export const isNumber = (arg?: Argument): boolean =>
  /^-?[\d.]+(px)?$/.test(arg?.text.normalize('NFKC') ?? '');

export const TEXT_KEY = /^(text|content|value)$/;

/** The arguments of a call that have not been taken yet. */
export class ArgumentList {
  positional: Argument[];
  named: Required<Pick<Argument, 'key' | 'text'>>[];

  constructor(all: Argument[]) {
    this.positional = all.filter(({ key }) => key === undefined);
    this.named = all.flatMap(({ key, text }) => (key === undefined ? [] : { key: plainName(key), text }));
  }

  has(key: RegExp): boolean {
    return this.named.some((each) => key.test(each.key));
  }

  /** Takes the named arguments whose keys match a pattern or are one of some words. */
  take(...keys: (RegExp | string)[]): string[] {
    const isWanted = ({ key }: { key: string }): boolean =>
      keys.some((wanted) => (typeof wanted === 'string' ? wanted === key : wanted.test(key)));
    const taken = this.named.filter(isWanted);
    this.named = this.named.filter((each) => !isWanted(each));
    return taken.map(({ text }) => text);
  }

  shift(count: number): string[] {
    return this.positional.splice(0, count).map(({ text }) => text);
  }
}
