// The values that a page may be given and a model must not see. The model types `${PASSWORD}`, `reveal` turns that
// into the value on its way to the page, and `hide` turns the value back into `${PASSWORD}` on its way out.
import { type Match, Redactor, replaceMatches, valueNamed } from '../../base/redaction.js';
import { variantsOf } from './secret-variants.js';

/** How a secret is written wherever a model or a record can see it. */
export const SECRET_PLACEHOLDER = /\$\{([A-Za-z_]\w*)\}/g;

export class Secrets {
  private compiled?: { count: number; redactor: Redactor };

  /**
   * Only `values` can be typed. `hidden` maps each value to its name, and may hold more: the tasks of a suite share
   * one such map, since each may leave its secrets on the site.
   */
  constructor(
    readonly values: Record<string, string> = {},
    private readonly hidden = new Map<string, string>(),
  ) {
    for (const [name, value] of Object.entries(values)) if (value.trim()) hidden.set(value, name);
  }

  get any(): boolean {
    return this.hidden.size > 0;
  }

  /** The secrets of an agent's next call: only `values` can be typed, and all earlier ones stay hidden. */
  followedBy(values: Record<string, string>): Secrets {
    const variants = Object.entries(values).flatMap(([name, value]) => variantsOf(name, value));
    const namesInUse = new Set([...Object.keys(values), ...variants.map(([name]) => name)]);
    const hidden = new Map(
      // Under its old name, an earlier value would be taken for the new one.
      [...this.hidden].map(([value, name], at) => [
        value,
        namesInUse.has(name) ? `earlier_${name}_${at + 1}` : name,
      ]),
    );
    for (const [name, text] of variants) hidden.set(text, name);
    return new Secrets(values, hidden);
  }

  /** Where secrets stand in a text, in order. `breaks` are places where one cell or field ends and the next begins. */
  find(text: string, breaks: number[] = []): Match[] {
    if (this.compiled?.count !== this.hidden.size)
      this.compiled = { count: this.hidden.size, redactor: new Redactor(this.hidden) };
    return (
      this.compiled.redactor
        .find(text, breaks)
        // The same user name at another domain is somebody else's address.
        .filter(({ name, end }) => !(name.endsWith('_user') && text[end] === '@' && !(name in this.values)))
    );
  }

  /** The text with `${NAME}` in place of each secret, or of each of `matches`. */
  hide(text: string, matches = this.find(text)): string {
    if (matches.length === 0) return text;
    // A value such as "password" must not be found again in its own placeholder.
    const placeholders = [...text.matchAll(SECRET_PLACEHOLDER)].filter(
      ([, name]) => this.hiddenText(name!.replace(/_base64$/, '')) !== undefined,
    );
    const isInPlaceholder = ({ start, end }: Match): boolean =>
      placeholders.some(({ index, 0: whole }) => start >= index && end <= index + whole.length);
    return replaceMatches(
      text,
      matches.filter((match) => !isInPlaceholder(match)),
      (name) => `\${${name}}`,
    );
  }

  /** The same error, so that its class still tells who is at fault, with no secret in it. */
  hideIn(thrown: unknown, redact = (text: string): string => this.hide(text)): Error {
    const error = thrown instanceof Error ? thrown : new Error(String(thrown));
    const message = redact(error.message);
    return message === error.message
      ? error
      : Object.assign(error, { message, stack: message, cause: undefined });
  }

  /** Puts in the values that may be typed. */
  reveal(text: string, encode: (value: string) => string = String): string {
    return text.replace(SECRET_PLACEHOLDER, (placeholder, name: string) =>
      Object.hasOwn(this.values, name) ? encode(this.values[name]!) : placeholder,
    );
  }

  revealInAddress(address: string): string {
    return this.reveal(address.replace(/\$%7B(\w+)%7D/gi, '${$1}'), encodeURIComponent);
  }

  /** Undoes `hide`, for the owner of the values. Unlike `reveal`, it also puts back earlier values and parts. */
  restore(text: string): string {
    return text.replace(
      SECRET_PLACEHOLDER,
      (placeholder, name: string) => this.hiddenText(name) ?? placeholder,
    );
  }

  /** The text that `hide` replaces with this name. */
  hiddenText(name: string): string | undefined {
    const byName = Object.fromEntries([...this.hidden].map(([value, each]) => [each, value]));
    return valueNamed(name, { ...byName, ...this.values });
  }
}
