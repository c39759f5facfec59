// Decides whether a model's answer is the expected value. The whole answer must be that value. Quotes, a unit
// and words that restate the goal may be added, but any other word, such as a hedge or a second candidate, fails it.
//
//   number(42.5, ['$'], 'total').accepts('The total is **$42.50**.')   // true
//   number(42.5, ['$'], 'total').accepts('$42.50 or $43')              // false
import { escapeRegExp, normalizeText } from '../../base/text.js';
import { readDate, withIsoDates } from './dates.js';
import { isCurrency, isSameUnit, PERCENT, readQuantity } from './numbers.js';
import { isSameText } from './text.js';

export interface ExpectedAnswer {
  /** The right answer, written plainly. */
  expected: string;
  /** What it may be labelled as, as in `total: 7`. */
  names: string[];
  accepts(given: string): boolean;
}

/** Whether normalized text, with no label or quotes, is the value. */
type ValueTest = (given: string) => boolean;

/** More than any label or unit adds, and few enough to try every way of splitting an answer. */
const MAX_EXTRA_CHARACTERS = 500;
const WRAPPED =
  /^(?:"(.*)"|'(.*)'|「(.*)」|`(.*)`|\*(.*)\*|\((.*)\)|\{(.*)\}|\[(.*)\]|<answer>(.*)<\/answer>|#(.*)|(.*[^.])[.。!।])$/;
const LABEL_END = /(?:"|\*\*)?(?: (?:is|are|was|were):? | ?[:=是为](?:\*\*)? ?)/g;
/** Words that restate any goal. */
const NEUTRAL_WORDS =
  'the its it there of for in on is are was were has have final answer result number count total price amount 答案 是 为 有 共';
/** Words that restate nothing even if the goal has them, since they deny a value or make it a bound or a guess. */
const HEDGE = /^(not?|or|about|around|more|less|than|over|under|least|most|before|after|[不非没未或约多少])$/;
/** Chinese is compared a character at a time, since its words can be split in several ways. */
const WORD = /\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{M}\p{N}])+/gu;
/** How many words on each side of a figure may restate the goal. */
const MAX_RESTATING_WORDS = 16;

const normalize = (text: string): string => normalizeText(text).replace(/\s+/g, ' ');

/** The text, then the text with each layer of quotes, brackets and closing punctuation taken off. */
function unwrap(text: string): string[] {
  const inner = WRAPPED.exec(text)?.slice(1).join('').trim();
  return inner ? [text, ...unwrap(inner)] : [text];
}

/** What follows `name:`, `the name is` or the like. */
function afterName(text: string, names: string[]): string[] {
  const name = `(?:the |its )?(?:"|\\*\\*)?(?:${names.map(normalize).map(escapeRegExp).join('|')})`;
  return new RegExp(`^${name}(?:${LABEL_END.source}| )(.+)$`).exec(text)?.slice(1) ?? [];
}

/** So that "1 entry" answers "How many entries". */
const stemOf = (word: string): string => word.replace(/(?<=...)(ies|es|s|y|e)$/, '');

/** Tests whether a word says nothing that the goal has not said. */
function restates(goal: string): (word: string) => boolean {
  const known = new Set(normalize(`${NEUTRAL_WORDS} ${goal}`).match(WORD)!.map(stemOf));
  return (word) => known.has(stemOf(word)) && !HEDGE.test(word);
}

/** What follows a label that only restates the goal, as "The price of the toaster is" does. */
function afterGoalWords(text: string, goal: string): string[] {
  const isRestating = restates(goal);
  return [...text.matchAll(LABEL_END)].flatMap(({ 0: end, index }) =>
    text.slice(0, index).match(WORD)?.every(isRestating) ? [text.slice(index + end.length)] : [],
  );
}

/** Which ends of an answer may restate the goal with no colon or verb to set the value apart. */
type Ends = 'neither' | 'start' | 'both';

/** The text less any number of the words at its ends that restate the goal: "3" for "There are 3 open orders". */
function withoutGoalWords(text: string, goal: string, which: Ends): string[] {
  if (which === 'neither') return [text];
  const isRestating = restates(goal);
  const words = [...text.matchAll(WORD)];
  const leading = (some: typeof words): typeof words => {
    const end = some.findIndex(([word]) => /\d/.test(word) || isCurrency(word) || !isRestating(word));
    return some.slice(0, Math.min(Math.max(end, 0), MAX_RESTATING_WORDS));
  };
  // A word that touches a figure, as in "A-17" or "4B", is part of it. Chinese has no spaces to show that.
  const isApart = (at: number): boolean => /[\s\p{sc=Han}]/u.test(text.slice(Math.max(0, at - 1), at + 1));
  const starts = leading(words).map(({ index, 0: word }) => index + word.length);
  const ends = leading(which === 'both' ? words.toReversed() : []).map(({ index }) => index);
  return [0, ...starts.filter(isApart)].flatMap((start) =>
    [text.length, ...ends.filter(isApart)].map((end) => text.slice(start, end).trim()),
  );
}

/** A word beside a name may make it another name, as with "Pro" and "Pro Max". Beside a figure or a date it cannot. */
function endsFor(expected: string): Ends {
  const plain = withIsoDates(normalize(expected));
  return /^\P{L}*\d\P{L}*$/u.test(plain) ? 'both' : /^\P{L}*\d/u.test(plain) ? 'start' : 'neither';
}

function answer(
  expected: string,
  names: string[],
  isValue: ValueTest,
  goal = '',
  ends: Ends = goal ? endsFor(expected) : 'neither',
): ExpectedAnswer {
  const candidates = (given: string): string[] =>
    unwrap(normalize(given))
      .flatMap((text) => [text, ...afterName(text, ['answer', ...names]), ...afterGoalWords(text, goal)])
      .flatMap((text) => withoutGoalWords(text, goal, ends))
      .flatMap(unwrap);
  return {
    expected,
    names,
    accepts: (given) =>
      given.length <= expected.length + MAX_EXTRA_CHARACTERS && candidates(given).some(isValue),
  };
}

/** Which units may stand before and after a number. */
type UnitTest = (unit: string, given: string) => boolean;
const oneOf =
  (units: string[]): UnitTest =>
  (unit) =>
    units.some((expected) => isSameUnit(unit, normalize(expected)));

function numberTest(values: string[], allows: UnitTest): ValueTest {
  return (given) => {
    const quantity = readQuantity(given);
    return (
      quantity !== undefined &&
      quantity.values.some((value) => values.includes(value)) &&
      quantity.units.every((unit) => allows(unit, given))
    );
  };
}

const decimalOf = (value: number): string =>
  value.toLocaleString('en', { useGrouping: false, maximumSignificantDigits: 21, signDisplay: 'negative' });

const versionTest =
  (expected: string): ValueTest =>
  (given) =>
    given.replace(/^v(ersion)?:? ?/, '') === expected.replace(/^v/, '');

/** Text is compared as the date, price or number that it spells, if it spells one. */
function textTest(written: string, allows: UnitTest): ValueTest {
  const expected = normalize(written);
  const day = readDate(expected);
  if (day) return (given) => readDate(given) === day || versionTest(expected)(given);
  const tests = [(given: string) => isSameText(given, expected)];
  if (/^v?\d+(\.\d+)+$/.test(expected)) tests.push(versionTest(expected));
  const quantity = readQuantity(expected);
  // "Top 10" and "Mark 2" are names, though TOP and the mark are currencies. "USD 10" is a price.
  if (quantity && /^(\P{L}|\p{Lu}{3}\P{L})|\p{Sc}/u.test(written)) {
    const { values, digits, units } = quantity;
    const hasValue = numberTest(values, units.length > 0 ? oneOf(units) : allows);
    // Bare digits may be a code or a version, so their zeros count.
    if (digits === expected) tests.push((given) => hasValue(given) && readQuantity(given)?.digits === digits);
    else if (units.every((unit) => PERCENT.includes(unit) || isCurrency(unit))) tests.push(hasValue);
    else tests.push((given) => hasValue(given) && units.every((unit) => given.endsWith(unit)));
  }
  return (given) => tests.some((test) => test(given));
}

/** Words or a code, in any case. */
export function text(expected: string, ...names: string[]): ExpectedAnswer {
  return textAnswer(expected, names, oneOf([]));
}

function textAnswer(expected: string, names: string[], allows: UnitTest, goal?: string): ExpectedAnswer {
  const isValue: ValueTest = (given) =>
    [expected, ...unwrap(normalize(expected)).slice(1)].some((form) => textTest(form, allows)(given));
  return answer(expected, names, isValue, goal);
}

/** A number, bare or with one of `units`. A sign such as `$` stands for its currency's names too. */
export function number(expected: number, units: string[] = [], ...names: string[]): ExpectedAnswer {
  return answer(String(expected), names, numberTest([decimalOf(expected)], oneOf(units)));
}

/** A version such as `4.12.7`, with or without a `v`. */
export function version(expected: string, ...names: string[]): ExpectedAnswer {
  return answer(expected, ['version', ...names], versionTest(normalize(expected)));
}

/** A day, given here as `2024-03-09`, in any form that can mean only that day. */
export function date(expected: string, ...names: string[]): ExpectedAnswer {
  return text(expected, 'date', ...names);
}

/**
 * A task file's value, which comes with no names. Without `units`, a number may have any currency, a percent sign,
 * or a word of the goal after it, as in "3kg".
 */
export function answerToGoal(expected: string | number, goal: string, units?: string[]): ExpectedAnswer {
  const isRestating = restates(goal);
  const anyUnit: UnitTest = (unit, given) =>
    PERCENT.includes(unit) || (given.endsWith(unit) && isRestating(unit)) || isCurrency(unit);
  if (typeof expected === 'string') return textAnswer(expected, [], anyUnit, goal);
  return answer(
    String(expected),
    [],
    numberTest([decimalOf(expected)], units ? oneOf(units) : anyUnit),
    goal,
    // A word after the number would be another unit.
    units ? 'start' : 'both',
  );
}

/** Whether the text is each field once: in order, or out of order under its name. */
function holdsFields(given: string, fields: ExpectedAnswer[]): boolean {
  const cuts = [...given.matchAll(/ ?[,;|、] ?(?:and )?| and | [-/] | |$/g)];
  return cuts.some((cut) => {
    const [head, tail] = [given.slice(0, cut.index), given.slice(cut.index + cut[0].length)];
    return fields.some((field, at) => {
      const readings = [...(at === 0 ? [head] : []), ...afterName(head, field.names)];
      if (!readings.some((reading) => field.accepts(reading))) return false;
      return fields.length === 1 ? cut[0] === '' : holdsFields(tail, fields.toSpliced(at, 1));
    });
  });
}

/** Several named values: as a list, as `name: value` pairs or as a JSON object. */
export function values(fields: Record<string, ExpectedAnswer>): ExpectedAnswer {
  const aliases = Object.values(fields).flatMap((field) => field.names);
  // A name that two fields answer to cannot say which is which.
  const isOwn = (alias: string): boolean => aliases.indexOf(alias) === aliases.lastIndexOf(alias);
  const named = Object.entries(fields).map(([name, field]) => ({
    ...field,
    names: [name, ...field.names.filter(isOwn)],
  }));
  return answer(named.map((field) => field.expected).join(', '), [], (given) => holdsFields(given, named));
}
