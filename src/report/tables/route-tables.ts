// The tables of each route's own figures. One that has nothing to show has no rows, and no medium draws it.
import type { Analysis } from '../analysis/analysis.js';
import type { ColumnName } from '../analysis/columns.js';
import type { ColumnFigures, Latency } from '../analysis/figures.js';
import type { CategoryRow, ResultCounts } from '../analysis/task-results.js';
import {
  decimal,
  duration,
  approximately,
  money,
  NONE,
  percent,
  pixels,
  whole,
  withInterval,
} from '../format.js';
import { categoriesByGap, categoriesGoAcross } from './layout.js';
import { type Table, type TableField, tableOf } from './tables.js';

/** How a medium draws the few cells that can be more than text. */
export interface CellStyle<Markup = never> {
  name: (column: ColumnName) => string | Markup;
  /** One column's success minus another's. */
  difference: (a: ColumnName, b: ColumnName) => string | Markup;
  /** A figure with a lesser one beside or under it. */
  twoFigures: (first: string, second: string) => string | Markup;
  /** Text that stands for a column's success, from 0 to 1. */
  meter: (text: string, success: number, column: ColumnName) => string | Markup;
}

export const TEXT_CELLS: CellStyle = {
  name: ({ label }) => label,
  difference: (a, b) => `${a.label} − ${b.label}`,
  twoFigures: (first, second) => `${first} / ${second}`,
  meter: (text) => text,
};

export type TableDefinition = <Markup>(analysis: Analysis, style: CellStyle<Markup>) => Table<Markup>;

/** A table with a row for each route and model. */
export function routeTable<Markup>(
  title: string,
  { columns, routesNeedModel }: Pick<Analysis, 'columns' | 'routesNeedModel'>,
  style: CellStyle<Markup>,
  fields: (TableField<ColumnFigures, Markup> | false)[],
): Table<Markup> {
  return { ...tableOf(title, columns, [['Route', style.name], ...fields]), routesNeedModel };
}

/** Leaves a table without rows unless some column has the figures that it is about. */
function ifAny(analysis: Analysis, hasFigures: (column: ColumnFigures) => unknown): Analysis {
  return analysis.columns.some(hasFigures) ? analysis : { ...analysis, columns: [] };
}

export const successTable: TableDefinition = (analysis, style) => {
  const { columns, mix } = analysis;
  const title = `Success, and means per episode (${mix.weighted ? 'tasks weighted; ' : ''}~ marks an estimate)`;
  return routeTable(title, analysis, style, [
    ['Success\n(95% CI)', (c) => withInterval(c.success)],
    ['Passed\n/ scored', (c) => `${c.counts.passed}/${c.counts.scored}`],
    columns.some((c) => c.counts.errors) && ['Errors', (c) => whole(c.counts.errors)],
    columns.some((c) => c.counts.missing) && ['Not\nplayed', (c) => whole(c.counts.missing)],
    ['Steps', (c) => decimal(c.steps)],
    ['Images', (c) => decimal(c.images)],
    ['Tokens /\nepisode', ({ tokens }) => approximately(tokens.estimated, whole(tokens.perEpisode))],
    ['Tokens /\nsuccess', ({ tokens }) => approximately(tokens.estimated, whole(tokens.perSuccess))],
    ['Observation\ntokens', ({ tokens }) => approximately(true, whole(tokens.observation))],
  ]);
};

export const lenientTable: TableDefinition = (analysis, style) => {
  const title = "Strict success, beside BrowserGym's lenient rule (any reward above 0)";
  const shown = ifAny(analysis, ({ lenient }) => lenient);
  return routeTable(title, shown, style, [
    ['Strict\n(95% CI)', (c) => withInterval(c.success)],
    ['Lenient\n(95% CI)', (c) => withInterval(c.lenient?.success ?? null)],
    ['Passed only\nleniently', (c) => `${(c.lenient?.passed ?? 0) - c.counts.passed}/${c.counts.scored}`],
  ]);
};

export const repeatTable: TableDefinition = (analysis, style) => {
  const shown = ifAny(analysis, ({ passK }) => passK.length > 1);
  const repeats = analysis.columns[0]?.passK ?? [];
  return routeTable(
    'Passing every time',
    shown,
    style,
    repeats.map(({ k }, index) => [`pass^${k}`, ({ passK }) => percent(passK[index]!.value)]),
  );
};

export const costTable: TableDefinition = (analysis, style) => {
  const cost = (figure: keyof ColumnFigures['cost']) => (c: ColumnFigures) =>
    approximately(c.tokens.estimated, money(c.cost[figure]));
  // A mock has no price. A real model's unknown price is shown as unknown.
  const shown = ifAny(analysis, () => analysis.kind !== 'mock');
  const table = routeTable('Cost', shown, style, [
    ['Per episode', cost('perEpisode')],
    ['Per success', cost('perSuccess')],
    analysis.complete && [`For ${whole(analysis.volume)} episodes`, cost('forVolume')],
  ]);
  const why = analysis.whyCostIsUnknown;
  return why ? { ...table, note: `A cost is unknown because ${why}.` } : table;
};

export function latencyTable<Markup>(analysis: Analysis, style: CellStyle<Markup>): Table<Markup> {
  const phase = (head: string, name: keyof Latency): TableField<ColumnFigures, Markup> => [
    head,
    ({ latency: { [name]: timing } }) =>
      timing ? style.twoFigures(duration(timing.p50), duration(timing.p95)) : NONE,
  ];
  const took = (name: keyof Latency): boolean => analysis.columns.some(({ latency }) => latency[name]?.mean);
  const mock = analysis.kind === 'mock';
  const table = routeTable(`${mock ? 'Harness time' : 'Latency'} per episode (p50 / p95)`, analysis, style, [
    phase('Observe', 'observe'),
    !mock && phase('Model', 'model'),
    phase('Act', 'act'),
    phase('Settle', 'settle'),
    phase('Total', 'total'),
    !mock && took('wait') && phase('Waits,\napart', 'wait'),
    took('queue') && phase('CPU queue,\napart', 'queue'),
  ]);
  const leftOut = mock ? "the scripted reader's time" : 'waits for retries and rate limits';
  return { ...table, note: `The total leaves out ${leftOut}, and any wait for this machine's CPU.` };
}

export const aimTable: TableDefinition = ({ columns, kind }, style) => {
  const aiming = columns.flatMap((column) => (column.aims ? { ...column, ...column.aims } : []));
  return {
    ...tableOf(`Clicks by coordinates${kind === 'mock' ? ', of the scripted reader' : ''}`, aiming, [
      ['Route', style.name],
      ['Clicks', ({ clicks }) => whole(clicks)],
      ['Hit', ({ hitShare }) => percent(hitShare)],
      ['Median\nmiss', ({ miss }) => pixels(miss?.p50 ?? null)],
      ['p90\nmiss', ({ miss }) => pixels(miss?.p90 ?? null)],
      ['Corrected', ({ corrected }) => whole(corrected)],
    ]),
    note: "A hit lands on the control that the model described, or on any control where it described none. Distances are to that control's edge, over the clicks that missed, before any correction.",
  };
};

/** Passes out of scored episodes, with the weighted rate where that says something else. */
export function passesText({ passed, scored, success }: ResultCounts): string {
  if (success === null) return NONE;
  return `${passed}/${scored}${Math.abs(success - passed / scored) < 0.005 ? '' : ` (${percent(success)})`}`;
}

export function categoryTable<Markup>(analysis: Analysis, style: CellStyle<Markup>): Table<Markup> {
  const { columns, mix } = analysis;
  const categories = categoriesByGap(analysis);
  const title = 'Passed by category';
  const cell = ({ cells }: CategoryRow, column: ColumnFigures): string | Markup => {
    const counts = cells[columns.indexOf(column)]!;
    return style.meter(passesText(counts), counts.success ?? 0, column);
  };
  if (categoriesGoAcross(analysis))
    return routeTable(
      title,
      analysis,
      style,
      categories.map((row) => [
        mix.weighted ? `${row.category}\n(${percent(row.share)})` : row.category,
        (column) => cell(row, column),
      ]),
    );
  return tableOf(title, categories, [
    ['Category', ({ category }) => category],
    mix.weighted && ['Weight', ({ share }) => percent(share)],
    ...columns.map((column): TableField<CategoryRow, Markup> => [
      style.name(column),
      (row) => cell(row, column),
    ]),
  ]);
}

export const failureTable: TableDefinition = (analysis, style) => {
  const { columns } = analysis;
  const reasons = (kind: 'failReasons' | 'errorReasons', prefix: string): TableField<ColumnFigures>[] =>
    [...new Set(columns.flatMap((column) => Object.keys(column[kind])))].map((reason) => [
      prefix + reason.replaceAll('-', ' '),
      (column) => whole(column[kind][reason] ?? 0),
    ]);
  return routeTable('What went wrong', analysis, style, [
    ...reasons('failReasons', 'Failed: '),
    ...reasons('errorReasons', 'Error: '),
    ['Bad replies', ({ replies }) => whole(replies.bad)],
    ['Repaired replies', ({ replies }) => whole(replies.repaired)],
  ]);
};
