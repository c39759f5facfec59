import type { Analysis } from './analysis.js';
import { type Pair, pairsWith } from './pairs.js';

// What the outputs show, and which way round, when a run has many columns.

export const MOST_ACROSS = 5;
const MOST_CATEGORIES_ACROSS = 12;

/** Whether there are too many routes and models to set side by side. */
export function isCrowded({ columns, routesNeedModel }: Analysis): boolean {
  return columns.length + routesNeedModel.length > MOST_ACROSS;
}

/** Whether the table of categories has a row, not a column, for each route. */
export function routesRunDown(analysis: Analysis): boolean {
  const { categories, columns, routesNeedModel } = analysis;
  const fit = categories.length <= Math.max(MOST_CATEGORIES_ACROSS, columns.length);
  return fit && (isCrowded(analysis) || routesNeedModel.length > 0);
}

/**
 * All pairs while they are few, and else the leader's, with words that say so. The correction is over all pairs,
 * so picking the leader after the fact flatters no p-value.
 */
export function shownPairs({ pairs, columns, complete }: Analysis): { pairs: Pair[]; which: string | null } {
  if (columns.length <= MOST_ACROSS) return { pairs, which: null };
  // An unfinished run ranks nothing, so it has no leader.
  const first = columns[0]!.label;
  if (!complete) return { pairs: pairsWith(first, pairs), which: `${first} against each of the others` };
  const leader = columns.reduce((a, b) => ((b.success?.value ?? -1) > (a.success?.value ?? -1) ? b : a));
  return {
    pairs: pairsWith(leader.label, pairs),
    which: `${leader.label}, with the highest success, against each of the others`,
  };
}
