import type { TaskInfo } from '../records/run.js';
import { type Column, groupBy, passed, samples } from './columns.js';
import { percent } from './format.js';
import { HEADLINE } from './hybrid.js';
import { everyPair } from './pairs.js';
import { EPSILON, sum, weightedMean } from './stats/mean.js';

/** One column's results on some tasks. `success` is weighted, and null when nothing was scored. */
export interface Cell {
  passed: number;
  scored: number;
  errors: number;
  missing: number;
  success: number | null;
}

/** `share` is of the run's total weight. `cells` are in column order. */
export interface CategoryRow {
  category: string;
  tasks: number;
  share: number;
  cells: Cell[];
}

export interface TaskRow extends Omit<TaskInfo, 'fingerprint'> {
  share: number;
  cells: Cell[];
}

/** `below` is ahead while visual tasks are less than `share` of the mix, and `above` after that. */
export interface Flip {
  below: string;
  above: string;
  share: number;
}

export interface Mix {
  /** Whether tasks differ in weight. */
  weighted: boolean;
  visualShare: number;
  /** Success on other tasks and on visual ones, for the columns that scored both. A mix lies on the line between. */
  lines: { label: string; plain: number; visual: number }[];
  /** Where the lead changes hands, and where text and vision cross. */
  flips: Flip[];
  sentences: string[];
}

const weightOf = (tasks: TaskInfo[]): number => sum(tasks, ({ weight }) => weight);

/** Results by task and by category. `plays` is how many episodes a column plans for each task. */
export function gridOf(
  columns: Column[],
  tasks: TaskInfo[],
  plays: number,
): { tasks: TaskRow[]; categories: CategoryRow[] } {
  const total = weightOf(tasks);
  const played = columns.map(({ episodes }) => groupBy(episodes, ({ task }) => task));
  const rowOf = (some: TaskInfo[]): { share: number; cells: Cell[] } => ({
    share: weightOf(some) / total,
    cells: played.map((episodesOf) => {
      const ended = sum(some, ({ id }) => episodesOf.get(id)?.length ?? 0);
      const groups = some
        .map((task) => ({ task, items: episodesOf.get(task.id)?.filter((e) => e.outcome !== 'error') ?? [] }))
        .filter(({ items }) => items.length > 0);
      const scored = sum(groups, ({ items }) => items.length);
      return {
        passed: sum(groups, ({ items }) => sum(items, passed)),
        scored,
        errors: ended - scored,
        missing: some.length * plays - ended,
        success: weightedMean(samples(groups, passed)),
      };
    }),
  });
  return {
    tasks: tasks.map((task) => {
      const { id, category, visual, weight } = task;
      return { id, category, visual, weight, ...rowOf([task]) };
    }),
    categories: [...groupBy(tasks, ({ category }) => category)].map(([category, some]) => ({
      category,
      tasks: some.length,
      ...rowOf(some),
    })),
  };
}

export function mixOf(columns: Column[], tasks: TaskInfo[]): Mix {
  const lines = columns.flatMap((column) => {
    const successOn = (visual: boolean): number | null => {
      const groups = column.tasks.filter(({ task }) => task.visual === visual);
      return weightedMean(samples(groups, passed));
    };
    const [plain, visual] = [successOn(false), successOn(true)];
    return plain === null || visual === null ? [] : { column, plain, visual };
  });
  const flips = everyPair(lines).flatMap(([a, b]): Flip[] => {
    const [onPlain, onVisual] = [a.plain - b.plain, a.visual - b.visual];
    if (onPlain * onVisual > -(EPSILON ** 1.5)) return [];
    const share = onPlain / (onPlain - onVisual);
    const at = ({ plain, visual }: typeof a): number => plain + (visual - plain) * share;
    const leads = lines.every((line) => at(line) <= at(a) + EPSILON);
    const pure = [HEADLINE.text, HEADLINE.vision].every((r) => r === a.column.route || r === b.column.route);
    if (!leads && !(pure && a.column.model === b.column.model)) return [];
    const [below, above] = onPlain > 0 ? [a, b] : [b, a];
    return [{ below: below.column.label, above: above.column.label, share }];
  });
  flips.sort((a, b) => a.share - b.share);
  const visualShare = weightOf(tasks.filter(({ visual }) => visual)) / weightOf(tasks);
  return {
    weighted: new Set(tasks.map(({ weight }) => weight)).size > 1,
    visualShare,
    lines: lines.map(({ column, plain, visual }) => ({ label: column.label, plain, visual })),
    flips,
    sentences: flips.map(
      ({ below, above, share }) =>
        `${above} overtakes ${below} when over ${percent(share)} of tasks are visual; here ${percent(visualShare)} are.`,
    ),
  };
}
