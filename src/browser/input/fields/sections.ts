// Fills a segmented field, such as [MM]/[DD]/[YYYY] or [hh]:[mm] [AM], one section at a time.
import { ActionFailure, type ResolvedTarget } from '../../driver-types.js';
import type { Section } from '../../in-page/input/sections.js';
import type { InputContext } from '../context.js';
import { settleQuickly, typeKeys, undefinedIfGone } from './keystrokes.js';
import { readDate, readTime } from './values.js';

/** What to type in each section. Undefined leaves a section as it is. */
type Entries = (string | undefined)[];

export async function fillSections(
  input: InputContext,
  place: ResolvedTarget,
  sections: Section[],
  text: string,
): Promise<void> {
  const entries = entriesFor(sections, text);
  if (!entries)
    throw new ActionFailure(
      'That does not fit the field; give a value for each of its parts, in the order that it shows.',
    );
  // Which days there are depends on the month and the year, so the day goes in last.
  const order = [...sections.keys()].sort(
    (a, b) => Number(isDay(sections[a]!)) - Number(isDay(sections[b]!)),
  );
  for (const index of order) {
    const entry = entries[index];
    if (entry === undefined) continue;
    await input.observer.run(place, 'focusSection', index);
    await settleQuickly(input);
    if (entry === '') await input.page.keyboard.press('Delete');
    else await typeKeys(input, keysFor(sections[index]!, entry));
    await settleQuickly(input);
  }
  const held = (await input.observer.run(place, 'readSections').catch(undefinedIfGone)) ?? [];
  if (!held.every((section, index) => holds(section, entries[index])))
    throw new ActionFailure('The field did not keep that value; check what it shows.');
}

const isNumber = (text: string): boolean => /^\d+$/.test(text);
const widthOf = ({ max = 99 }: Section): number => String(max).length;
const isDay = ({ max = 0 }: Section): boolean => max >= 28 && max <= 31;
/** Such as the one for AM and PM. */
const takesWords = ({ max = 0 }: Section): boolean => max <= 1;

function keysFor(section: Section, entry: string): string {
  return isNumber(entry) ? entry.padStart(widthOf(section), '0') : entry.replace(/^([ap])m$/i, '$1');
}

function holds({ text, value }: Section, entry: string | undefined): boolean {
  if (entry === undefined) return true;
  if (entry === '') return !/\d/.test(text);
  if (isNumber(entry)) return Number(entry) === (isNumber(text) ? Number(text) : value);
  return text.toLowerCase().startsWith(entry.toLowerCase());
}

/** A value for every section in order, or a date and time in any clear form, or a value for the clicked section. */
export function entriesFor(sections: Section[], given: string): Entries | undefined {
  const text = given.normalize('NFKC').trim();
  if (text === '') return sections.map(() => '');
  const fits = (entries: Entries | undefined): boolean =>
    entries?.length === sections.length &&
    sections.every((section, index) => {
      const entry = entries[index];
      if (entry === undefined || section.max === undefined) return true;
      if (takesWords(section)) return !isNumber(entry);
      return (
        isNumber(entry) &&
        Number(entry) >= (section.min ?? 0) &&
        Number(entry) <= (isDay(section) ? 31 : section.max)
      );
    });
  const parts = text.match(/\d+|\p{L}+/gu) ?? [];
  const runTogether = new RegExp(
    `^${sections.map((it) => (takesWords(it) ? '\\s*(\\p{L}+)' : `(\\d{${widthOf(it)}})`)).join('')}$`,
    'u',
  );
  const forTarget =
    parts.length === 1 ? sections.map(({ isTarget }) => (isTarget ? parts[0] : undefined)) : undefined;
  return [parts, runTogether.exec(text)?.slice(1), asDateAndTime(sections, text), forTarget].find(fits);
}

/** Labels are in the page's language, so a section is known by its largest value. */
function asDateAndTime(sections: Section[], text: string): Entries | undefined {
  const [, day = text, clock] = /^(.*?)[T\s,]*(\d\d?(?::.*|\s*[ap]\.?m\.?))$/i.exec(text) ?? [];
  const [date, time] = [day && readDate(day), clock && readTime(clock)];
  if ((day && !date) || (clock && !time)) return undefined;
  const [year, month, dayOfMonth] = date?.split('-') ?? [];
  const [hour, ...sixtieths] = time?.split(':') ?? [];
  const monthAt = sections.some(isDay) ? sections.findIndex(({ max }) => max === 12) : -1;
  const hasTime = sections.some(({ max }) => max === 59);
  if ((date && monthAt < 0) || (time && !hasTime)) return undefined;
  const entries = sections.map((section, index) => {
    const { max = 0 } = section;
    if (max > 999) return year;
    if (isDay(section)) return dayOfMonth;
    if (index === monthAt) return month;
    if (hour === undefined) return undefined;
    if (takesWords(section)) return Number(hour) < 12 ? 'AM' : 'PM';
    if (max === 59) return sixtieths.shift() ?? '00';
    return max === 12 ? String(Number(hour) % 12 || 12) : hour;
  });
  return sixtieths.length > 0 ? undefined : entries;
}
