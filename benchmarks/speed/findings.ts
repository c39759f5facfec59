import { groupBy } from '../../src/base/values.js';
import { NONE } from '../../src/report/format.js';
import type { Table } from '../../src/report/tables/tables.js';
import type { TimedPage } from './page-list.js';
import type { Tool } from './tools/tool.js';

export interface Target {
  measure: string;
  goal: string;
  pages: string;
  measured: string;
  verdict: string;
}

export interface Findings {
  targets: Target[];
  tables: Table[];
}

/** What one page gave. `value` is undefined when there was no peer to compare with. */
export interface Reading {
  page: Pick<TimedPage, 'name'> & { group: string };
  value: number | undefined;
  met: boolean;
}

export const ms = (value?: number): string => value?.toFixed(value < 20 ? 1 : 0) ?? NONE;
export const times = (ratio?: number): string =>
  ratio === undefined ? NONE : `${ratio.toFixed(ratio < 10 ? 2 : 1)}×`;

/** A row for each group of pages. A target is met only if it is met on every page of the group. */
export function judge(measure: string, goal: string, readings: Reading[], show = times): Target[] {
  return [...groupBy(readings, ({ page }) => page.group)].map(([pages, group]) => {
    const values = group.flatMap(({ value }) => value ?? []);
    if (values.length < group.length)
      return { measure, goal, pages, measured: NONE, verdict: 'no peer was run' };
    const range = new Set([show(Math.min(...values)), show(Math.max(...values))]);
    const missed = group.filter(({ met }) => !met).map(({ page }) => page.name);
    const verdict = missed.length > 0 ? `missed on ${missed.join(', ')}` : 'met';
    return { measure, goal, pages, measured: [...range].join(' to '), verdict };
  });
}

/** The lowest figure of any peer over ours: above 1, we are ahead. */
export function lead(figures: Map<Tool, number>, ours: Tool): number | undefined {
  const peers = [...figures].filter(([{ kind }]) => kind === 'peer').map(([, figure]) => figure);
  return peers.length > 0 ? Math.min(...peers) / figures.get(ours)! : undefined;
}

export function pageLabel({ name, group }: TimedPage): string {
  return group === 'held-out' ? `${name} (held out)` : name;
}
