import type { Episode } from '../../records/episode.js';
import { percentile } from '../stats/mean.js';

/** How well some episodes clicked by coordinates. Every click counts alike, whatever its task's weight. */
export interface AimFigures {
  clicks: number;
  hits: number;
  /** Of the clicks that had a control in view to measure against. Null when none had. */
  hitShare: number | null;
  /** CSS pixels, over the clicks that missed: with the hits, the median would nearly always be 0. */
  miss: { p50: number; p90: number } | null;
  corrected: number;
}

/** Null unless the episodes are of a route that clicks by coordinates, since only those record `aims`. */
export function aimsOf(episodes: readonly Pick<Episode, 'aims'>[]): AimFigures | null {
  if (!episodes.some(({ aims }) => aims)) return null;
  const all = episodes.flatMap(({ aims }) => aims ?? []);
  const distances = all.flatMap(({ miss }) => miss ?? []);
  const misses = distances.filter((distance) => distance > 0);
  const hits = distances.length - misses.length;
  return {
    clicks: all.length,
    hits,
    hitShare: distances.length > 0 ? hits / distances.length : null,
    miss: misses.length > 0 ? { p50: percentile(misses, 0.5), p90: percentile(misses, 0.9) } : null,
    corrected: all.filter(({ corrected }) => corrected).length,
  };
}
