// Sentences that say how large a drop in success the gate could show on a real model.
import { passed } from '../analysis/columns.js';
import { list, points } from '../format.js';
import { detectableAt, lossesNeeded } from '../stats/detectable.js';
import { EPSILON } from '../stats/mean.js';
import { type MatchedColumn, type PairGroup, meanOnEachSide } from './change.js';
import { successLevels } from './checks.js';

/** Only what the baseline passed at least once can be lost. */
const losable = (units: PairGroup[]): number =>
  units.filter(({ items }) => items.some(({ base }) => passed(base))).length;

/** Null unless the baseline passed too little for even a total loss to fail the gate, overall or on some route. */
export function tooSmallWarning(columns: MatchedColumn[]): string | null {
  const { together, alone } = successLevels(columns.length);
  const all = losable(columns.flatMap(({ units }) => units));
  const remedy =
    'Add tasks or seeds; repeats do not count. A replay is not affected, since any loss fails it.';
  if (all < lossesNeeded(together))
    return `The baseline is too small for the gate to show even a total loss: that takes ${lossesNeeded(together)} passes over tasks, seeds and routes, and it has ${all}. ${remedy}`;
  const weak = columns.filter(({ units }) => losable(units) < lossesNeeded(alone)).map(({ label }) => label);
  if (weak.length === 0) return null;
  return `The baseline is too small for the gate to be sure of showing a total loss on one route alone: that takes ${lossesNeeded(alone)} passes over tasks and seeds, and it has fewer on ${list(weak, 20)}. ${remedy}`;
}

/**
 * The drop that the test shows four times in five at `level`, or null if the baseline has less than that to lose.
 * Repeats are given no credit, since they may all flip together.
 */
function detectableDrop(units: PairGroup[], level: number): number | null {
  const tasks = new Set(units.map(({ task }) => task.id)).size;
  const drop = detectableAt(level, units.length, 1, units.length / tasks);
  if (drop === null || losable(units) < lossesNeeded(level)) return null;
  return drop <= meanOnEachSide(units, passed).base + EPSILON ? drop : null;
}

/** What a verdict of "no regression" is worth. */
export function describeSensitivity(columns: MatchedColumn[]): string[] {
  if (columns.length === 0) return [];
  const { together, alone } = successLevels(columns.length);
  const overall = detectableDrop(
    columns.flatMap(({ units }) => units),
    together,
  );
  const single = columns.map(({ units }) => detectableDrop(units, alone));
  const onOne =
    columns.length > 1 && single.every((drop) => drop !== null)
      ? `, or ${points(Math.max(...single))} on one alone`
      : '';
  const sentence =
    overall === null
      ? 'A real model is noisy, and the baseline passed too few tasks for the test to be counted on, however large the drop.'
      : `A real model is noisy: the test can show a drop of about ${points(overall)}${columns.length > 1 ? ' on all routes' : ''}${onOne}, and may miss a smaller one.`;
  return [sentence, tooSmallWarning(columns) ?? []].flat();
}
