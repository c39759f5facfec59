// Which route to use: the cheapest that is shown to be the best, or shown to be within the margin of the best.
//
// An unfinished run gets advice only if the episodes without a score cannot change it. To find out, the run is
// completed in the most extreme ways: each route in turn passes all its missing episodes for nothing while the
// others fail theirs, and the chosen route fails all of its own while the others pass.
import { type Episode, keyOf } from '../../records/episode.js';
import { shardLabel, plannedEpisodes, type Run, type RunInfo } from '../../records/run.js';
import { count, list, money, percent, points, whole, withInterval } from '../format.js';
import { ALPHA, upperBound } from '../stats/interval.js';
import { EPSILON } from '../stats/mean.js';
import { type Column, type ColumnName, columnsOf, isScored } from './columns.js';
import { type ColumnFigures, figuresOf, sharedCurrency, tokensOf } from './figures.js';
import { type Pair, pairsOf, sharedLead } from './pairs.js';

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
  const planned = plannedEpisodes(run.info).length / columns.length;
  const figures = columns.map((column) => figuresOf(column, run, planned));
  return { run, columns, figures, pairs: pairsOf(columns) };
}

interface Candidate extends ColumnFigures {
  /** How many more tasks would show it within the margin of every other column: 0 if the run already does. */
  tasksNeeded: number;
}

/** A route that passes less than this is of no use, however cheap and however close to the best. */
const LEAST_SUCCESS = 0.1;
const MOST_TASKS = 100_000;
const MOST_NAMED = 4;

/**
 * Being within the margin of the best means being within it of all the others, whichever is truly best. All but
 * one column could be wrongly cleared, so they share the 5% between them.
 */
function tasksNeededBy(column: Column, columns: Column[], { margin }: RunInfo): number {
  const rivals = columns.filter((rival) => rival !== column);
  const leads = rivals.map((rival) => sharedLead(rival, column));
  const played = Math.max(...leads.map((lead) => lead.length));
  const clears = (more: number): boolean =>
    leads.every((lead) => upperBound(lead, 1, ALPHA / rivals.length, 1 + more / played) <= margin);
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

interface Pricing {
  of(column: ColumnFigures): number;
  describe(column: ColumnFigures): string;
}

/** How to rank columns by price: money in one currency, else one model's tokens, else not at all. */
function pricingOf(columns: ColumnFigures[], { settings }: RunInfo): Pricing | null {
  if (sharedCurrency(columns.flatMap(({ cost }) => cost.perEpisode ?? [null])) !== null)
    return {
      of: ({ cost }) => cost.perEpisode?.[0]?.amount ?? 0,
      describe: ({ cost }) => `${money(cost.perEpisode)} an episode`,
    };
  if (settings.models.length > 1 || settings.textModel) return null;
  return {
    of: ({ tokens }) => tokens.perEpisode ?? 0,
    describe: ({ tokens }) =>
      `${tokens.estimated ? 'about ' : ''}${whole(tokens.perEpisode)} tokens an episode`,
  };
}

const successOf = ({ success }: ColumnFigures): number => success?.value ?? 0;
const isUseful = (column: ColumnFigures): boolean => successOf(column) >= LEAST_SUCCESS - EPSILON;

function noVerdict(headline: string, ...reasons: string[]): Verdict {
  return { kind: 'none', choice: null, moreTasks: null, headline, reasons };
}

function cannotTell(candidates: Candidate[], standing: string, margin: string): Verdict {
  const nearest = candidates.reduce((a, b) => (b.tasksNeeded < a.tasksNeeded ? b : a));
  const moreTasks = nearest.tasksNeeded === Infinity ? null : nearest.tasksNeeded;
  const reasons = [
    standing,
    moreTasks === null
      ? `On these results, no number of tasks would show one within ${margin} of the rest; try a wider margin.`
      : `If these results hold, about ${count(moreTasks, 'more task')} would show ${nearest.label} to be within ${margin} of the best.`,
  ];
  return { kind: 'cannot-tell', choice: null, moreTasks, headline: 'Cannot tell yet.', reasons };
}

function verdictOfFinished({ run: { info }, columns, figures, pairs }: Evidence): Verdict {
  if (!figures.some(isUseful))
    return noVerdict(`No route passes even ${percent(LEAST_SUCCESS)}, so there is none to recommend.`);
  const price = pricingOf(figures, info);
  const beatenBy = (label: string): string[] =>
    pairs.filter(({ winner }) => winner === label).map(({ a, b }) => (a === label ? b : a));
  const isBest = ({ label }: ColumnFigures): boolean => beatenBy(label).length === figures.length - 1;
  // Cheapest first, so that every tie goes to the cheaper column.
  const candidates = figures
    .map((f, index) => ({ ...f, tasksNeeded: isBest(f) ? 0 : tasksNeededBy(columns[index]!, columns, info) }))
    .filter(isUseful)
    .sort((a, b) => (price ? price.of(a) - price.of(b) : successOf(b) - successOf(a)));
  const leader = candidates.reduce((a, b) => (successOf(b) > successOf(a) + EPSILON ? b : a));
  const beaten = beatenBy(leader.label);
  const tied = candidates.filter((c) => successOf(c) > successOf(leader) - EPSILON).map((c) => c.label);
  const standing =
    tied.length > 1
      ? `${list(tied, MOST_NAMED)} share the highest success, ${percent(successOf(leader))}.`
      : `${leader.label} has the highest success, ${withInterval(leader.success)}, and is ${beaten.length > 0 ? `shown to beat ${list(beaten, MOST_NAMED)}` : 'not shown to beat any other'}.`;
  const margin = points(info.margin);
  const choice = candidates.find(({ tasksNeeded }) => tasksNeeded === 0);
  if (!choice) return cannotTell(candidates, standing, margin);

  const reasons = [standing];
  if (!price) reasons.push('Costs are unknown or in different currencies, so price played no part.');
  else {
    const against = choice === leader ? '' : `, against ${price.describe(leader)} for ${leader.label}`;
    reasons.push(
      `${choice.label} passes ${percent(successOf(choice))} at ${price.describe(choice)}${against}.`,
    );
    const cheaper = candidates.find((c) => price.of(c) < price.of(choice) && c.tasksNeeded < Infinity);
    if (cheaper)
      reasons.push(
        `${cheaper.label} is cheaper, at ${price.describe(cheaper)}; if these results hold, about ${count(cheaper.tasksNeeded, 'more task')} would show it within ${margin} too.`,
      );
  }
  return {
    kind: isBest(choice) ? 'best' : 'within-margin',
    choice: choice.label,
    moreTasks: null,
    headline: isBest(choice)
      ? `Use ${choice.label}: it is shown to be the best.`
      : `Use ${choice.label}: it is ${price ? 'the cheapest ' : ''}shown to be within ${margin} of the best.`,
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

function verdictOfUnfinished({ run, columns }: Evidence): Verdict {
  const open = noVerdict('No verdict: the run is unfinished, and the rest of it could change the advice.');
  if (!run.episodes.some(isScored)) return open;
  const verdictIf = (isLucky: (column: ModelAndRoute) => boolean): Verdict =>
    verdictOfFinished(evidenceOf(completed(run, isLucky)));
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

export function verdictOf(evidence: Evidence): Verdict {
  const { run, figures } = evidence;
  if (run.info.kind === 'mock')
    return noVerdict('A mock run recommends no route.', 'To choose one for your model, run with --real.');
  if (shardLabel(run.info)) return noVerdict('No verdict on part of a run.');
  if (figures.length < 2) return noVerdict('One route and one model, so there is nothing to compare.');
  const finished = figures.every(({ counts }) => counts.scored === counts.planned);
  return finished ? verdictOfFinished(evidence) : verdictOfUnfinished(evidence);
}
