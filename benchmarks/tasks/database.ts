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
const comparable = (value: string | number = ''): string => normalizeText(String(value)).replace(/\s+/g, ' ').replace(/[.。]$/, '');

/** Each way in which a table is not as expected, in words. */
function differences(table: string, expected: Row[], actual: Row[]): string[] {
  const ids = new Set(idsOf([...expected, ...actual]));
  return [...ids].flatMap((id) => {
    const [wanted, found] = [expected, actual].map((rows) => rows.find((row) => row.id === id));
    if (!found) return `${table} ${id} is missing: expected ${JSON.stringify(wanted)}`;
    if (!wanted) return `${table} ${id} should not exist: ${JSON.stringify(found)}`;
    return Object.keys({ ...wanted, ...found })
      .filter((key) => comparable(wanted[key]) !== comparable(found[key]))
      .map((key) => `${table} ${id} has ${key} "${found[key] ?? ''}", expected "${wanted[key] ?? ''}"`);
  });
}

function endsWith(live: Tables, expected: Tables, changes: Change[]): Check {
  return {
    kind: 'state',
    expects: changes,
    fault() {
      const found = Object.entries(expected).flatMap(([table, rows]) => differences(table, rows, live[table] ?? []));
      return found.length === 0 ? undefined : `The records are not as the goal asks: ${found.join('; ')}.`;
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
  const outcome = { ...database, tables: structuredClone(database.tables) };
  for (const change of expected) apply(outcome, change);
  return {
    data: database.tables,
    api: {
      ...jobApi(database),
      save(request) {
        for (const change of saveSchema.parse(request).changes) apply(database, change);
        return database.tables;
      },
    },
    checks: [endsWith(database.tables, outcome.tables, expected)],
  };
}
