import type { Analysis } from '../analysis/analysis.js';
import type { ColumnName } from '../analysis/columns.js';
import type { ColumnFigures, Latency } from '../analysis/figures.js';
import {
  decimal,
  duration,
  gapWithInterval,
  marked,
  money,
  NEEDS_MODEL,
  NONE,
  percent,
  pixels,
  whole,
  withInterval,
} from '../format.js';
import type { Cell } from './grid.js';
import { routesRunDown } from '../analysis/selection.js';
import { type Field, type Table, tableOf } from './tables.js';

export type NameOf = (column: ColumnName) => string;

/** A table with a row for each route, read by the mock or not. */
export function routeTable(
  title: string,
  { columns, routesNeedModel }: Analysis,
  fields: (Field<ColumnFigures> | false)[],
): Table {
  return { ...tableOf(title, columns, fields), unread: routesNeedModel };
}

function successTable(analysis: Analysis, nameOf: NameOf): Table {
  const { columns, mix } = analysis;
  const tokens = (figure: 'perEpisode' | 'perSuccess') => (c: ColumnFigures) =>
    marked(c.tokens.estimated, whole(c.tokens[figure]));
  return routeTable(
    `Success, and means per episode (${mix.weighted ? 'tasks weighted; ' : ''}~ marks an estimate)`,
    analysis,
    [
      ['Route', nameOf],
      ['Success\n(95% CI)', (c) => withInterval(c.success)],
      ['Passed\n/ scored', (c) => `${c.counts.passed}/${c.counts.scored}`],
      columns.some((c) => c.counts.errors) && ['Errors', (c) => whole(c.counts.errors)],
      columns.some((c) => c.counts.missing) && ['Missing', (c) => whole(c.counts.missing)],
      ['Steps', (c) => decimal(c.steps)],
      ['Images', (c) => decimal(c.images)],
      ['Tokens /\nepisode', tokens('perEpisode')],
      ['Tokens /\nsuccess', tokens('perSuccess')],
      ['Observation\ntokens', (c) => marked(true, whole(c.tokens.observation))],
    ],
  );
}

function lenientTable(analysis: Analysis, nameOf: NameOf): Table[] {
  if (!analysis.columns.some(({ lenient }) => lenient)) return [];
  return [
    routeTable("Strict success, beside BrowserGym's lenient rule (any reward above 0)", analysis, [
      ['Route', nameOf],
      ['Strict\n(95% CI)', (c) => withInterval(c.success)],
      ['Lenient\n(95% CI)', (c) => withInterval(c.lenient?.success ?? null)],
      ['Passed only\nleniently', (c) => `${(c.lenient?.passed ?? 0) - c.counts.passed}/${c.counts.scored}`],
    ]),
  ];
}

function costTable({ columns, volume, kind }: Analysis, nameOf: NameOf): Table | string {
  if (!columns.some(({ cost }) => cost.perEpisode?.length))
    return kind === 'mock'
      ? 'Cost: none to show, since a mock has no price.'
      : 'Cost: unknown, for want of a price or of token counts.';
  const cost = (figure: keyof ColumnFigures['cost']) => (c: ColumnFigures) =>
    marked(c.tokens.estimated, money(c.cost[figure]));
  return tableOf('Cost', columns, [
    ['Route', nameOf],
    ['Per episode', cost('perEpisode')],
    ['Per success', cost('perSuccess')],
    [`For ${whole(volume)} episodes`, cost('forVolume')],
  ]);
}

function latencyTable(analysis: Analysis, nameOf: NameOf): Table {
  const { columns, kind } = analysis;
  const phase = (head: string, name: keyof Latency): Field<ColumnFigures> => [
    head,
    ({ latency: { [name]: timing } }) =>
      timing ? `${duration(timing.p50)} / ${duration(timing.p95)}` : NONE,
  ];
  const mock = kind === 'mock';
  return routeTable(`${mock ? 'Harness time' : 'Latency'} per episode (p50 / p95)`, analysis, [
    ['Route', nameOf],
    phase('Observe', 'observe'),
    !mock && phase('Model', 'model'),
    phase('Act', 'act'),
    phase('Settle', 'settle'),
    phase('Total', 'total'),
    !mock && columns.some(({ latency }) => latency.wait?.mean) && phase('Waits,\napart', 'wait'),
    columns.some(({ latency }) => latency.queue?.mean) && phase('CPU queue,\napart', 'queue'),
  ]);
}

/** Passes out of scored episodes, with the weighted rate where that says something else. */
export function cellText({ passed, scored, success }: Cell): string {
  if (success === null) return NONE;
  return `${passed}/${scored}${Math.abs(success - passed / scored) < 0.005 ? '' : ` (${percent(success)})`}`;
}

function categoryTable(analysis: Analysis, nameOf: NameOf): Table {
  const { categories, columns, mix, routesNeedModel } = analysis;
  const title = 'Passed by category';
  if (routesRunDown(analysis))
    return routeTable(title, analysis, [
      ['Route', nameOf],
      ...categories.map(({ category, share, cells }): Field<ColumnFigures> => [
        mix.weighted ? `${category}\n(${percent(share)})` : category,
        (column) => cellText(cells[columns.indexOf(column)]!),
      ]),
    ]);
  return {
    title,
    head: ['Category', ...(mix.weighted ? ['Weight'] : []), ...columns.map(nameOf), ...routesNeedModel],
    rows: categories.map(({ category, share, cells }) => [
      category,
      ...(mix.weighted ? [percent(share)] : []),
      ...cells.map(cellText),
      ...routesNeedModel.map(() => NEEDS_MODEL),
    ]),
  };
}

/** None unless some route clicked by coordinates. */
export function aimTable({ columns, kind }: Analysis, nameOf: NameOf): Table[] {
  const aiming = columns.flatMap((column) => (column.aims ? { ...column.aims, name: nameOf(column) } : []));
  if (aiming.length === 0) return [];
  return [
    tableOf(`Clicks by coordinates${kind === 'mock' ? ', of the scripted reader' : ''}`, aiming, [
      ['Route', ({ name }) => name],
      ['Clicks', ({ clicks }) => whole(clicks)],
      ['Hit', ({ hitShare }) => percent(hitShare)],
      ['Median\nmiss', ({ miss }) => pixels(miss?.p50 ?? null)],
      ['p90\nmiss', ({ miss }) => pixels(miss?.p90 ?? null)],
      ['Corrected', ({ corrected }) => whole(corrected)],
    ]),
  ];
}

/** One or two read best as sentences. */
export function matchupTable({ matchups, columns, kind }: Analysis, nameOf: NameOf): Table | string[] {
  if (matchups.length <= 2) return matchups.map(({ sentence }) => sentence);
  const named = (wanted: string): ColumnFigures => columns.find(({ label }) => label === wanted)!;
  return tableOf('Each variant against its base, and each hybrid against "both"', matchups, [
    ['Route', ({ label }) => nameOf(named(label))],
    ['Against', ({ against }) => named(against).route],
    ['Finding', ({ finding }) => finding],
    ['Relative\nprice', ({ price }) => (price ? `${percent(price.ratio)} ${price.unit}` : NONE)],
    kind === 'mock'
      ? ['Episodes\ngained', ({ gained }) => whole(gained)]
      : ['Points\n(95% CI)', ({ difference }) => gapWithInterval(difference)],
  ]);
}

/** What the terminal and the Markdown summary share. A sentence stands for a table that would be empty or tiny. */
export function mainTables(analysis: Analysis, nameOf: NameOf): (Table | string)[] {
  const tables = [successTable, lenientTable, costTable, latencyTable, aimTable, categoryTable, matchupTable];
  return tables.flatMap<Table | string>((table) => table(analysis, nameOf));
}
