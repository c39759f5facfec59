// The order of a table's rows, and which way round it goes when a run has many routes.
import { groupBy } from '../../base/values.js';
import type { Analysis } from '../analysis/analysis.js';
import type { CategoryRow, TaskRow } from '../analysis/task-results.js';

export const MOST_ACROSS = 5;
const MOST_CATEGORIES_ACROSS = 12;

/** Whether there are too many routes and models to set side by side. */
export function isCrowded({ columns, routesNeedModel }: Analysis): boolean {
  return columns.length + routesNeedModel.length > MOST_ACROSS;
}

/** Whether the table of categories has a column for each category and a row for each route, not the reverse. */
export function categoriesGoAcross(analysis: Analysis): boolean {
  const { categories, columns, routesNeedModel } = analysis;
  const fit = categories.length <= Math.max(MOST_CATEGORIES_ACROSS, columns.length);
  return fit && (isCrowded(analysis) || routesNeedModel.length > 0);
}

/**
 * Puts first the rows with the widest gap in success between two routes of one model, or between two models if each has
 * one route. Rows with equal gaps keep their order.
 */
function widestGapFirst<Row extends CategoryRow | TaskRow>(rows: Row[], { columns }: Analysis): Row[] {
  const indexes = columns.map((_, index) => index);
  const byModel = [...groupBy(indexes, (index) => columns[index]!.model).values()];
  const groups = byModel.length < columns.length ? byModel : [indexes];
  const gapOf = ({ cells }: Row): number => {
    const gaps = groups.map((group) => {
      const successes = group.flatMap((index) => cells[index]!.success ?? []);
      return Math.max(0, ...successes) - Math.min(1, ...successes);
    });
    // Rounded, so that 1 - 2/3 and 1/3 are equal gaps.
    return Math.round(Math.max(0, ...gaps) * 1e9);
  };
  return rows
    .map((row) => ({ row, gap: gapOf(row) }))
    .sort((a, b) => b.gap - a.gap)
    .map(({ row }) => row);
}

export const categoriesByGap = (analysis: Analysis): CategoryRow[] =>
  widestGapFirst(analysis.categories, analysis);

/** Tasks that were played once have a gap of all or nothing, so equal gaps follow the order of their categories. */
export function tasksByGap(analysis: Analysis): TaskRow[] {
  const tasksOf = groupBy(analysis.tasks, ({ category }) => category);
  const byCategory = categoriesByGap(analysis).flatMap(({ category }) => tasksOf.get(category)!);
  return widestGapFirst(byCategory, analysis);
}
