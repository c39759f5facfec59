// Made-up values, in shapes that stay legible in a screenshot. No word in a list contains another.
import type { Random } from '../../src/tasks/index.js';

const list = (words: string): string[] => words.trim().split(/\s+/);

export const WORDS = list(`
  maple cedar harbor meadow canyon forest garden summer winter copper marble pepper walnut lemon
  rocket candle basket anchor desert temple tunnel ladder pocket carpet magnet parrot badger cactus`);
export const CITIES = list(`
  Boston Denver Madrid Vienna Prague Geneva Sydney Ottawa Dakar Porto Bergen Osaka
  Nantes Austin Tucson Perth Hanover Warsaw Athens Zagreb Bremen Dayton Quebec Durban`);
const FIRST_NAMES = list(`
  Anna Bruno Carmen Derek Emma Farah Greta Hugo Jonas Karen Marco Nadia Oscar Petra Rosa Samuel Tomas Vera`);
const LAST_NAMES = list(`
  Baker Castro Dawson Evans Foster Gomez Harper Jensen Kramer Mendez Novak Parker Reyes Santos Turner Weber`);
const TRADES = list('Foods Motors Paper Books Freight Energy Toys Garments');

export const PEOPLE: string[] = FIRST_NAMES.flatMap((first) => LAST_NAMES.map((last) => `${first} ${last}`));

export const capitalised = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

/** People who share neither a first nor a last name. */
export function people(random: Random, count: number): string[] {
  const lastNames = random.sample(LAST_NAMES, count);
  return random.sample(FIRST_NAMES, count).map((first, at) => `${first} ${lastNames[at]}`);
}

export const person = (random: Random): string => random.pick(PEOPLE);

export const companies = (random: Random, count: number): string[] =>
  random.sample(WORDS, count).map((word) => `${capitalised(word)} ${random.pick(TRADES)}`);

/** Such as `maple-4821`. */
export const code = (random: Random): string => `${random.pick(WORDS)}-${random.int(2000, 9899)}`;

/** Such as `482.15`. */
export const price = (random: Random): string => (random.int(2000, 98999) / 100).toFixed(2);

/** Such as `2024-03-19`. */
export const day = (random: Random): string =>
  `${random.int(2022, 2025)}-${String(random.int(1, 12)).padStart(2, '0')}-${random.int(13, 28)}`;
