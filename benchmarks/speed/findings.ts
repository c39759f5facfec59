import { groupBy } from '../../src/base/values.js';
import { NONE } from '../../src/report/format.js';
import { percentile } from '../../src/report/stats/mean.js';
import type { Table, TableField } from '../../src/report/tables/tables.js';
import type { TimedPage } from './page-list.js';
import type { Cost } from './timing.js';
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

/** What each tool spent on one page. */
export interface CostRow {
  page: Reading['page'];
  costs: Map<Tool, Cost>;
}

const UNITS = { ms: 'time', cpuMs: 'CPU' };
type Unit = keyof typeof UNITS;

const leadIn = (unit: Unit, { costs }: CostRow, ours: Tool): number | undefined =>
  lead(new Map([...costs].map(([tool, cost]) => [tool, cost[unit]])), ours);

/** The median lead and its range, in time and in CPU, over all the rows and over the held-out ones. */
export function judgeLeads(measure: string, rows: CostRow[], ours: Tool, goal?: number): Target[] {
  const groups = { all: rows, 'held-out': rows.filter(({ page }) => page.group === 'held-out') };
  return (Object.keys(UNITS) as Unit[]).flatMap((unit) =>
    Object.entries(groups).flatMap(([group, some]) => {
      const leads = some.flatMap((row) => leadIn(unit, row, ours) || []);
      if (leads.length === 0) return [];
      const [median, ahead] = [percentile(leads, 0.5), leads.filter((value) => value > 1).length];
      const isMet = median >= (goal ?? 0) && ahead === leads.length;
      return {
        measure: `${measure}, ${UNITS[unit]}`,
        goal: goal ? `${goal}× at the median, and always ahead` : NONE,
        pages: group,
        measured: `${times(median)} (${times(Math.min(...leads))} to ${times(Math.max(...leads))})`,
        verdict: `${goal ? (isMet ? 'met, ' : 'missed, ') : ''}ahead on ${ahead} of ${leads.length}`,
      };
    }),
  );
}

/** A column for each tool, then our leads. `note` adds to a tool's cell. */
export function costFields<Row extends CostRow>(
  tools: Tool[],
  ours: Tool,
  note: (row: Row, tool: Tool) => string = () => '',
): TableField<Row>[] {
  const cell = ({ ms: time, cpuMs }: Cost): string => `${ms(time)} / ${ms(cpuMs || undefined)}`;
  return [
    ['Page', ({ page }) => pageLabel(page)],
    ...tools.map((tool): TableField<Row> => [
      tool.name,
      (row) => cell(row.costs.get(tool)!) + note(row, tool),
    ]),
    ['Lead, time', (row) => times(leadIn('ms', row, ours))],
    ['Lead, CPU', (row) => times(leadIn('cpuMs', row, ours) || undefined)],
  ];
}

export function pageLabel({ name, group }: Reading['page']): string {
  return group === 'held-out' ? `${name} (held out)` : name;
}
