import type { Analysis } from './analysis.js';
import type { ColumnName } from './columns.js';
import type { ColumnFigures, Latency } from './figures.js';
import { decimal, duration, money, NONE, percent, whole, withInterval } from './format.js';
import type { Cell } from './mix.js';

/** Raw text, for any medium. The first column names the row; a line break in `head` is a good place to wrap. */
export interface Table {
  title: string;
  head: string[];
  rows: string[][];
}

export type NameOf = (column: ColumnName) => string;
export type Field<T> = [head: string, cell: (row: T) => string];

/** A table with a row for each item. Fields that are `false` are left out. */
export function tableOf<T>(title: string, items: readonly T[], fields: (Field<T> | false)[]): Table {
  const shown = fields.filter((field) => field !== false);
  return {
    title,
    head: shown.map(([head]) => head),
    rows: items.map((item) => shown.map(([, cell]) => cell(item))),
  };
}

const marked = (estimated: boolean, text: string): string =>
  estimated && /\d/.test(text) ? `~${text}` : text;

function successTable({ columns, mix }: Analysis, nameOf: NameOf): Table {
  const tokens = (figure: 'perEpisode' | 'perSuccess') => (c: ColumnFigures) =>
    marked(c.tokens.estimated, whole(c.tokens[figure]));
  return tableOf(
    `Success, and means per episode (${mix.weighted ? 'tasks weighted; ' : ''}~ marks an estimate)`,
    columns,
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

function lenientTable({ columns }: Analysis, nameOf: NameOf): Table[] {
  const judged = columns.flatMap((column) => (column.lenient ? { ...column, lenient: column.lenient } : []));
  if (judged.length === 0) return [];
  return [
    tableOf("Strict success, beside BrowserGym's lenient rule (any reward above 0)", judged, [
      ['Route', nameOf],
      ['Strict\n(95% CI)', (c) => withInterval(c.success)],
      ['Lenient\n(95% CI)', (c) => withInterval(c.lenient.success)],
      ['Passed only\nleniently', (c) => `${c.lenient.passed - c.counts.passed}/${c.counts.scored}`],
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

function latencyTable({ columns, kind }: Analysis, nameOf: NameOf): Table {
  const phase = (head: string, name: keyof Latency): Field<ColumnFigures> => [
    head,
    ({ latency: { [name]: timing } }) =>
      timing ? `${duration(timing.p50)} / ${duration(timing.p95)}` : NONE,
  ];
  const mock = kind === 'mock';
  return tableOf(`${mock ? 'Harness time' : 'Latency'} per episode (p50 / p95)`, columns, [
    ['Route', nameOf],
    phase('Observe', 'observe'),
    !mock && phase('Model', 'model'),
    phase('Act', 'act'),
    phase('Settle', 'settle'),
    phase('Total', 'total'),
    !mock && columns.some(({ latency }) => latency.wait?.mean) && phase('Waits, apart', 'wait'),
  ]);
}

/** Passes out of scored episodes, with the weighted rate where that says something else. */
export function cellText({ passed, scored, success }: Cell): string {
  if (success === null) return NONE;
  return `${passed}/${scored}${Math.abs(success - passed / scored) < 0.005 ? '' : ` (${percent(success)})`}`;
}

function categoryTable({ categories, columns, mix }: Analysis, nameOf: NameOf): Table {
  return {
    title: 'Passed by category',
    head: ['Category', ...(mix.weighted ? ['Weight'] : []), ...columns.map(nameOf)],
    rows: categories.map(({ category, share, cells }) => [
      category,
      ...(mix.weighted ? [percent(share)] : []),
      ...cells.map(cellText),
    ]),
  };
}

/** What the terminal and the Markdown summary share. A sentence stands for a table that would be empty. */
export function mainTables(analysis: Analysis, nameOf: NameOf): (Table | string)[] {
  return [successTable, lenientTable, costTable, latencyTable, categoryTable].flatMap<Table | string>(
    (table) => table(analysis, nameOf),
  );
}
