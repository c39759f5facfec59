import { parseJson } from '../base/values.js';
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
import {
  bracketPoint,
  groupStops,
  isBareNumber,
  type TargetPosition,
  takeTarget,
} from './target-arguments.js';
import { withAxes, wordsIn, writeTarget } from './targets.js';

/** Commentary, and settings that cannot change the action. */
const HARMLESS_KEY =
  /^(note|memory|thoughts?|thinking|reason(ing)?|explanation|description|what|where|element(info|type)?|confidence|success|timeout)$/;
const ENTER_KEY = /^((press)?enter|submit)$/;
const MODIFIER = /^(shift|alt|option|ctrl|control|controlormeta|cmd|command|meta)$/i;
/** Settings that only repeat the default, and empty fields. */
const AS_BY_DEFAULT = /^(button=left|clear(beforetyping)?=true|\w+=(none|null|n\/a|))$/i;

/** Notes on a point the element that its numbers could also mean, such as 400 in `drag(3, 640, 400)`. */
const ambiguousWith = (target: Target, unlessElement?: number): Target =>
  target.kind === 'point' && unlessElement !== undefined ? { ...target, unlessElement } : target;

/** The items of a list such as `[[1, 2], [3, 4]]`, `["3", "7"]` or `[(1, 2), (3, 4)]`. */
function itemsOf(list: string): Argument[] {
  const items = parseJson(list) ?? parseJson(list.replaceAll('(', '[').replaceAll(')', ']'));
  if (!Array.isArray(items)) return [];
  return items.map((item: unknown): Argument => {
    if (typeof item === 'string') return { text: item, form: 'quoted' };
    const { x, y } = Object(item) as Record<string, unknown>;
    const text =
      x === undefined ? JSON.stringify(item) : withAxes(JSON.stringify(x), JSON.stringify(y) ?? '');
    return { text, form: 'bare' };
  });
}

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
    // Words stand where their target would, which tells the two ends of a drag apart.
    const inPlace = ({ text }: Argument): Argument => ({ text: `words="${text}"`, form: 'bare' });
    this.remaining = new ArgumentList(all.map((arg) => (arg.key === 'words' ? inPlace(arg) : arg)));
  }

  target(position: TargetPosition = 'last'): Target {
    return this.optionalTarget(position) ?? rejectArguments('does not say which element');
  }

  /** What to type into. */
  field(): Target {
    if (!isPointing(this.syntax)) return this.target('before-text');
    const { positional, named } = this.remaining;
    const isLoneText =
      positional.length === 1 &&
      wordsIn(positional[0]!.text) === undefined &&
      named.every(({ key }) => HARMLESS_KEY.test(key) || ENTER_KEY.test(key));
    return (isLoneText ? undefined : this.optionalTarget('before-text')) ?? { kind: 'focus' };
  }

  optionalTarget(position: TargetPosition = 'last'): Target | undefined {
    const target = takeTarget(this.remaining, position, this.syntax);
    if (target) this.written.push(writeTarget(target, this.syntax));
    return target;
  }

  dragEnds(): { from: Target; to: Target } {
    const possibleElement = isPointing(this.syntax) ? undefined : bracketPoint(this.remaining);
    return {
      from: ambiguousWith(this.target('start'), possibleElement),
      to: ambiguousWith(this.target('end'), possibleElement),
    };
  }

  /** A target, and then how far right and down. */
  targetAndDistance(): { target: Target; dx: number; dy: number } {
    const { remaining } = this;
    const named = [/^(d|delta|offset)x$/, /^(d|delta|offset)y$/].map((key) => remaining.take(key)[0]);
    const given = named.some(Boolean) ? named : remaining.positional.splice(-2).map(({ text }) => text);
    const [dx, dy] = given.map((text = '0') =>
      Number(text.normalize('NFKC').replace('−', '-').replace(/ ?px$/, '')),
    );
    if (!Number.isFinite(dx) || !Number.isFinite(dy)) rejectArguments('needs two distances in pixels');
    const target = this.optionalTarget() ?? rejectArguments('needs a target and two distances');
    this.written.push(`${dx}, ${dy}`);
    return { target, dx: dx!, dy: dy! };
  }

  /** Targets one after another, or in a list. */
  path(max: number): Target[] {
    const { remaining } = this;
    const listed = remaining.take(/^(path|points)$/).map((text): Argument => ({ text, form: 'bare' }));
    const all = [...listed, ...remaining.positional];
    remaining.positional = all.length === 1 ? itemsOf(all[0]!.text) : all;
    const possibleElement = groupStops(remaining, this.syntax);
    const { length } = remaining.positional;
    if (length < 2 || length > max) rejectArguments(`needs from 2 to ${max} places`);
    return Array.from({ length }, () => ambiguousWith(this.target(), possibleElement));
  }

  /** The keys to hold during a click. */
  heldKeys(): string | undefined {
    const keys = this.remaining
      .take(/^(hold|modifiers?)$/)
      .flatMap((text) => text.match(/[^\s+,"'[\]]+/g) ?? []);
    if (keys.length === 0 || /^(none|null)$/i.test(keys.join())) return undefined;
    if (!keys.every((key) => MODIFIER.test(key))) rejectArguments('can hold only Shift, Control or Alt');
    this.written.push(`hold="${keys.join('+')}"`);
    return keys.join('+');
  }

  /** The text to type. An argument that asks for Enter afterwards becomes a closing line break. */
  typedText(): string {
    const text = this.text('input');
    const [enter = 'false'] = this.remaining.take(ENTER_KEY).filter(Boolean);
    if (!/^(true|false|0|1)$/i.test(enter)) rejectArguments('has an argument that it does not take');
    if (/^(false|0)$/i.test(enter) || text.endsWith('\n')) return text;
    this.written.splice(-1, 1, JSON.stringify(`${text}\n`));
    return `${text}\n`;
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

  /** A key or a chord, given whole or key by key, and how often to press it. */
  keys(): { key: string; times?: number } {
    const { remaining } = this;
    const [before, last] = remaining.positional.slice(-2);
    // In `press(Control, 1)` the number is a key.
    const endsInCount = isBareNumber(last) && !isBareNumber(before) && !MODIFIER.test(before!.text);
    const [count = '1', other] = [
      ...remaining.take(/^(times|count|repeat|presses)$/).filter(Boolean),
      ...(endsInCount ? [remaining.positional.pop()!.text] : []),
    ];
    if (!/^[1-9]\d{0,5}$/.test(count) || other) rejectArguments('needs a whole number of times');
    const [first, second] = remaining.positional;
    if (isNumber(first) && (first?.form !== 'quoted' || second)) rejectArguments('takes only a key');
    if (first?.form === 'loose' && first.text.includes(' ')) rejectArguments('needs its key in quotes');
    const named = remaining.take(/^(keys?|keycomb|hotkey|text|value)$/).filter(Boolean);
    const keys = (named.length > 0 ? named : remaining.shift(Infinity))
      .map((text) => (/^\[.+\]$/.test(text) ? text.replace(/[[\]"' ]/g, '').replaceAll(',', '+') : text))
      .join('+')
      .replace(/\b(ctrl|control|alt|shift|meta|cmd) (?=\w)/gi, '$1+');
    this.written.push(JSON.stringify(keys || rejectArguments('lacks its key')));
    if (count === '1') return { key: keys };
    this.written.push(`times=${count}`);
    return { key: keys, times: Number(count) };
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

  /** Drops the unquoted arguments that match a pattern, and the named ones whose keys match another. */
  ignore(pattern: RegExp, keys: RegExp): void {
    const { remaining } = this;
    remaining.take(keys);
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
    const words = wordsIn(first.text);
    if (words !== undefined) {
      this.remaining.shift(1);
      return words;
    }
    const alone = this.written.length === 0 && rest.every(({ form }) => form === 'bare');
    if ((rest.length > 0 && !alone) || (first.form === 'loose' && !/^[^ ]*[\d/][^ ]*$/.test(first.text)))
      rejectArguments('needs its text in double quotes');
    this.remaining.positional = [];
    return first.text + rest.map(({ separator = ', ', text }) => separator + text).join('');
  }
}
