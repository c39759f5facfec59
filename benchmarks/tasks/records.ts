// Helps a task to make the records of a back-office app.
import type { Random } from '../../src/tasks/index.js';
import type { Values } from './database.js';

/** The day on which every back-office app is used. */
export const TODAY = '2025-03-28';

/** Such as `2025-03-19`. A negative count gives a day to come. */
export const daysAgo = (days: number): string =>
  new Date(Date.parse(TODAY) - days * 86_400_000).toISOString().slice(0, 10);

/** `count` rising numbers from about `start`, with gaps as real ids have. */
export function serialNumbers(random: Random, start: number, count: number): number[] {
  let last = start + random.int(0, 600);
  return Array.from({ length: count }, () => (last += random.int(1, 9)));
}

export const toCents = (amount: number): number => Math.round(amount * 100) / 100;

export const otherThan = <T>(items: readonly T[], ...excluded: T[]): T[] =>
  items.filter((item) => !excluded.includes(item));

/**
 * Makes `count` rows, and no others, fit a filter, and returns them. For each of the filter's columns, two
 * more rows differ from it in that column alone, so that leaving out any part of the filter gives wrong rows.
 * `alternatives` has the values that each of those columns can take.
 */
export function arrangeMatches<Row extends Values, Key extends keyof Row>(
  random: Random,
  rows: Row[],
  count: number,
  filter: Pick<Row, Key>,
  alternatives: { [Column in Key]: readonly Row[Column][] },
): Row[] {
  const keys = Object.keys(filter) as Key[];
  const shuffled = random.shuffle(rows);
  const matches = shuffled.splice(0, count);
  for (const row of [...matches, ...shuffled.slice(0, 2 * keys.length)]) Object.assign(row, filter);
  shuffled.forEach((row, index) => {
    if (!keys.every((key) => row[key] === filter[key])) return;
    const key = keys[index % keys.length]!;
    row[key] = random.pick(otherThan(alternatives[key], filter[key]));
  });
  return matches;
}
