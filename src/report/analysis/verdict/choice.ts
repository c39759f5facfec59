// What the verdict and the stopping rule both judge a column by: its price, and how far it may be behind a rival.
import type { Episode } from '../../../records/episode.js';
import type { RunInfo } from '../../../records/run.js';
import { money, whole } from '../../format.js';
import { upperBound } from '../../stats/interval.js';
import { EPSILON, weightedMean } from '../../stats/mean.js';
import { alphaOf, type Column, passed, samples } from '../columns.js';
import { sharedCurrency, tokensOf } from '../figures.js';
import { greatestLead } from '../pairs.js';

/** A route that passes less than this is of no use, however cheap and however close to the best. */
export const LEAST_SUCCESS = 0.1;

const meanOf = ({ tasks }: Column, of: (episode: Episode) => number): number =>
  weightedMean(samples(tasks, of)) ?? 0;

export const successOf = (column: Column): number => meanOf(column, passed);

export interface Pricing {
  /** False for the tokens of several models, which do not say what is cheaper. */
  ranks: boolean;
  perEpisode(column: Column): number;
  /** Such as "$0.02" or "about 5,000 tokens". */
  describe(amount: number, isForecast?: boolean): string;
}

/** In money if all of it is known in one currency, and else in tokens. */
export function pricingOf(columns: Column[], { settings }: RunInfo): Pricing {
  const episodes = columns.flatMap(({ scored }) => scored);
  const currency = sharedCurrency(episodes.map(({ cost }) => cost));
  const isEstimate = currency === null && episodes.some(({ tokens }) => tokens.estimated);
  return {
    ranks: currency !== null || (settings.models.length === 1 && !settings.textModel),
    perEpisode: (column) => meanOf(column, currency === null ? tokensOf : ({ cost }) => cost?.amount ?? 0),
    describe: (amount, isForecast) =>
      (isForecast || isEstimate ? 'about ' : '') +
      (currency === null ? `${whole(amount)} tokens` : money([{ amount, currency }])),
  };
}

/** The columns that could be recommended, cheapest first. If price cannot rank them, highest success first. */
export function byPreference(columns: Column[], pricing: Pricing): Column[] {
  return columns
    .filter((column) => successOf(column) >= LEAST_SUCCESS - EPSILON)
    .map((column) => ({ column, rank: pricing.ranks ? pricing.perEpisode(column) : -successOf(column) }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ column }) => column);
}

/**
 * An upper bound on how far `a` is ahead of `b`, or what it would be with `copies` times the tasks. All but one of a
 * run's columns could be wrongly cleared by such a bound, so they share the 5% between them.
 */
export function leadBound(a: Column, b: Column, info: RunInfo, copies = 1): number {
  const { routes, models } = info.settings;
  return upperBound(greatestLead(a, b), 1, alphaOf(info) / (routes.length * models.length - 1), copies);
}

/** The narrowest margin that a column is shown to be within: of every rival, and so of whichever is truly best. */
export function marginShown(column: Column, columns: Column[], info: RunInfo, copies = 1): number {
  const rivals = columns.filter((rival) => rival !== column);
  return Math.max(...rivals.map((rival) => leadBound(rival, column, info, copies)));
}
