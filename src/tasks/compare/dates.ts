// Rewrites the dates in normalized text as ISO dates, so that two ways of writing one day become equal.
//
//   withIsoDates('due january 31st, 2024')   // 'due 2024-01-31'
//   withIsoDates('03/09/2024')               // unchanged: it may be in March or in September
import { normalizeText } from '../../base/text.js';

/** The languages whose month and weekday names are read. No name means different months in two of them. */
const LANGUAGES = 'en de fr es pt it nl sv da nb pl ro hu tr id ru uk el ar he hi zh ja ko'.split(' ');
type NameKind = 'month' | 'weekday';
const names: Partial<Record<NameKind, Map<string, number>>> = {};

/** Every name of a month or weekday, long and short, and its number from 1. */
function listNames(field: NameKind): Map<string, number> {
  const found = new Map(field === 'month' ? [['sept', 9]] : []);
  for (const language of LANGUAGES)
    for (const width of ['long', 'short'] as const) {
      // With a day beside it, a month takes the form that it has in a date.
      const format = new Intl.DateTimeFormat(language, { [field]: width, day: 'numeric', timeZone: 'UTC' });
      for (let index = 0; index < (field === 'month' ? 12 : 7); index++) {
        const sample = field === 'month' ? Date.UTC(2024, index, 1) : Date.UTC(2024, 0, index + 1);
        const name = format.formatToParts(sample).find(({ type }) => type === field)?.value ?? '';
        found.set(normalizeText(name).replace(/[.॰]$/, ''), index + 1);
      }
    }
  return found;
}

const numberOf = (field: NameKind, name: string): number | undefined =>
  (names[field] ??= listNames(field)).get(name);

const YEAR = String.raw`(?<year>\d{4})`;
const DAY = String.raw`(?<day>\d\d?)(?:st|nd|rd|th|er|\.)?`;
const MONTH_NAME = String.raw`(?<month>[\p{L}\p{M}]{2,15})[.॰]?`;
const FORMS = [
  String.raw`${YEAR}(?<mark>[-/]|\. ?)(?<month>\d\d?)\k<mark>(?<day>\d\d?)`,
  String.raw`${YEAR} ?[年년] ?(?<month>\d\d?) ?[月월] ?(?<day>\d\d?) ?[日号일]`,
  String.raw`${DAY}[ -]?(?:of |de )?${MONTH_NAME},?[ -]?(?:de )?${YEAR}(?: ?[гр](?!\p{L})\.?)?`,
  String.raw`(?<!\p{L})${MONTH_NAME} ${DAY}(?:, ?| )${YEAR}`,
  String.raw`${YEAR}(?:\.? |-)${MONTH_NAME}[ -]${DAY}`,
  String.raw`(?<first>\d\d?)(?<mark>[-/.])(?<second>\d\d?)\k<mark>${YEAR}`,
].map((form) => new RegExp(String.raw`(?<!\d|\d[./-])${form}(?!\d|[./-]\d)`, 'gu'));

function isoDate({
  year,
  month = '',
  day,
  first,
  mark,
  second,
}: Record<string, string | undefined>): string | undefined {
  if (first && second) {
    const [a, b] = [Number(first), Number(second)];
    if (b > 12) return isoDate({ year, month: first, day: second });
    // Wherever dots are used, the day comes first.
    return a > 12 || a === b || mark === '.' ? isoDate({ year, month: second, day: first }) : undefined;
  }
  const monthNumber = /^\d/.test(month) ? Number(month) : (numberOf('month', month) ?? 0);
  const date = new Date(Date.UTC(Number(year), monthNumber - 1, Number(day)));
  const exists = date.getUTCFullYear() === Number(year) && date.getUTCMonth() === monthNumber - 1;
  return exists ? date.toISOString().slice(0, 10) : undefined;
}

export function withIsoDates(text: string): string {
  return FORMS.reduce(
    (result, form) =>
      result.replace(form, (written, ...rest) => isoDate(rest.at(-1) as Record<string, string>) ?? written),
    text,
  );
}

/** The ISO date, if the text is one day and nothing else but its weekday. */
export function readDate(text: string): string | undefined {
  const [, before = '', date, after = ''] =
    /^(?:on )?(\D*?)[., ]*(?:the )?(\d{4}-\d\d-\d\d)[., ]*(\D*)$/.exec(withIsoDates(text)) ?? [];
  const weekday = before + after;
  if (!date || !weekday) return date;
  return numberOf('weekday', weekday) === (new Date(date).getUTCDay() || 7) ? date : undefined;
}
