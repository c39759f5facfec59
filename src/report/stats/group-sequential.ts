// Pocock's group sequential design. Testing after 30, 42, 59... tasks gives luck several chances to pass a test, so
// every look uses one stricter level, chosen so that the chance of passing at any look is the level asked for.
// With five equally spaced looks, a one-sided 2.5% becomes 0.79% at each.
import jStat from 'jstat';

/** Each look has this many times the tasks of the one before. Closer looks stop sooner, but need a stricter level. */
const GROWTH = 1.4;
const FEWEST_TASKS = 24;

const CELLS = 100;
const LOWEST_Z = -5;
/** The grid cannot resolve looks that are closer than this, and treating them as less alike errs on the strict side. */
const MOST_CORRELATION = 0.98;

/** The numbers of tasks after which to look at the results. The last is all of them. */
export function lookSchedule(tasks: number): number[] {
  const looks = [tasks];
  for (let size = tasks / GROWTH; size >= FEWEST_TASKS; size /= GROWTH) looks.unshift(Math.round(size));
  return looks;
}

/**
 * The chance that a z-score with no true effect exceeds `bound` at some look, by Armitage, McPherson and Rowe's
 * recursion. `paths` holds the chance of each z-score among the runs that have not exceeded it yet.
 */
function chanceOfCrossing(looks: readonly number[], bound: number): number {
  const width = (bound - LOWEST_Z) / CELLS;
  const grid = Array.from({ length: CELLS }, (_, cell) => LOWEST_Z + (cell + 0.5) * width);
  let paths = [{ z: 0, chance: 1 }];
  let crossed = 0;
  for (const [index, size] of looks.entries()) {
    const correlation = Math.min(Math.sqrt((looks[index - 1] ?? 0) / size), MOST_CORRELATION);
    const spread = Math.sqrt(1 - correlation ** 2);
    for (const { z, chance } of paths) crossed += chance * jStat.normal.cdf(correlation * z, bound, spread);
    paths = grid.map((next) => {
      let density = 0;
      for (const { z, chance } of paths)
        density += chance * Math.exp(-(((next - correlation * z) / spread) ** 2) / 2);
      return { z: next, chance: (density * width) / (spread * Math.sqrt(2 * Math.PI)) };
    });
  }
  return crossed;
}

const known = new Map<string, number>();

/** The one-sided level to use at each of these looks, for a chance of `level` over all of them. */
export function nominalLevel(looks: readonly number[], level: number): number {
  const key = `${level} ${looks.join()}`;
  if (!known.has(key)) {
    let [strict, lax] = [level / looks.length, level];
    while (lax / strict > 1.002) {
      const middle = Math.sqrt(strict * lax);
      if (chanceOfCrossing(looks, jStat.normal.inv(1 - middle, 0, 1)) > level) lax = middle;
      else strict = middle;
    }
    known.set(key, strict);
  }
  return known.get(key)!;
}
