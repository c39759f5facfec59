import type { RunInfo } from '../../records/run.js';

/** The built-in routes that some figures are defined on. */
export const HEADLINE = { text: 'text', vision: 'vision', hybrid: 'hybrid', both: 'both' } as const;

type OwnRoutes = Pick<RunInfo, 'ownRoutes'>;

/** The route that a user's route is a variant of. */
export const baseOf = (route: string, { ownRoutes }: OwnRoutes): string | undefined =>
  ownRoutes?.[route]?.base;

/** Whether a route is hybrid, a variant of it, or a variant of such a variant. */
export function isHybrid(route: string, info: OwnRoutes): boolean {
  // A set's loop also visits what is added during it, and a cycle adds nothing new.
  const line = new Set([route]);
  for (const name of line) line.add(baseOf(name, info) ?? name);
  return line.has(HEADLINE.hybrid);
}
