import type { Target } from './action.js';
import { type Argument, Given, isNumber, misfit, plainName, TEXT_KEY } from './parse/argument-list.js';
import { isPointing, type TargetSyntax } from './target-syntax.js';
import { type Place, takeTarget } from './target-arguments.js';
import { writeTarget } from './targets.js';

/** Commentary, and settings that cannot change what is acted on. */
const HARMLESS_KEY =
  /^(note|memory|thoughts?|thinking|reason(ing)?|explanation|description|what|where|element(info|type)?|confidence|success|(press)?enter|submit|(scroll)?amount|step|magnitude|distance|duration|seconds|time(out)?)$/;
/** Settings that are as they would be if left out, and fields that were filled in with nothing. */
const AS_BY_DEFAULT = /^(button=left|clear(beforetyping)?=true|\w+=(none|null|n\/a|))$/i;

/** Hands a call's arguments to its action, and keeps each as the action language writes it. */
export class ArgumentReader {
  private readonly written: string[] = [];
  private readonly given: Given;

  constructor(
    private readonly verb: string,
    all: Argument[],
    private readonly naming: TargetSyntax,
  ) {
    this.given = new Given(all);
  }

  target(place: Place = 'last'): Target {
    return this.optionalTarget(place) ?? misfit('does not say which element');
  }

  /** What to type into. */
  field(): Target {
    if (!isPointing(this.naming)) return this.target('before-text');
    const { positional, named } = this.given;
    const isLoneText = positional.length === 1 && named.every(({ key }) => HARMLESS_KEY.test(key));
    return (isLoneText ? undefined : this.optionalTarget('before-text')) ?? { kind: 'focus' };
  }

  optionalTarget(place: Place = 'last'): Target | undefined {
    const target = takeTarget(this.given, place, this.naming);
    if (target) this.written.push(writeTarget(target, this.naming));
    return target;
  }

  text(...keys: string[]): string {
    return this.optionalText(...keys) ?? misfit('lacks its text');
  }

  optionalText(...keys: string[]): string | undefined {
    const all = this.given.take(TEXT_KEY, ...keys);
    const [named = all[0], other] = new Set(all.filter(Boolean));
    if (other !== undefined) misfit('has more than one text');
    const text = named ?? this.positionalText();
    if (text !== undefined) this.written.push(JSON.stringify(text));
    return text;
  }

  /** A key or a chord, given whole or key by key. */
  keys(): string {
    const { given } = this;
    const [first, second] = given.positional;
    if (isNumber(first) && (first?.form !== 'quoted' || second)) misfit('takes only a key');
    if (first?.form === 'loose' && first.text.includes(' ')) misfit('needs its key in quotes');
    const named = given.take(/^(keys?|keycomb|hotkey|text|value)$/).filter(Boolean);
    const keys = (named.length > 0 ? named : given.shift(Infinity))
      .map((text) => (/^\[.+\]$/.test(text) ? text.replace(/[[\]"' ]/g, '').replaceAll(',', '+') : text))
      .join('+')
      .replace(/\b(ctrl|control|alt|shift|meta|cmd) (?=\w)/gi, '$1+');
    this.written.push(JSON.stringify(keys || misfit('lacks its key')));
    return keys;
  }

  /** One of a few words, wherever it stands: it may also end the verb, as in `scroll_down`. */
  choice<Word extends string>(name: string, words: Word[]): Word {
    const { given } = this;
    const said = [...given.take(name), ...given.positional.map(({ text }) => text)].map(plainName);
    const [word, other] = words.filter((one) => said.includes(one) || plainName(this.verb).endsWith(one));
    if (word === undefined || other !== undefined) misfit(`needs one ${name} (${words.join(', ')})`);
    given.positional = given.positional.filter(({ text }) => plainName(text) !== word);
    this.written.push(word);
    return word;
  }

  /** Drops unquoted arguments that say nothing. */
  ignore(pattern: RegExp): void {
    const { given } = this;
    given.positional = given.positional.filter(({ text, form }) => form === 'quoted' || !pattern.test(text));
  }

  /** The arguments in the action language. One that was not taken might have changed the meaning. */
  close(): string {
    const { positional, named } = this.given;
    const unused = named.filter(
      ({ key, text }) => !HARMLESS_KEY.test(key) && !AS_BY_DEFAULT.test(`${key}=${text}`),
    );
    if (positional.length + unused.length > 0) misfit('has an argument that it does not take');
    return this.written.join(', ');
  }

  /** Unquoted text may hold commas only where no other argument could be meant. */
  private positionalText(): string | undefined {
    const [first, ...rest] = this.given.positional;
    if (first === undefined || first.form === 'quoted') return this.given.shift(1)[0];
    const alone = this.written.length === 0 && rest.every(({ form }) => form === 'bare');
    if ((rest.length > 0 && !alone) || (first.form === 'loose' && !/^[^ ]*[\d/][^ ]*$/.test(first.text)))
      misfit('needs its text in double quotes');
    this.given.positional = [];
    return first.text + rest.map(({ separator = ', ', text }) => separator + text).join('');
  }
}
