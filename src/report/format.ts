import type { Money } from '../records/episode.js';
import type { Interval } from './stats/interval.js';

/** Stands for a figure that does not exist, such as tokens per success where nothing passed. */
export const NONE = '–';

/** Stands for the figures of a route that the mock cannot read. */
export const NEEDS_MODEL = 'needs a real model';

const wholes = new Intl.NumberFormat('en-US', { maximumFractionDigits: 0 });
const counts = new Intl.NumberFormat('en-US');
const amounts = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });
const cents = new Intl.NumberFormat('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const words = new Intl.NumberFormat('en-US', {
  notation: 'compact',
  compactDisplay: 'long',
  maximumSignificantDigits: 3,
});
const SYMBOLS: Record<string, string> = { USD: '$', CNY: 'CN¥', EUR: '€' };

export function whole(value: number | null): string {
  return value === null ? NONE : wholes.format(value);
}

/** "34.1 million" */
export function roughly(value: number): string {
  return words.format(value);
}

export function decimal(value: number | null): string {
  return value === null ? NONE : value.toFixed(1);
}

/** Never rounds to 0% or 100%, which would say "none" or "all". */
export function percent(share: number | null): string {
  if (share === null) return NONE;
  const rounded = Math.round(share * 100);
  if (rounded === 0 && share > 1e-9) return '<1%';
  return rounded === 100 && share < 1 - 1e-9 ? '>99%' : `${rounded}%`;
}

/** A difference of shares, such as "5 points". */
export function points(share: number): string {
  return count(Number((share * 100).toFixed(1)), 'point');
}

export function signed(value: number, digits = 1): string {
  const rounded = Number(value.toFixed(digits));
  return `${rounded > 0 ? '+' : ''}${rounded.toFixed(digits)}`;
}

/** "78% (60–91)" */
export function withInterval(share: Interval | null): string {
  if (!share) return NONE;
  return `${percent(share.value)} (${Math.round(share.low * 100)}–${Math.round(share.high * 100)})`;
}

/** "+9.4 (-5 to +24)", in points. */
export function gapWithInterval(gap: Interval | null): string {
  if (!gap) return NONE;
  return `${signed(gap.value * 100)} (${signed(gap.low * 100, 0)} to ${signed(gap.high * 100, 0)})`;
}

export function pValue(p: number): string {
  return p < 0.001 ? '<0.001' : p.toFixed(3);
}

export function duration(ms: number): string {
  return ms < 999.5 ? `${Math.round(ms)}ms` : `${(ms / 1000).toFixed(ms < 9950 ? 1 : 0)}s`;
}

/** Never rounds a miss to 0, which is a hit. */
export function pixels(distance: number | null): string {
  if (distance === null) return NONE;
  return distance > 0 && distance < 0.5 ? '<1px' : `${whole(distance)}px`;
}

/** Puts `~` before a figure that is an estimate. */
export function approximately(estimated: boolean, text: string): string {
  return estimated && /\d/.test(text) ? `~${text}` : text;
}

const symbolOf = (currency: string): string => SYMBOLS[currency] ?? `${currency} `;

/** One amount for each currency, side by side. */
export function money(cost: readonly Money[] | null): string {
  if (cost === null) return 'unknown';
  const each = cost.map(
    ({ amount, currency }) => symbolOf(currency) + (amount < 0.1 ? amounts : cents).format(amount),
  );
  return each.join(' + ') || NONE;
}

/** A forecast, with no more digits than it can bear: "$4.80", "$121" or "$12,100". */
export function roughMoney(cost: Money): string {
  return cost.amount < 10
    ? money([cost])
    : symbolOf(cost.currency) + wholes.format(Number(cost.amount.toPrecision(3)));
}

export function count(n: number, noun: string): string {
  return `${counts.format(n)} ${noun}${n === 1 ? '' : 's'}`;
}

/** "a, b and c", or "a, b and 7 more". */
export function list(names: readonly string[], most = 8, conjunction = 'and'): string {
  const shown = names.length > most ? [...names.slice(0, most), `${names.length - most} more`] : names;
  return shown.length < 2
    ? shown.join('')
    : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}

/** "text ×3 and vision ×1" */
export function listCounts(counts: Record<string, number>): string {
  return list(Object.entries(counts).map(([name, n]) => `${name} ×${whole(n)}`));
}
