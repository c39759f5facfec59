// Turns a run's records into the figures that every output shows.
import { shardLabel, type Run, type RunInfo, type Sequential } from '../../records/run.js';
import { type Ceiling, ceilingsOf } from './ceiling.js';
import { type ColumnFigures, type Cost, costOf, tokensOf } from './figures.js';
import { count, list, whole } from '../format.js';
import { type CategoryRow, taskResultsOf, type TaskRow } from './task-results.js';
import { type HybridFigures, hybridsOf } from './hybrid.js';
import { type Matchup, matchupsOf } from './matchups.js';
import { type Mix, mixOf } from './mix.js';
import { type Pair } from './pairs.js';
import { describeCostAtVolume, whyCostIsUnknown } from './verdict/saving.js';
import { describeSequential } from './sequential.js';
import { sum } from '../../base/values.js';
import { type VerdictOnTheseTasks, verdictOnTheseTasks } from './verdict/these-tasks.js';
import { type Unfinished, unfinishedOf } from './unfinished.js';
import { evidenceOf, type Verdict, verdictOf } from './verdict/verdict.js';
import { warningsOf } from './warnings.js';

/** Everything that any output shows, as plain JSON. Its strings are raw text: escape them for the medium. */
export interface Analysis {
  kind: RunInfo['kind'];
  /** The run in a line, such as "zhipu:glm-4v-plus: 32 tasks × 3 seeds × 3 routes". */
  title: string;
  /** What a mock or replay run means, in a line that every output shows. Null on a real run. */
  meaning: string | null;
  /** Whether every planned episode has a score. */
  complete: boolean;
  unfinished: Unfinished | null;
  /** The number of episodes that `cost.forVolume` prices. */
  volume: number;
  margin: number;
  /** For other tasks like the run's. `atVolume` is the sentence on what the choice costs and saves. */
  verdict: Verdict & { atVolume: string };
  /** For exactly the run's tasks, where each seed and repeat adds evidence. */
  verdictOnTheseTasks: VerdictOnTheseTasks | null;
  /** Worded to follow "because". Null if every scored episode has a cost. */
  whyCostIsUnknown: string | null;
  /** Errors, missing episodes, a second model, cut prompts, a model not asked for. Every output shows them. */
  warnings: string[];
  /** The chosen tasks that a mock run did not play, for want of a solution. They count in no figure. */
  needModel: string[];
  /** The chosen routes that the mock cannot read. They have no column. */
  routesNeedModel: string[];
  /** Null unless the figures are of one shard. */
  shard: NonNullable<RunInfo['shard']> | null;
  /** Present with `--until-decided`. The first warning says the same in words. */
  sequential?: Sequential;
  /** One for each model × route. */
  columns: ColumnFigures[];
  pairs: Pair[];
  matchups: Matchup[];
  categories: CategoryRow[];
  tasks: TaskRow[];
  mix: Mix;
  ceilings: Ceiling[];
  hybrids: HybridFigures[];
  /** What the recorded episodes used, errors included. Probes and failed calls are in the run's ledger alone. */
  spent: { tokens: number; estimated: boolean; cost: Cost };
}

const RUN_KIND_NOTES: Record<RunInfo['kind'], string | null> = {
  mock: "Mock run: success is whether a route carries enough for a scripted reader, not a model's skill or speed; tokens are estimates of real requests; harness time is real.",
  replay: "Replay: the replies, tokens, cost and model time are the recording's; no model was called.",
  real: null,
};

const TARGETS_REPLAY_NOTE =
  "Replay by targets: the recording's actions were played on today's pages, and tokens were estimated afresh; no model was called, so this is not how one would do now.";

export const meaningOf = (kind: RunInfo['kind'], match?: string): string | null =>
  match === 'targets' ? TARGETS_REPLAY_NOTE : RUN_KIND_NOTES[kind];

function titleOf(info: RunInfo): string {
  const { models, routes, seeds, repeats } = info.settings;
  const part = shardLabel(info);
  const sizes = [count(info.tasks.length, 'task'), count(seeds, 'seed')];
  if (info.sequential?.decided) sizes[0] = `${whole(info.sequential.looked)} of ${sizes[0]}`;
  if (repeats > 1) sizes.push(count(repeats, 'repeat'));
  return `${list(models)}: ${part ? `${part}, from ` : ''}${[...sizes, count(routes.length, 'route')].join(' × ')}`;
}

/** `folder` is where the run is stored, for the command that finishes it. */
export function analyse(run: Run, folder = 'DIR'): Analysis {
  const { info } = run;
  const unfinished = unfinishedOf(run, folder);
  const evidence = evidenceOf(run);
  const { columns, figures, pairs } = evidence;
  // What another mix of tasks or choice of routes would give is a forecast, which only a whole run supports.
  const forecastable = unfinished || shardLabel(info) ? [] : columns;
  const verdict = verdictOf(evidence, folder);
  const results = taskResultsOf(columns, info);
  // An error that came before any reply has no price, and cost nothing.
  const billed = run.episodes.filter((e) => e.outcome !== 'error' || tokensOf(e) > 0);
  return {
    kind: info.kind,
    title: titleOf(info),
    meaning: meaningOf(info.kind, info.source?.match),
    complete: !unfinished,
    unfinished,
    volume: info.volume,
    margin: info.margin,
    verdict: { ...verdict, atVolume: describeCostAtVolume(evidence, verdict.choice) },
    verdictOnTheseTasks: verdictOnTheseTasks(run, verdict, folder),
    whyCostIsUnknown: whyCostIsUnknown(run),
    warnings: [...describeSequential(info, columns), ...warningsOf(run, figures, unfinished)],
    needModel: info.needModel ?? [],
    routesNeedModel: info.routesNeedModel ?? [],
    shard: info.shard ?? null,
    sequential: info.sequential,
    columns: figures,
    pairs,
    matchups: matchupsOf(columns, pairs, info),
    ...results,
    mix: mixOf(forecastable, results.tasks),
    ceilings: ceilingsOf(forecastable, info),
    hybrids: hybridsOf(columns, info),
    spent: {
      tokens: sum(billed, tokensOf),
      estimated: billed.some(({ tokens }) => tokens.estimated),
      cost: costOf(billed, (amountOf) => sum(billed, amountOf)),
    },
  };
}
