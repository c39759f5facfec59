import jStat from 'jstat';
import { ALPHA } from './interval.js';

const POWER = 0.8;
/** The share of episodes that end differently when played again with nothing changed. */
const FLIPS = 0.1;

/**
 * The smallest gap in success between two columns, from 0 to 1, that a run shows four times in five. Null when
 * it could show none. It takes the gap to come from whole tasks that one column solves and the other does not.
 */
export function detectableDifference(tasks: number, episodesPerTask: number, columns: number): number | null {
  const level = ALPHA / Math.max(columns * (columns - 1), 2);
  if (0.5 ** tasks >= level) return null;
  const [zLevel, zPower] = [jStat.normal.inv(1 - level, 0, 1), jStat.normal.inv(POWER, 0, 1)];
  for (let points = 1; points < 100; points++) {
    const gap = points / 100;
    const noise = ((1 - gap) * FLIPS) / episodesPerTask;
    const spread = zLevel * Math.sqrt(gap + noise) + zPower * Math.sqrt(gap * (1 - gap) + noise);
    if (gap * tasks >= spread * Math.sqrt(tasks)) return gap;
  }
  return 1;
}
