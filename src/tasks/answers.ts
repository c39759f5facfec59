// Answers are compared whole: the value may be dressed (quotes, a unit, its own name in front),
// but any other word, such as a hedge, a denial or a second candidate, fails it.

export interface Answer {
  /** The right answer, written plainly. */
  expected: string;
  /** What it may be introduced as, as in `total: 7`. */
  names: string[];
  accepts(given: string): boolean;
}

/** More characters than any dressing adds, and few enough to try every way of splitting an answer. */
const SLACK = 500;
const WRAPPED =
  /^(?:"(.*)"|'(.*)'|“(.*)”|‘(.*)’|「(.*)」|`(.*)`|\*\*(.*)\*\*|\((.*)\)|\{(.*)\}|\[(.*)\]|<answer>(.*)<\/answer>|#(.*)|(.*[^.])[.。])$/;
const CURRENCIES: Record<string, string[]> = {
  $: ['$', 'us$', 'usd', 'dollar', 'dollars', 'us dollars'],
  '€': ['€', 'eur', 'euro', 'euros'],
  '£': ['£', 'gbp', 'pound', 'pounds'],
  '¥': ['¥', 'cny', 'rmb', 'yuan', '元', '人民币'],
};
const MONTHS = 'january february march april may june july august september october november december';

const anyOf = (words: string[]): string =>
  `(?:${words.map((word) => fold(word).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|')})`;

/** Evens out width, case, spaces and the look-alikes of a hyphen. */
function fold(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[‐‒–−]/g, '-')
    .replace(/\s+/g, ' ')
    .trim()
    .toLowerCase();
}

/** The text, then the text with each layer of quotes, brackets and full stop taken off. */
function layers(text: string): string[] {
  const inner = WRAPPED.exec(text)?.slice(1).join('').trim();
  return inner ? [text, ...layers(inner)] : [text];
}

/** What follows `name:`, `the name is` or the like. */
function afterName(text: string, names: string[]): string[] {
  const name = `(?:the |its )?(?:"|\\*\\*)?${anyOf(names)}(?:"|\\*\\*)?`;
  const rest = new RegExp(`^${name}(?: ?[:=是为](?:\\*\\*)? ?| is:? | was | )(.+)$`).exec(text)?.[1];
  return rest ? [rest] : [];
}

function answer(expected: string, names: string[], isValue: (text: string) => boolean): Answer {
  const readings = (given: string): string[] =>
    layers(fold(given)).flatMap((text) => [
      text,
      ...afterName(text, ['answer', '答案', ...names]).flatMap(layers),
    ]);
  return {
    expected,
    names,
    accepts: (given) => given.length <= expected.length + SLACK && readings(given).some(isValue),
  };
}

/** Words or a code, in any case. */
export function text(expected: string, ...names: string[]): Answer {
  const right = layers(fold(expected));
  return answer(expected, names, (given) => right.includes(given));
}

/** A number, bare or with one of `units`. A sign such as `$` stands for its currency's names too. */
export function number(expected: number, units: string[] = [], ...names: string[]): Answer {
  const spellings = units.flatMap((unit) => CURRENCIES[unit] ?? [unit]);
  const unit = units.length > 0 ? `(?: ?${anyOf(spellings)} ?)?` : '';
  const digits = String.raw`(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d+)?|\.\d+`;
  const form = new RegExp(`^([+-]?)${unit}([+-]?)(${digits})${unit}$`);
  return answer(String(expected), names, (given) => {
    const parts = form.exec(given);
    return parts !== null && Number(parts.slice(1).join('').replaceAll(',', '')) === expected;
  });
}

/** A version such as `4.12.7`, with or without a `v`. */
export function version(expected: string, ...names: string[]): Answer {
  return answer(expected, ['version', ...names], (given) => given.replace(/^v ?/, '') === fold(expected));
}

/** A day, given here as `2024-03-09`, in any form that can mean only that day. */
export function date(expected: string, ...names: string[]): Answer {
  const [year = 0, month = 0, day = 0] = expected.split('-').map(Number);
  const monthName = MONTHS.split(' ')[month - 1] ?? '';
  const named = `(?:${monthName}|${monthName.slice(0, 3)}\\.?${month === 9 ? '|sept\\.?' : ''})`;
  const [m, d, nth] = [`0?${month}`, `0?${day}`, `0?${day}(?:st|nd|rd|th)?`];
  const forms = [
    `${year}[-/.]${m}[-/.]${d}`,
    `${year} ?年 ?${m} ?月 ?${d} ?日`,
    `${nth} (?:of )?${named},? ${year}`,
    `${named} ${nth},? ${year}`,
    ...(day > 12 || day === month ? [`(?:${d}[-/.]${m}|${m}[-/.]${d})[-/.]${year}`] : []),
  ];
  const form = new RegExp(`^(?:on )?(?:${forms.join('|')})$`);
  return answer(expected, ['date', ...names], (given) => form.test(given));
}

/** Whether the text is each field once: in order, or out of order under its name. */
function holdsFields(given: string, fields: Answer[]): boolean {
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
export function values(fields: Record<string, Answer>): Answer {
  const aliases = Object.values(fields).flatMap((field) => field.names);
  // A name that two fields answer to cannot say which is which.
  const isOwn = (alias: string): boolean => aliases.indexOf(alias) === aliases.lastIndexOf(alias);
  const named = Object.entries(fields).map(([name, field]) => ({
    ...field,
    names: [name, ...field.names.filter(isOwn)],
  }));
  return answer(named.map((field) => field.expected).join(', '), [], (given) => holdsFields(given, named));
}
