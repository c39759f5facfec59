// How the ranking would change with the share of visual tasks. If text passes all other tasks and no visual one,
// and vision passes 80% and 100%, vision is ahead once a sixth of the tasks are visual.
import { groupBy, sum } from '../../base/values.js';
import { type Column, passed, samples } from './columns.js';
import { list, percent } from '../format.js';
import type { TaskRow } from './task-results.js';
import { everyPair } from './pairs.js';
import { EPSILON, weightedMean } from '../stats/mean.js';

/** A column's success on non-visual (`plain`) and on visual tasks. Any mix of them lies on the line between the two. */
export interface MixLine {
  label: string;
  plain: number;
  visual: number;
}

/** `below` is ahead while visual tasks are less than `share` of the mix, and `above` after that. */
export interface Crossover {
  below: string;
  above: string;
  share: number;
}

export interface Mix {
  /** Whether tasks differ in weight. */
  weighted: boolean;
  visualShare: number;
  /** For the columns that scored both kinds of task. */
  lines: MixLine[];
  /** Where the leader changes, and where text and vision cross. Of lines that coincide, only the first is named. */
  flips: Crossover[];
  sentences: string[];
}

/** Lines in groups that coincide. */
export function groupCoinciding<T extends MixLine>(lines: T[]): T[][] {
  return [...groupBy(lines, ({ plain, visual }) => `${plain.toFixed(9)} ${visual.toFixed(9)}`).values()];
}

export const successAt = ({ plain, visual }: MixLine, share: number): number =>
  plain + (visual - plain) * share;

export function mixOf(columns: Column[], tasks: TaskRow[]): Mix {
  const lines = columns.flatMap(({ label, route, model, tasks: groups }) => {
    const successOn = (visual: boolean): number | null => {
      const some = groups.filter(({ task }) => task.visual === visual);
      return weightedMean(samples(some, passed));
    };
    const [plain, visual] = [successOn(false), successOn(true)];
    return plain === null || visual === null ? [] : { label, route, model, plain, visual };
  });
  const crossings = everyPair(groupCoinciding(lines)).flatMap(([ones, others]) => {
    const [a, b] = [ones[0]!, others[0]!];
    const [onPlain, onVisual] = [a.plain - b.plain, a.visual - b.visual];
    // Two lines cross only if each is ahead at one end.
    if (onPlain * onVisual > -(EPSILON ** 1.5)) return [];
    const share = onPlain / (onPlain - onVisual);
    const leads = lines.every((line) => successAt(line, share) <= successAt(a, share) + EPSILON);
    const textOrVision = (some: typeof lines): typeof lines =>
      some.filter(({ route }) => route === 'text' || route === 'vision');
    const textMeetsVision = textOrVision(ones).some((one) =>
      textOrVision(others).some(({ model }) => model === one.model),
    );
    if (!leads && !textMeetsVision) return [];
    const [below, above] = (onPlain > 0 ? [ones, others] : [others, ones]).map((group) =>
      (leads ? group : textOrVision(group)).map(({ label }) => label),
    );
    return { below: below!, above: above!, share };
  });
  crossings.sort((a, b) => a.share - b.share);
  const visualShare = sum(tasks, ({ visual, share }) => (visual ? share : 0));
  return {
    weighted: new Set(tasks.map(({ weight }) => weight)).size > 1,
    visualShare,
    lines: lines.map(({ label, plain, visual }) => ({ label, plain, visual })),
    flips: crossings.map(({ below, above, share }) => ({ below: below[0]!, above: above[0]!, share })),
    sentences: crossings.map(
      ({ below, above, share }) =>
        `${list(above, 3)} ${above.length > 1 ? 'overtake' : 'overtakes'} ${list(below, 3)} when over ${percent(share)} of tasks are visual; here ${percent(visualShare)} are.`,
    ),
  };
}
