import { stringify } from 'csv-stringify/sync';
import type { Episode, Money, Phases } from '../../records/episode.js';
import type { Run } from '../../records/run.js';
import { type AimFigures, aimsOf } from '../analysis/aims.js';
import type { Analysis } from '../analysis/analysis.js';
import { isScored } from '../analysis/columns.js';
import { type ColumnFigures, type Cost, hasLenientRule, passedLeniently } from '../analysis/figures.js';
import { NEEDS_MODEL } from '../format.js';

type CsvValue = string | number | boolean | null | undefined;
type CsvFields<T> = Record<string, (row: T) => CsvValue>;

const PHASES = ['observe', 'model', 'act', 'settle', 'wait'] as const;

const phasesFor = (queued: boolean): (keyof Phases)[] => (queued ? [...PHASES, 'queue'] : [...PHASES]);

/** Excel needs the byte-order mark to read UTF-8. An unknown figure is an empty cell. `last` rows are given by heading. */
function csv<T>(rows: readonly T[], fields: CsvFields<T>, last: Record<string, CsvValue>[] = []): string {
  const [head, readers] = [Object.keys(fields), Object.values(fields)];
  const cells = rows.map((row) => readers.map((read) => read(row)));
  return stringify([head, ...cells, ...last.map((row) => head.map((name) => row[name]))], {
    bom: true,
    record_delimiter: 'windows',
    escape_formulas: true,
    // Some locales split cells at a semicolon, where a formula could otherwise start.
    quoted_match: /[\r\n\t;]/,
    cast: {
      boolean: String,
      number: (value) => String(Number.isInteger(value) ? value : Number(value.toFixed(8))),
    },
  });
}

/** Costs in two currencies have no one number, so they are left empty beside both currencies' names. */
const only = (cost: Cost): Money | undefined => (cost?.length === 1 ? cost[0] : undefined);

const LENIENT: CsvFields<ColumnFigures> = {
  lenient_passed: (c) => c.lenient?.passed,
  lenient_success: (c) => c.lenient?.success?.value,
  lenient_success_low: (c) => c.lenient?.success?.low,
  lenient_success_high: (c) => c.lenient?.success?.high,
};

function aimFields<T>(of: (row: T) => AimFigures | null): CsvFields<T> {
  return {
    clicks: (row) => of(row)?.clicks,
    hits: (row) => of(row)?.hits,
    hit_share: (row) => of(row)?.hitShare,
    miss_px_p50: (row) => of(row)?.miss?.p50,
    miss_px_p90: (row) => of(row)?.miss?.p90,
    corrected: (row) => of(row)?.corrected,
  };
}

export function summaryCsv(analysis: Analysis): string {
  const { columns, kind, volume, meaning, warnings, needModel, routesNeedModel } = analysis;
  const unplayedRows = routesNeedModel.map((route) => ({
    route,
    model: columns[0]?.model,
    kind,
    note: NEEDS_MODEL,
  }));
  const latency: CsvFields<(typeof columns)[number]> = {};
  for (const phase of [...phasesFor(columns.some((c) => c.latency.queue)), 'total'] as const)
    for (const at of ['p50', 'p95'] as const) latency[`${phase}_ms_${at}`] = (c) => c.latency[phase]?.[at];
  const fields: CsvFields<ColumnFigures> = {
    route: (c) => c.route,
    model: (c) => c.model,
    kind: () => kind,
    planned: (c) => c.counts.planned,
    scored: (c) => c.counts.scored,
    passed: (c) => c.counts.passed,
    failed: (c) => c.counts.failed,
    errors: (c) => c.counts.errors,
    missing: (c) => c.counts.missing,
    ...(needModel.length > 0 ? { tasks_needing_a_real_model: () => needModel.length } : {}),
    success: (c) => c.success?.value,
    success_low: (c) => c.success?.low,
    success_high: (c) => c.success?.high,
    ...(columns.some(({ lenient }) => lenient) ? LENIENT : {}),
    pass_every_repeat: (c) => c.passK.at(-1)?.value,
    steps: (c) => c.steps,
    images: (c) => c.images,
    input_tokens: (c) => c.tokens.input,
    output_tokens: (c) => c.tokens.output,
    observation_tokens: (c) => c.tokens.observation,
    tokens_per_episode: (c) => c.tokens.perEpisode,
    tokens_per_success: (c) => c.tokens.perSuccess,
    tokens_estimated: (c) => c.tokens.estimated,
    currency: (c) => c.cost.perEpisode?.map(({ currency }) => currency).join(' and '),
    cost_per_episode: (c) => only(c.cost.perEpisode)?.amount,
    cost_per_success: (c) => only(c.cost.perSuccess)?.amount,
    volume: () => volume,
    cost_for_volume: (c) => only(c.cost.forVolume)?.amount,
    ...latency,
    ...(columns.some(({ aims }) => aims) ? aimFields<ColumnFigures>(({ aims }) => aims) : {}),
    note: () => [meaning ?? [], warnings].flat().join(' '),
  };
  return csv(columns, fields, unplayedRows);
}

function lenientOutcome(episode: Episode): Episode['outcome'] {
  if (!isScored(episode)) return 'error';
  return passedLeniently(episode) ? 'pass' : 'fail';
}

export function episodesCsv(run: Run): string {
  const { info, episodes } = run;
  const categories = new Map(info.tasks.map(({ id, category }) => [id, category]));
  const times: CsvFields<(typeof episodes)[number]> = {};
  for (const phase of phasesFor(episodes.some(({ ms }) => ms.queue !== undefined)))
    times[`${phase}_ms`] = ({ ms }) =>
      phase === 'model' && info.kind === 'mock' ? null : Math.round(ms[phase] ?? 0);
  const aims = new Map(episodes.filter((e) => e.aims).map((e) => [e, aimsOf([e])]));
  return csv(episodes, {
    task: (e) => e.task,
    category: (e) => categories.get(e.task),
    seed: (e) => e.seed,
    repeat: (e) => e.repeat,
    route: (e) => e.route,
    model: (e) => e.model,
    kind: () => info.kind,
    outcome: (e) => e.outcome,
    ...(hasLenientRule(run) ? { lenient: lenientOutcome } : {}),
    reason: (e) => e.reason,
    steps: (e) => e.steps,
    ...(episodes.some(({ actions }) => actions !== undefined) && { actions: (e) => e.actions ?? e.steps }),
    images: (e) => e.images,
    input_tokens: (e) => e.tokens.input,
    output_tokens: (e) => e.tokens.output,
    cached_tokens: (e) => e.tokens.cached,
    ...(episodes.some(({ tokens }) => tokens.cacheWrites) && {
      cache_write_tokens: (e) => e.tokens.cacheWrites ?? 0,
    }),
    reasoning_tokens: (e) => e.tokens.reasoning,
    observation_tokens: (e) => e.tokens.observation,
    tokens_estimated: (e) => e.tokens.estimated,
    cost: (e) => e.cost?.amount,
    currency: (e) => e.cost?.currency,
    ...times,
    escalations: (e) => e.escalations.map(({ step, cause }) => `${cause} at step ${step}`).join(', '),
    ...(aims.size > 0 ? aimFields<Episode>((e) => aims.get(e) ?? null) : {}),
    bad_replies: (e) => e.replies.bad,
    prompt_cut: (e) => e.promptCut,
    answered_by: (e) => e.answeredBy.join(', '),
    goal: (e) => e.goal,
    answer: (e) => e.answer,
    detail: (e) => e.detail,
    trace: (e) => e.trace,
  });
}
