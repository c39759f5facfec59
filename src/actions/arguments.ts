import type { Target } from './action.js';
import {
  type Argument,
  ArgumentList,
  isNumber,
  rejectArguments,
  plainName,
  TEXT_KEY,
} from './parse/argument-list.js';
import { isPointing, type TargetSyntax } from './target-syntax.js';
import { type TargetPosition, takeTarget } from './target-arguments.js';
import { writeTarget } from './targets.js';

/** Commentary, and settings that cannot change what is acted on. */
const HARMLESS_KEY =
  /^(note|memory|thoughts?|thinking|reason(ing)?|explanation|description|what|where|element(info|type)?|confidence|success|(press)?enter|submit|(scroll)?amount|step|magnitude|distance|duration|seconds|time(out)?)$/;
/** Settings that only repeat the default, and empty fields. */
const AS_BY_DEFAULT = /^(button=left|clear(beforetyping)?=true|\w+=(none|null|n\/a|))$/i;

/**
 * What an action's `read` takes its arguments from, by name or by position. It also writes each one back in the action
 * language, so that `type(text='tea', element=3)` is recorded as `type(3, "tea")`.
 */
export class ArgumentReader {
  private readonly written: string[] = [];
  private readonly remaining: ArgumentList;

  constructor(
    private readonly verb: string,
    all: Argument[],
    private readonly syntax: TargetSyntax,
  ) {
    this.remaining = new ArgumentList(all);
  }

  target(position: TargetPosition = 'last'): Target {
    return this.optionalTarget(position) ?? rejectArguments('does not say which element');
  }

  /** What to type into. */
  field(): Target {
    if (!isPointing(this.syntax)) return this.target('before-text');
    const { positional, named } = this.remaining;
    const isLoneText = positional.length === 1 && named.every(({ key }) => HARMLESS_KEY.test(key));
    return (isLoneText ? undefined : this.optionalTarget('before-text')) ?? { kind: 'focus' };
  }

  optionalTarget(position: TargetPosition = 'last'): Target | undefined {
    const target = takeTarget(this.remaining, position, this.syntax);
    if (target) this.written.push(writeTarget(target, this.syntax));
    return target;
  }

  text(...keys: string[]): string {
    return this.optionalText(...keys) ?? rejectArguments('lacks its text');
  }

  optionalText(...keys: string[]): string | undefined {
    const all = this.remaining.take(TEXT_KEY, ...keys);
    const [named = all[0], other] = new Set(all.filter(Boolean));
    if (other !== undefined) rejectArguments('has more than one text');
    const text = named ?? this.positionalText();
    if (text !== undefined) this.written.push(JSON.stringify(text));
    return text;
  }

  /** A key or a chord, given whole or key by key. */
  keys(): string {
    const { remaining } = this;
    const [first, second] = remaining.positional;
    if (isNumber(first) && (first?.form !== 'quoted' || second)) rejectArguments('takes only a key');
    if (first?.form === 'loose' && first.text.includes(' ')) rejectArguments('needs its key in quotes');
    const named = remaining.take(/^(keys?|keycomb|hotkey|text|value)$/).filter(Boolean);
    const keys = (named.length > 0 ? named : remaining.shift(Infinity))
      .map((text) => (/^\[.+\]$/.test(text) ? text.replace(/[[\]"' ]/g, '').replaceAll(',', '+') : text))
      .join('+')
      .replace(/\b(ctrl|control|alt|shift|meta|cmd) (?=\w)/gi, '$1+');
    this.written.push(JSON.stringify(keys || rejectArguments('lacks its key')));
    return keys;
  }

  /** One of a few words, wherever it stands: it may also end the verb, as in `scroll_down`. */
  choice<Word extends string>(name: string, words: Word[]): Word {
    const { remaining } = this;
    const said = [...remaining.take(name), ...remaining.positional.map(({ text }) => text)].map(plainName);
    const [word, other] = words.filter((one) => said.includes(one) || plainName(this.verb).endsWith(one));
    if (word === undefined || other !== undefined) rejectArguments(`needs one ${name} (${words.join(', ')})`);
    remaining.positional = remaining.positional.filter(({ text }) => plainName(text) !== word);
    this.written.push(word);
    return word;
  }

  /** Drops the unquoted arguments that match a pattern. */
  ignore(pattern: RegExp): void {
    const { remaining } = this;
    remaining.positional = remaining.positional.filter(
      ({ text, form }) => form === 'quoted' || !pattern.test(text),
    );
  }

  /** Returns the arguments in the action language. One left over is an error, as it might have changed the meaning. */
  close(): string {
    const { positional, named } = this.remaining;
    const unused = named.filter(
      ({ key, text }) => !HARMLESS_KEY.test(key) && !AS_BY_DEFAULT.test(`${key}=${text}`),
    );
    if (positional.length + unused.length > 0) rejectArguments('has an argument that it does not take');
    return this.written.join(', ');
  }

  /** Unquoted text may hold commas only where no other argument could be meant. */
  private positionalText(): string | undefined {
    const [first, ...rest] = this.remaining.positional;
    if (first === undefined || first.form === 'quoted') return this.remaining.shift(1)[0];
    const alone = this.written.length === 0 && rest.every(({ form }) => form === 'bare');
    if ((rest.length > 0 && !alone) || (first.form === 'loose' && !/^[^ ]*[\d/][^ ]*$/.test(first.text)))
      rejectArguments('needs its text in double quotes');
    this.remaining.positional = [];
    return first.text + rest.map(({ separator = ', ', text }) => separator + text).join('');
  }
}
