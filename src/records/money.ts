import type { Money } from './episode.js';

/** One sum for each currency, since they are never added together. One unknown part leaves the whole unknown. */
export function sumByCurrency(costs: (Money | null)[]): Money[] | null {
  const sums = new Map<string, number>();
  for (const cost of costs) {
    if (!cost) return null;
    sums.set(cost.currency, (sums.get(cost.currency) ?? 0) + cost.amount);
  }
  return [...sums].map(([currency, amount]) => ({ amount, currency }));
}
