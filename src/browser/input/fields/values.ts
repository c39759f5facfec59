import { ActionFailure } from '../../driver-types.js';

/** Fields that keys cannot fill the same way in every locale, and the form that each one's value takes. */
const FORMS: Record<string, { example: string; read(text: string): string | undefined }> = {
  date: { example: 'a date as YYYY-MM-DD', read: readDate },
  time: { example: 'a time as HH:MM', read: readTime },
  'datetime-local': { example: 'a date and time as YYYY-MM-DD HH:MM', read: readDateTime },
  month: { example: 'a month as YYYY-MM', read: readMonth },
  week: { example: 'a week as YYYY-Www', read: (text) => /^\d{4}-W\d\d$/.exec(text.toUpperCase())?.[0] },
  color: { example: 'a colour as #rrggbb', read: readColour },
  number: { example: 'a number', read: readNumber },
};

const MONTHS = 'january february march april may june july august september october november december';

/** `text` as the value of an input of this type. What has two readings, such as 03/04/2025, is refused. */
export function fieldValue(type: string, text: string): string {
  const form = FORMS[type];
  if (!form) return text;
  const given = text.normalize('NFKC').trim();
  if (given === '' && type !== 'color') return '';
  const value = form.read(given);
  if (value === undefined) throw new ActionFailure(`That field takes ${form.example}.`);
  return value;
}

const pad = (value: number): string => String(value).padStart(2, '0');

export function readDate(text: string): string | undefined {
  const parts = text.match(/\d+/g) ?? [];
  const year = parts.find((part) => part.length === 4);
  const [first = 0, second = 0] = parts.filter((part) => part !== year).map(Number);
  const named = monthNamed(text);
  if (!year || parts.length !== (named ? 2 : 3)) return undefined;
  let [month, day] = named ? [named, first] : [first, second];
  if (!named && parts[0] !== year) {
    if (first > 12) [month, day] = [second, first];
    else if (second <= 12 && first !== second) return undefined;
  }
  const date = new Date(Date.UTC(Number(year), month - 1, day));
  return date.getUTCMonth() === month - 1 ? `${year}-${pad(month)}-${pad(day)}` : undefined;
}

function monthNamed(text: string): number {
  const words = text.toLowerCase().match(/[a-z]{3,}/g) ?? [];
  return MONTHS.split(' ').findIndex((month) => words.some((word) => month.startsWith(word))) + 1;
}

function readMonth(text: string): string | undefined {
  const year = /\d{4}/.exec(text)?.[0] ?? '';
  return readDate(`${year} ${text.replace(year, '')} 1`)?.slice(0, 7);
}

export function readTime(text: string): string | undefined {
  const [, hours, minutes, seconds = '', half] =
    /^(\d\d?)(?::([0-5]\d)(:[0-5]\d)?)?\s*(?:([ap])\.?m\.?)?$/i.exec(text) ?? [];
  if (!(minutes ?? half) || Number(hours) > (half ? 12 : 23)) return undefined;
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours);
  return `${pad(hour)}:${minutes ?? '00'}${seconds === ':00' ? '' : seconds}`;
}

function readDateTime(text: string): string | undefined {
  const [, day = '', clock = ''] = /^(.{1,40}?)[T\s](\d\d?:.*)$/.exec(text) ?? [];
  const [date, time] = [readDate(day), readTime(clock)];
  return date && time && `${date}T${time}`;
}

function readColour(text: string): string | undefined {
  const digits = /^#?([\da-f]{3}|[\da-f]{6})$/.exec(text.toLowerCase())?.[1];
  return digits && `#${digits.length === 3 ? digits.replace(/./g, '$&$&') : digits}`;
}

function readNumber(text: string): string | undefined {
  return /^\+?(-?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?)$/i.exec(text)?.[1];
}
