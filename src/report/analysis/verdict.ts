import type { RunInfo } from '../../records/run.js';
import type { Column } from './columns.js';
import { type ColumnFigures, sharedCurrency } from './figures.js';
import { count, list, money, percent, points, whole, withInterval } from '../format.js';
import { greatestLead } from './leads.js';
import type { Pair } from './pairs.js';
import { partOf } from './part.js';
import { ALPHA, upperBound } from '../stats/interval.js';
import { EPSILON } from '../stats/mean.js';

export interface Verdict {
  /** `none` is for a mock run, a shard, and a run with nothing to compare. */
  kind: 'best' | 'within-margin' | 'cannot-tell' | 'none';
  /** The label of the column to use. */
  choice: string | null;
  /** With `cannot-tell`: about how many more tasks would settle it, if any number would. */
  moreTasks: number | null;
  headline: string;
  /** The sentences that follow the headline. */
  reasons: string[];
}

interface Candidate extends ColumnFigures {
  /** How many more tasks would show it within the margin of every other column: 0 if the run does. */
  needs: number;
}

const MOST_TASKS = 100_000;
const NAMED = 4;

/**
 * Being within the margin of the best means being within it of all the others, whichever is truly best. All but
 * one column could be wrongly cleared, so they share the 5% between them.
 */
function tasksNeeded(column: Column, columns: Column[], { margin }: RunInfo): number {
  const rivals = columns.filter((rival) => rival !== column);
  const leads = rivals.map((rival) => greatestLead(rival, column));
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

/** How to rank columns by price: money in one currency, else one model's tokens, else not at all. */
function priceList(
  columns: ColumnFigures[],
  { settings }: RunInfo,
): { of(column: ColumnFigures): number; say(column: ColumnFigures): string } | null {
  const amount = ({ cost }: ColumnFigures): number => cost.perEpisode?.[0]?.amount ?? 0;
  if (sharedCurrency(columns.flatMap(({ cost }) => cost.perEpisode ?? [null])) !== null)
    return { of: amount, say: ({ cost }) => `${money(cost.perEpisode)} an episode` };
  if (settings.models.length > 1 || settings.textModel) return null;
  return {
    of: ({ tokens }) => tokens.perEpisode ?? 0,
    say: ({ tokens }) => `${tokens.estimated ? 'about ' : ''}${whole(tokens.perEpisode)} tokens an episode`,
  };
}

const successOf = ({ success }: ColumnFigures): number => success?.value ?? 0;

function noVerdict(headline: string, ...reasons: string[]): Verdict {
  return { kind: 'none', choice: null, moreTasks: null, headline, reasons };
}

function cannotTell(candidates: Candidate[], standing: string, margin: string): Verdict {
  const nearest = candidates.reduce((a, b) => (b.needs < a.needs ? b : a));
  const moreTasks = nearest.needs === Infinity ? null : nearest.needs;
  const gaps = candidates.some(({ counts }) => counts.scored < counts.planned);
  const reasons = [
    standing,
    ...(gaps ? ['Episodes with no score count against any claim, so finish the run first.'] : []),
    moreTasks === null
      ? `On these results, no number of tasks would show one within ${margin} of the rest; try a wider margin.`
      : `If these results hold, about ${count(moreTasks, 'more task')} would show ${nearest.label} to be within ${margin} of the best.`,
  ];
  return { kind: 'cannot-tell', choice: null, moreTasks, headline: 'Cannot tell yet.', reasons };
}

export function verdictOf(
  columns: Column[],
  figures: ColumnFigures[],
  pairs: Pair[],
  info: RunInfo,
): Verdict {
  if (info.kind === 'mock')
    return noVerdict('A mock run recommends no route.', 'To choose one for your model, run with --real.');
  if (partOf(info)) return noVerdict('No verdict on part of a run.');
  const unscored = figures.filter(({ success }) => !success).map(({ label }) => label);
  if (unscored.length > 0) return noVerdict(`No verdict: no episode was scored on ${list(unscored)}.`);
  if (figures.length < 2) return noVerdict('One route and one model, so there is nothing to compare.');
  if (!figures.some(successOf)) return noVerdict('No episode passed, so there is no route to recommend.');

  const price = priceList(figures, info);
  const beats = (label: string): string[] =>
    pairs.filter(({ winner }) => winner === label).map(({ a, b }) => (a === label ? b : a));
  const isBest = ({ label }: ColumnFigures): boolean => beats(label).length === figures.length - 1;
  // Cheapest first, so that every tie goes to the cheaper column.
  const candidates = figures
    .map((f, index) => ({ ...f, needs: isBest(f) ? 0 : tasksNeeded(columns[index]!, columns, info) }))
    .sort((a, b) => (price ? price.of(a) - price.of(b) : successOf(b) - successOf(a)));
  const leader = candidates.reduce((a, b) => (successOf(b) > successOf(a) + EPSILON ? b : a));
  const beaten = beats(leader.label);
  const level = candidates.filter((c) => successOf(c) > successOf(leader) - EPSILON).map((c) => c.label);
  const standing =
    level.length > 1
      ? `${list(level, NAMED)} share the highest success, ${percent(successOf(leader))}.`
      : `${leader.label} has the highest success, ${withInterval(leader.success)}, and is ${beaten.length > 0 ? `shown to beat ${list(beaten, NAMED)}` : 'not shown to beat any other'}.`;
  const margin = points(info.margin);
  const choice = candidates.find(({ needs }) => needs === 0);
  if (!choice) return cannotTell(candidates, standing, margin);

  const reasons = [standing];
  if (!price) reasons.push('Costs are unknown or in different currencies, so price played no part.');
  else {
    const against = choice === leader ? '' : `, against ${price.say(leader)} for ${leader.label}`;
    reasons.push(`${choice.label} passes ${percent(successOf(choice))} at ${price.say(choice)}${against}.`);
    const open = candidates.find((c) => price.of(c) < price.of(choice) && c.needs < Infinity);
    if (open)
      reasons.push(
        `${open.label} is cheaper, at ${price.say(open)}; if these results hold, about ${count(open.needs, 'more task')} would show it within ${margin} too.`,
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
