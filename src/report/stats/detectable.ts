import jStat from 'jstat';
import { ALPHA } from './interval.js';

const POWER = 0.8;
/** The share of episodes that end differently when played again with nothing changed. */
const FLIPS = 0.1;

/** The fewest losses, with no gain beside them, that the sign-flip test confirms at `level`. */
export const lossesNeeded = (level: number): number => Math.ceil(-Math.log2(level));

/**
 * The smallest gap in success, from 0 to 1, that a one-sided test at `level` shows four times in five. Null when
 * it could show none. It takes the gap to come from whole tasks that one side solves and the other does not.
 * `units` are what the test counts: tasks, unless `unitsPerTask` says that it counts something finer.
 */
export function detectableAt(
  level: number,
  units: number,
  episodesPerUnit: number,
  unitsPerTask = 1,
): number | null {
  if (units < lossesNeeded(level)) return null;
  const [zLevel, zPower] = [jStat.normal.inv(1 - level, 0, 1), jStat.normal.inv(POWER, 0, 1)];
  for (let points = 1; points < 100; points++) {
    const gap = points / 100;
    const noise = ((1 - gap) * FLIPS) / episodesPerUnit;
    const spread =
      zLevel * Math.sqrt(gap + noise) + zPower * Math.sqrt(gap * (1 - gap) * unitsPerTask + noise);
    if (gap * units >= spread * Math.sqrt(units)) return gap;
  }
  return 1;
}

/** The gap between two of a run's columns that it can be expected to show. */
export function detectableDifference(tasks: number, episodesPerTask: number, columns: number): number | null {
  return detectableAt(ALPHA / Math.max(columns * (columns - 1), 2), tasks, episodesPerTask);
}
