// The server side of the back-office apps: an episode's records, and the check on what became of them.
//
//   const { data, api, checks } = serveDatabase({ tables }, [{ update: 'tickets', ids: [7], values: { status: 'Solved' } }]);
//
// A page sends changes in that same form. The check holds when the records end as the expected changes alone
// would leave them, so a missed or extra change fails, and a mistake that was put right does not.
import { z } from 'zod';
import { normalizeText } from '../../src/base/text.js';
import type { Check, Setup } from '../../src/tasks/index.js';

const valuesSchema = z.record(z.string(), z.union([z.string(), z.number()]));
const changeSchema = z.union([
  z.object({ update: z.string(), ids: z.array(z.number()), values: valuesSchema }),
  z.object({ insert: z.string(), values: valuesSchema }),
  z.object({ remove: z.string(), ids: z.array(z.number()) }),
]);
const saveSchema = z.object({ changes: z.array(changeSchema) });
const jobSchema = z.object({ name: z.string(), fields: valuesSchema });

export type Values = z.infer<typeof valuesSchema>;
export type Change = z.infer<typeof changeSchema>;
export type Row = Values & { id: number };
/** A row that has at least these columns of text and of numbers. */
export type RowWith<Text extends string, Figure extends string = never> = Row &
  Record<Text, string> &
  Record<Figure, number>;
export type Tables = Record<string, Row[]>;

export interface Database {
  tables: Tables;
  /** Table → the values that a new row starts with. */
  defaults?: Record<string, Values>;
  /** Name → the result of a slow job, which no page can get until the job's time is up. */
  jobs?: Record<string, (fields: Values) => unknown>;
}

/** Long enough that a page is observed while it waits, and short enough to keep a keyless run quick. */
const JOB_MS = 1000;

export const idsOf = (rows: { id: number }[]): number[] => rows.map(({ id }) => id);

export const nextId = (rows: { id: number }[]): number => Math.max(0, ...idsOf(rows)) + 1;

function apply({ tables, defaults }: Database, change: Change): void {
  if ('insert' in change) {
    const rows = tables[change.insert] ?? [];
    rows.unshift({ ...defaults?.[change.insert], ...change.values, id: nextId(rows) });
  } else if ('update' in change) {
    for (const row of tables[change.update] ?? [])
      if (change.ids.includes(row.id)) Object.assign(row, change.values, { id: row.id });
  } else {
    tables[change.remove] = (tables[change.remove] ?? []).filter(({ id }) => !change.ids.includes(id));
  }
}

/** What is typed counts in any case and spacing, with or without a final full stop. */
const comparable = (value: string | number = ''): string =>
  normalizeText(String(value))
    .replace(/\s+/g, ' ')
    .replace(/[.。]$/, '');

const differingKeys = (one: Values, other: Values): string[] =>
  Object.keys({ ...one, ...other }).filter(
    (key) => key !== 'id' && comparable(one[key]) !== comparable(other[key]),
  );

/** Each way in which a table is not as expected, in words. */
function differences(table: string, original: Row[], expected: Row[], actual: Row[]): string[] {
  // A new row's id depends on the order of the work, so new rows are known by their values.
  const isNew = (row: Row): boolean => !original.some(({ id }) => id === row.id);
  const isSame = (one: Row, other: Row): boolean =>
    isNew(one) ? isNew(other) && differingKeys(one, other).length === 0 : one.id === other.id;
  const unmatched = [...actual];
  const faults = expected.flatMap((wanted) => {
    const index = unmatched.findIndex((row) => isSame(wanted, row));
    if (index < 0) return `${table} lacks ${JSON.stringify(wanted)}`;
    const [found] = unmatched.splice(index, 1) as [Row];
    return differingKeys(wanted, found).map(
      (key) => `${table} ${found.id} has ${key} "${found[key] ?? ''}", not "${wanted[key] ?? ''}"`,
    );
  });
  return [...faults, ...unmatched.map((row) => `${table} should not have ${JSON.stringify(row)}`)];
}

function endsWith(database: Database, changes: Change[]): Check {
  const original = structuredClone(database.tables);
  return {
    kind: 'state',
    expects: changes,
    fault() {
      const expected = { ...database, tables: structuredClone(original) };
      for (const change of changes) apply(expected, change);
      const faults = Object.entries(original).flatMap(([table, rows]) =>
        differences(table, rows, expected.tables[table]!, database.tables[table]!),
      );
      return faults.length === 0 ? undefined : `The records are not as the goal asks: ${faults.join('; ')}.`;
    },
  };
}

function jobApi({ jobs = {} }: Database): Setup['api'] {
  const started: { dueAt: number; result: unknown }[] = [];
  return {
    'start-job'(request) {
      const { name, fields } = jobSchema.parse(request);
      started.push({ dueAt: performance.now() + JOB_MS, result: jobs[name]?.(fields) });
      return { job: started.length - 1 };
    },
    'job-status'(request) {
      const job = started[Number(request.job)];
      return job && performance.now() >= job.dueAt ? { done: true, result: job.result } : { done: false };
    },
  };
}

/** Serves the records for one episode, which passes when exactly the `expected` changes have been made. */
export function serveDatabase(database: Database, expected: Change[]): Setup {
  return {
    data: database.tables,
    api: {
      ...jobApi(database),
      save(request) {
        for (const change of saveSchema.parse(request).changes) apply(database, change);
        return database.tables;
      },
    },
    checks: [endsWith(database, expected)],
  };
}
