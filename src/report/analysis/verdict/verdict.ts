// Which route to use: the cheapest that is shown to be the best, or shown to be within the margin of the best.
//
// An unfinished run gets advice only if the episodes without a score cannot change it. To find out, the run is
// completed in the most extreme ways: each route in turn passes all its missing episodes for nothing while the
// others fail theirs, and the chosen route fails all of its own while the others pass.
import { type Episode, keyOf } from '../../../records/episode.js';
import { shardLabel, plannedEpisodes, type Run, type RunInfo } from '../../../records/run.js';
import { count, list, percent, points, withInterval } from '../../format.js';
import { EPSILON } from '../../stats/mean.js';
import { byPreference, LEAST_SUCCESS, marginShown, pricingOf } from './choice.js';
import { alphaOf, byColumn, type Column, type ColumnName, columnsOf, isScored } from '../columns.js';
import { type ColumnFigures, figuresOf, tokensOf } from '../figures.js';
import { nextStepOf } from './next-step.js';
import { type Pair, pairsOf } from '../pairs.js';
import { stillPlaying } from '../sequential.js';

export interface Verdict {
  /** `none` is for a mock run, a shard, an unfinished run, and a run with nothing to compare or recommend. */
  kind: 'best' | 'within-margin' | 'cannot-tell' | 'none';
  /** The label of the column to use. */
  choice: string | null;
  /** With `cannot-tell`: about how many more tasks would settle it, if any number would. */
  moreTasks: number | null;
  headline: string;
  /** The sentences that follow the headline. */
  reasons: string[];
  /** With `cannot-tell`: the command that would settle it. The last of the reasons gives its likely cost. */
  command?: string;
}

/** A run with the figures that its verdict rests on. */
export interface Evidence {
  run: Run;
  columns: Column[];
  figures: ColumnFigures[];
  pairs: Pair[];
}

export function evidenceOf(run: Run): Evidence {
  const columns = columnsOf(run);
  const plannedFor = byColumn(plannedEpisodes(run.info));
  const figures = columns.map((column) => figuresOf(column, run, plannedFor(column).length));
  return { run, columns, figures, pairs: pairsOf(columns, alphaOf(run.info)) };
}

interface RatedColumn extends ColumnFigures {
  price: number;
  /** How many more tasks would show it within the margin of every other column: 0 if the run already does. */
  tasksNeeded: number;
}

/** What a forecast counts in, and how many of the evidence's tasks make one. */
interface ForecastUnit {
  name: string;
  tasks: number;
}

const more = (tasks: number, unit: ForecastUnit): string =>
  count(Math.ceil(tasks / unit.tasks), `more ${unit.name}`);

const MOST_TASKS = 100_000;
const MOST_NAMED = 4;

function tasksNeededBy(column: Column, columns: Column[], info: RunInfo): number {
  const clears = (extra: number): boolean =>
    marginShown(column, columns, info, 1 + extra / column.tasks.length) <= info.margin;
  if (clears(0)) return 0;
  if (!clears(MOST_TASKS)) return Infinity;
  let [tooFew, enough] = [0, MOST_TASKS];
  while (enough - tooFew > 1) {
    const middle = Math.floor((tooFew + enough) / 2);
    if (clears(middle)) enough = middle;
    else tooFew = middle;
  }
  return enough;
}

const successOf = ({ success }: ColumnFigures): number => success?.value ?? 0;

function noVerdict(headline: string, ...reasons: string[]): Verdict {
  return { kind: 'none', choice: null, moreTasks: null, headline, reasons };
}

function cannotTell(
  candidates: RatedColumn[],
  standing: string,
  margin: string,
  unit: ForecastUnit,
): Verdict {
  const nearest = candidates.reduce((a, b) => (b.tasksNeeded < a.tasksNeeded ? b : a));
  const moreTasks = nearest.tasksNeeded === Infinity ? null : nearest.tasksNeeded;
  const reasons = [
    standing,
    moreTasks === null
      ? `On these results, no number of ${unit.name}s would show one within ${margin} of the rest.`
      : `If these results hold, about ${more(moreTasks, unit)} would show ${nearest.label} to be within ${margin} of the best.`,
  ];
  return { kind: 'cannot-tell', choice: null, moreTasks, headline: 'Cannot tell yet.', reasons };
}

function verdictOfFinished(
  { run: { info }, columns: all, figures, pairs }: Evidence,
  unit: ForecastUnit,
): Verdict {
  // A dropped column has been shown to be far behind another, so it is neither a candidate nor a rival.
  const columns = stillPlaying(all, info);
  const pricing = pricingOf(columns, info);
  const beatenBy = (label: string): string[] =>
    pairs.filter(({ winner }) => winner === label).map(({ a, b }) => (a === label ? b : a));
  const isBest = ({ label }: ColumnName): boolean =>
    columns.every((rival) => rival.label === label || beatenBy(label).includes(rival.label));
  // Cheapest first, so that every tie goes to the cheaper column.
  const candidates = byPreference(columns, pricing).map((column) => ({
    ...figures[all.indexOf(column)]!,
    price: pricing.perEpisode(column),
    tasksNeeded: isBest(column) ? 0 : tasksNeededBy(column, columns, info),
  }));
  if (candidates.length === 0)
    return noVerdict(`No route passes even ${percent(LEAST_SUCCESS)}, so there is none to recommend.`);
  const leader = candidates.reduce((a, b) => (successOf(b) > successOf(a) + EPSILON ? b : a));
  const beaten = beatenBy(leader.label);
  const tied = candidates.filter((c) => successOf(c) > successOf(leader) - EPSILON).map((c) => c.label);
  // A label with a model in it is long, and a list of them is hard to read.
  const beatenText =
    info.settings.models.length > 1 && beaten.length > 1
      ? `${beaten.length} of the ${all.length - 1} others`
      : list(beaten, MOST_NAMED);
  const standing =
    tied.length > 1
      ? `${list(tied, MOST_NAMED)} share the highest success, ${percent(successOf(leader))}.`
      : `${leader.label} has the highest success, ${withInterval(leader.success)}, and is ${beaten.length > 0 ? `shown to beat ${beatenText}` : 'not shown to beat any other'}.`;
  const margin = points(info.margin);
  const choice = candidates.find(({ tasksNeeded }) => tasksNeeded === 0);
  if (!choice) return cannotTell(candidates, standing, margin, unit);

  const reasons = [standing];
  const priceOf = ({ price }: RatedColumn): string => `${pricing.describe(price)} an episode`;
  if (!pricing.ranks) reasons.push('Costs are unknown or in different currencies, so price played no part.');
  else {
    const against = choice === leader ? '' : `, against ${priceOf(leader)} for ${leader.label}`;
    reasons.push(`${choice.label} passes ${percent(successOf(choice))} at ${priceOf(choice)}${against}.`);
    const cheaper = candidates.find((c) => c.price < choice.price && c.tasksNeeded < Infinity);
    if (cheaper)
      reasons.push(
        `${cheaper.label} is cheaper, at ${priceOf(cheaper)}; if these results hold, about ${more(cheaper.tasksNeeded, unit)} would show it within ${margin} too.`,
      );
  }
  return {
    kind: isBest(choice) ? 'best' : 'within-margin',
    choice: choice.label,
    moreTasks: null,
    headline: isBest(choice)
      ? `Use ${choice.label}: it is shown to be the best.`
      : `Use ${choice.label}: it is ${pricing.ranks ? 'the cheapest ' : ''}shown to be within ${margin} of the best.`,
    reasons,
  };
}

type ModelAndRoute = Pick<ColumnName, 'model' | 'route'>;

/**
 * The run with every missing score made up: a pass that cost nothing for a lucky column, and for any other a
 * failure that cost as much as any episode so far. At least one episode must have a score.
 */
function completed({ info, episodes }: Run, isLucky: (column: ModelAndRoute) => boolean): Run {
  const scored = episodes.filter(isScored);
  const most = (amountOf: (episode: Episode) => number): Episode =>
    scored.reduce((a, b) => (amountOf(b) > amountOf(a) ? b : a));
  const { cost } = most((episode) => episode.cost?.amount ?? 0);
  const unlucky: Episode = { ...most(tokensOf), outcome: 'fail', cost };
  const lucky: Episode = {
    ...unlucky,
    outcome: 'pass',
    tokens: { ...unlucky.tokens, input: 0, output: 0 },
    cost: cost && { ...cost, amount: 0 },
  };
  const known = new Map(scored.map((episode) => [keyOf(episode), episode]));
  return {
    info,
    episodes: plannedEpisodes(info).map(
      (key) => known.get(keyOf(key)) ?? { ...(isLucky(key) ? lucky : unlucky), ...key },
    ),
  };
}

function verdictOfUnfinished({ run, columns }: Evidence, unit: ForecastUnit): Verdict {
  const open = noVerdict('No verdict: the run is unfinished, and the rest of it could change the advice.');
  if (!run.episodes.some(isScored)) return open;
  const verdictIf = (isLucky: (column: ModelAndRoute) => boolean): Verdict =>
    verdictOfFinished(evidenceOf(completed(run, isLucky)), unit);
  const same = (a: ModelAndRoute, b: ModelAndRoute): boolean => a.model === b.model && a.route === b.route;

  const { choice } = verdictIf(() => false);
  const chosen = columns.find(({ label }) => label === choice);
  if (!chosen) return open;
  const atWorst = verdictIf((column) => !same(column, chosen));
  const holds =
    atWorst.choice === choice &&
    columns.every((rival) => verdictIf((column) => same(column, rival)).choice === choice);
  if (!holds) return open;
  // Its usual reasons would quote figures from the made-up episodes.
  return { ...atWorst, reasons: ['The run is unfinished, but that holds however the rest of it turns out.'] };
}

export function judge(evidence: Evidence, unit: ForecastUnit = { name: 'task', tasks: 1 }): Verdict {
  const finished = evidence.figures.every(({ counts }) => counts.scored === counts.planned);
  return finished ? verdictOfFinished(evidence, unit) : verdictOfUnfinished(evidence, unit);
}

/** `folder` is where the run is stored, for the command that would settle it. */
export function verdictOf(evidence: Evidence, folder: string): Verdict {
  const { run, columns, figures } = evidence;
  if (run.info.kind === 'mock')
    return noVerdict(
      'A mock run recommends no route.',
      "The mock always knows when it needs to look, so it is hybrid's best case. To choose a route for your model, run with --real.",
    );
  if (shardLabel(run.info)) return noVerdict('No verdict on part of a run.');
  if (figures.length < 2) return noVerdict('One route and one model, so there is nothing to compare.');
  const verdict = judge(evidence);
  if (verdict.kind !== 'cannot-tell') return verdict;
  const { advice, command } = nextStepOf(
    run.info,
    stillPlaying(columns, run.info),
    verdict.moreTasks,
    folder,
  );
  return { ...verdict, reasons: [...verdict.reasons, advice], command };
}
