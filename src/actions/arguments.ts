import type { Target } from './action.js';
import { isPointing, type Naming } from './naming.js';
import { readTarget, type Written, writeTarget } from './targets.js';

/** One argument as a model wrote it, in any syntax. */
export interface Argument {
  key?: string;
  text: string;
  /** `loose` words had nothing to set them off from prose, as in "finish the task". */
  form: 'quoted' | 'bare' | 'loose';
  /** What stood between it and the argument before. */
  separator?: string;
}

/** Arguments that do not fit their action. The message is the start of a sentence for the model. */
export class Misfit extends Error {}

/** Where a target stands among the arguments, which decides how a row of numbers is divided. */
type Place = 'last' | 'before-text' | 'start' | 'end';

const TARGET_KEY =
  /^((element|target|mark)?(id|index|number)|element|target|mark|bid|ref|pane|(css)?selector|css|label|(start)?(point|box)|coordinates?|position|bbox|b?box2d|point2d)$/;
const KEYS: Record<Place, RegExp> = {
  last: TARGET_KEY,
  'before-text': new RegExp(`(?!label)${TARGET_KEY.source}`),
  start: /^(from|start|source)/,
  end: /^(to|end|target|destination|coordinate)/,
};
/** Commentary, and settings that cannot change what is acted on. */
const HARMLESS_KEY =
  /^(note|memory|thoughts?|thinking|reason(ing)?|explanation|description|element(info|type)?|confidence|success|(press)?enter|submit|clear|amount|distance|duration|seconds|time(out)?)$/;
const NEEDS: Record<Naming['kind'], string> = {
  number: 'a number',
  id: 'an id',
  selector: 'a selector',
  point: 'a point',
  'described-point': 'a point',
};
const TEXT_KEYS = ['text', 'content', 'value'];

const isNumber = (arg?: Argument): boolean => /^-?[\d.]+$/.test(arg?.text.normalize('NFKC') ?? '');
const isShare = (arg?: Argument): boolean => /^[\d.]+ ?%$/.test(arg?.text.normalize('NFKC') ?? '');

/** The comparable form of a verb or keyword. */
export const plainName = (name: string): string => name.toLowerCase().replace(/[_\- ]/g, '');

/** Hands a call's arguments to its action, and keeps each as the action language writes it. */
export class Arguments {
  private readonly written: string[] = [];
  private positional: Argument[];
  private named: Required<Pick<Argument, 'key' | 'text'>>[];

  constructor(
    private readonly verb: string,
    given: Argument[],
    private readonly naming: Naming,
  ) {
    this.positional = given.filter(({ key }) => key === undefined);
    this.named = given.flatMap(({ key, text }) => (key === undefined ? [] : { key: plainName(key), text }));
  }

  target(place: Place = 'last'): Target {
    return this.optionalTarget(place) ?? misfit('does not say which element');
  }

  /** What to type into. */
  field(): Target {
    const isLoneText = this.positional.length === 1 && this.named.length === 0;
    if (!isPointing(this.naming)) return this.target('before-text');
    return (isLoneText ? undefined : this.optionalTarget('before-text')) ?? { kind: 'focus' };
  }

  optionalTarget(place: Place = 'last'): Target | undefined {
    const { naming } = this;
    const given = this.take((key) => KEYS[place].test(key)).filter((text) => !/^(window|page)$/i.test(text));
    const xy = [...this.take((key) => key === 'x'), ...this.take((key) => key === 'y')];
    if (xy.length > 0) given.push(xy.length === 2 ? xy.join(' ') : '');
    const width = this.targetWidth(place);
    if (given.length === 0 && width > 0) given.push(this.shift(width).join(' '));
    if (given.length === 0) return undefined;

    const inside = this.take((key) => key === 'at').map((text) => ` ${text.replace(/[,\s]+/g, ' ')}`);
    const targets = given.flatMap((text) => readTarget(text + inside.join(''), naming) ?? []);
    if (new Set(targets.map((each) => writeTarget(each, naming))).size > 1)
      misfit('names more than one target');
    const words = given.find((text) => this.isWords(text));
    const target =
      (isPointing(naming) ? this.described(targets[0], words, place) : targets[0]) ??
      misfit(`needs ${NEEDS[naming.kind]} for its target`);
    this.written.push(writeTarget(target, naming));
    return target;
  }

  text(...keys: string[]): string {
    return this.optionalText(...keys) ?? misfit('lacks its text');
  }

  optionalText(...keys: string[]): string | undefined {
    const given = new Set(this.take((key) => keys.includes(key) || TEXT_KEYS.includes(key)));
    if (given.size > 1) misfit('has more than one text');
    const text = [...given][0] ?? this.positionalText();
    if (text !== undefined) this.written.push(JSON.stringify(text));
    return text;
  }

  /** A key or a chord, given whole or key by key. */
  keys(): string {
    const [first] = this.positional;
    if (isNumber(first) && (first?.form !== 'quoted' || this.positional.length > 1))
      misfit('takes only a key');
    if (first?.form === 'loose' && first.text.includes(' ')) misfit('needs its key in quotes');
    const named = this.take((key) => /^(keys?|keycomb|hotkey|text|value)$/.test(key));
    const keys = (named.length > 0 ? named : this.shift(Infinity))
      .map((text) => (/^\[.+\]$/.test(text) ? text.replace(/[[\]"' ]/g, '').replaceAll(',', '+') : text))
      .join('+')
      .replace(/\b(ctrl|control|alt|shift|meta|cmd) (?=\w)/gi, '$1+');
    this.written.push(JSON.stringify(keys || misfit('lacks its key')));
    return keys;
  }

  /** One of a few words, wherever it stands: it may also end the verb, as in `scroll_down`. */
  choice<Word extends string>(name: string, words: Word[]): Word {
    const given = [...this.take((key) => key === name), ...this.positional.map(({ text }) => text)].map(
      plainName,
    );
    const [word, other] = words.filter((one) => given.includes(one) || plainName(this.verb).endsWith(one));
    if (word === undefined || other !== undefined) misfit(`needs one ${name} (${words.join(', ')})`);
    this.positional = this.positional.filter(({ text }) => plainName(text) !== word);
    this.written.push(word);
    return word;
  }

  /** Drops unquoted arguments that say nothing. */
  ignore(pattern: RegExp): void {
    this.positional = this.positional.filter(({ text, form }) => form === 'quoted' || !pattern.test(text));
  }

  /** The arguments in the action language. One that was not taken might have changed the meaning. */
  close(): string {
    const unused = this.named.filter(
      ({ key, text }) => !HARMLESS_KEY.test(key) && !(key === 'button' && text === 'left'),
    );
    if (this.positional.length + unused.length > 0) misfit('has an argument that it does not take');
    return this.written.join(', ');
  }

  /** Takes the words that go with a point. A route that has no use for them leaves them out. */
  private described(
    target: Written | undefined,
    words: string | undefined,
    place: Place,
  ): Written | undefined {
    const isLastText = place === 'before-text' && this.positional.length === 1 && !this.hasNamedText();
    const follows = target?.kind === 'point' && this.positional[0]?.form === 'quoted' && !isLastText;
    const [description] = [
      ...(follows && readTarget(this.positional[0]!.text, this.naming)?.kind !== 'point'
        ? this.shift(1)
        : []),
      ...this.take((key) => key === 'description'),
      ...(words ? [words] : []),
    ];
    if (this.naming.kind === 'point' || !description) return target;
    if (!target) return this.isWords(description) ? { kind: 'name', name: description } : undefined;
    return target.kind === 'point' ? { ...target, description } : target;
  }

  private isWords(text: string): boolean {
    return /\p{L}/u.test(text) && !readTarget(text, this.naming);
  }

  private hasNamedText(): boolean {
    return this.named.some(({ key }) => TEXT_KEYS.includes(key));
  }

  private take(wanted: (key: string) => boolean): string[] {
    const taken = this.named.filter(({ key }) => wanted(key));
    this.named = this.named.filter(({ key }) => !wanted(key));
    return taken.map(({ text }) => text);
  }

  private shift(count: number): string[] {
    return this.positional.splice(0, count).map(({ text }) => text);
  }

  /** How many of the next arguments make up the target. */
  private targetWidth(place: Place): number {
    const { positional } = this;
    if (positional.length === 0) return 0;
    if (isShare(positional[1]) && isShare(positional[2])) return 3;
    const numbers = [...positional, undefined].findIndex((arg) => !isNumber(arg) || arg?.form === 'quoted');
    if (place === 'before-text' && positional[numbers]?.form !== 'quoted')
      return isPointing(this.naming) && numbers > 1 ? 2 : 1;
    const isDescribed = isPointing(this.naming) && positional[numbers]?.form === 'quoted';
    return Math.max(
      1,
      place === 'start' && !(isDescribed && numbers === 2) ? Math.floor(numbers / 2) : numbers,
    );
  }

  /** Unquoted text may hold commas only where no other argument could be meant. */
  private positionalText(): string | undefined {
    const [first, ...rest] = this.positional;
    if (first === undefined || first.form === 'quoted') return this.shift(1)[0];
    const alone = this.written.length === 0 && rest.every(({ form }) => form === 'bare');
    if ((rest.length > 0 && !alone) || (first.form === 'loose' && !/^[^ ]*[\d/][^ ]*$/.test(first.text)))
      misfit('needs its text in double quotes');
    this.positional = [];
    return first.text + rest.map(({ separator = ', ', text }) => separator + text).join('');
  }
}

function misfit(why: string): never {
  throw new Misfit(why);
}
