import type { Episode } from '../../records/episode.js';
import type { RunInfo } from '../../records/run.js';
import { alphaOf, type Column, isHybrid } from './columns.js';
import { sharedCurrency, tokensOf } from './figures.js';
import { count } from '../format.js';
import { countPages, type Pair, paired, pairsWith, sharedLead } from './pairs.js';
import { type Interval, upperBound } from '../stats/interval.js';
import { EPSILON, weightedMean } from '../stats/mean.js';
import { chanceOfGain } from '../stats/paired-test.js';

/** A route against the one that it is meant to stand in for: a variant against its base, or a hybrid against `both`. */
export interface Matchup {
  label: string;
  against: string;
  /** Its success minus the other's. */
  difference: Interval | null;
  /** Episodes that it failed and the other passed, and the reverse. */
  lost: number;
  gained: number;
  /** `matches` is within the margin. Null on a mock run, which judges no route. */
  success: 'better' | 'matches' | 'worse' | 'cannot-tell' | null;
  /** Its price divided by the other's, on the episodes that both scored. Null when the other's is zero. */
  price: { ratio: number; unit: 'cost' | 'tokens'; shownLower: boolean } | null;
  /** The answer in a few words. */
  finding: string;
}

function priceAgainst(own: Column, other: Column, { kind }: RunInfo, level: number): Matchup['price'] {
  const inMoney = sharedCurrency([...own.scored, ...other.scored].map(({ cost }) => cost)) !== null;
  const of = (episode: Episode): number => (inMoney ? (episode.cost?.amount ?? 0) : tokensOf(episode));
  const savings = paired(own, other, (a, b) => (a && b ? of(b) - of(a) : null));
  const theirs = weightedMean(paired(own, other, (a, b) => (a && b ? of(b) : null)));
  if (!theirs) return null;
  const ratio = 1 - (weightedMean(savings) ?? 0) / theirs;
  const shownLower = ratio < 1 - EPSILON && (kind === 'mock' || chanceOfGain(savings) <= level);
  return { ratio, unit: inMoney ? 'cost' : 'tokens', shownLower };
}

function findingOf({ success, lost, price }: Pick<Matchup, 'success' | 'lost' | 'price'>): string {
  if (success === 'worse') return 'shown to be worse';
  if (success === 'cannot-tell') return 'cannot tell yet';
  if (success === null && lost > 0) return `lost ${count(lost, 'episode')}`;
  const standing = success === null ? 'lost nothing' : success === 'better' ? 'beats it' : 'matches it';
  return `${standing}, ${price?.shownLower ? 'for less' : 'with no saving shown'}`;
}

function matchupOf(own: Column, other: Column, pair: Pair, info: RunInfo, level: number): Matchup {
  const wins = (a: Column, b: Column): number =>
    countPages(a, b, (ofA, ofB) => ofA?.outcome === 'pass' && ofB?.outcome === 'fail');
  const judged = (): Matchup['success'] => {
    if (pair.winner) return pair.winner === own.label ? 'better' : 'worse';
    return upperBound(sharedLead(other, own), 1, level) <= info.margin ? 'matches' : 'cannot-tell';
  };
  const figures = {
    label: own.label,
    against: other.label,
    difference: pair.difference,
    lost: wins(other, own),
    gained: wins(own, other),
    success: info.kind === 'mock' ? null : judged(),
    price: priceAgainst(own, other, info, level),
  };
  return { ...figures, finding: findingOf(figures) };
}

export function matchupsOf(columns: Column[], pairs: Pair[], info: RunInfo): Matchup[] {
  const comparisons = columns.flatMap((own) => {
    const rivals = [info.ownRoutes?.[own.route]?.base, isHybrid(own.route, info) && 'both'];
    return pairsWith(own.label, pairs).flatMap((pair) => {
      const other = columns.find(({ label }) => label === pair.b)!;
      return other.model === own.model && rivals.includes(other.route) ? { own, other, pair } : [];
    });
  });
  // Any of them could be wrongly said to match, so they share the 5% between them.
  const level = alphaOf(info) / comparisons.length;
  // A missing score could change any finding, so both columns must be finished.
  return comparisons
    .filter(({ own, other }) => countPages(own, other, (a, b) => !a || !b) === 0)
    .map(({ own, other, pair }) => matchupOf(own, other, pair, info, level));
}
