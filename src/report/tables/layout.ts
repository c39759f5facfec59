// Which way round tables go when a run has many routes.
import type { Analysis } from '../analysis/analysis.js';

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
