import Table from 'cli-table3';
import { sum } from '../../base/values.js';
import { nameOfShard, portionOf } from '../../runner/shards/shard.js';
import { formatBudget, parseBudget } from '../../models/spending/budget.js';
import type { Spent } from '../../models/spending/ledger.js';
import { sumByCurrency } from '../../records/money.js';
import { droppedAs, plannedEpisodes, type RunInfo } from '../../records/run.js';
import { columnNames } from '../../report/analysis/columns.js';
import { count, list, money, whole } from '../../report/format.js';
import { plain } from '../../base/plain-text.js';
import { detectableDifference } from '../../report/stats/detectable.js';
import type { Estimate, Forecast } from '../../runner/preflight/estimate.js';

export function describePlan(info: RunInfo, toPlay: number): string {
  if (!info.shard) return describeWholeRun(info, toPlay);
  return `${describeWholeRun({ ...info, shard: undefined })}\n${describeShard(info, toPlay)}`;
}

function describeWholeRun(info: RunInfo, toPlay = Infinity): string {
  const { routes, models, seeds, repeats } = info.settings;
  const planned = plannedEpisodes({ ...info, sequential: undefined }).length;
  const factors = [count(info.tasks.length, 'task'), count(seeds, 'seed'), count(routes.length, 'route')];
  if (repeats > 1) factors.push(count(repeats, 'repeat'));
  if (models.length > 1) factors.push(count(models.length, 'model'));
  const left = toPlay < planned ? `, ${toPlay} still to play` : '';
  const lines = [`${factors.join(' × ')} = ${count(planned, 'episode')} on ${models.join(', ')}${left}.`];
  if (info.routesNeedModel)
    lines.push(
      `Not played, since the mock could not read a small page through them: ${info.routesNeedModel.join(', ')}.`,
    );
  const columns = routes.length * models.length;
  if (info.sequential)
    lines.push(
      `That is the most it will play. It stops once decided, and looks after ${list(info.sequential.looks.map(whole), 20)} tasks.`,
    );
  else if (info.kind === 'real' && columns > 1) {
    const gap = detectableDifference(info.tasks.length, seeds * repeats, columns);
    lines.push(
      gap === null
        ? 'That is too few tasks to show that one route is better than another.'
        : `That is enough to detect a difference in success of about ${Math.round(gap * 100)} points.`,
    );
  }
  return plain(lines.join('\n'));
}

/** What a shard plays and may spend, in a few lines. */
function describeShard(info: RunInfo, toPlay: number): string {
  const { shard, source: { budget, rateLimit } = {} } = info;
  const [part = 0, all = 0] = [shard, undefined].map((shard) => plannedEpisodes({ ...info, shard }).length);
  const lines = [
    `This is ${nameOfShard(shard)}: ${part} of the run's ${count(all, 'episode')}${toPlay < part ? `, ${toPlay} still to play` : ''}.`,
  ];
  const portion = portionOf(info);
  if (budget !== undefined) {
    const whole = parseBudget(budget);
    const own = formatBudget({ ...whole, amount: whole.amount * portion });
    lines.push(`Its part of the budget is ${own}, of ${formatBudget(whole)}.`);
  }
  if (rateLimit)
    lines.push(`Its part of the rate limit is ${+(rateLimit * portion).toPrecision(3)} a minute.`);
  if (shard?.together)
    lines.push('Tasks that share a backend stay in one shard; if each shard has a copy, add --own-back-end.');
  return lines.join('\n');
}

/** The outcome of the look that `--until-decided` has just taken. */
export function describeLook({ sequential, settings }: RunInfo): string {
  const { looked, decided } = sequential!;
  const gone = columnNames(settings).filter((column) => droppedAs({ sequential }, column)?.after === looked);
  const drops = gone.length > 0 ? `dropped ${list(gone.map(({ label }) => label))}; ` : '';
  return `After ${count(looked, 'task')}: ${drops}${decided ? 'decided' : 'not decided yet'}.`;
}

function total(forecasts: Forecast[]): [tokens: string, cost: string] {
  return [
    whole(sum(forecasts, ({ tokens }) => tokens)),
    money(sumByCurrency(forecasts.map(({ cost }) => cost))),
  ];
}

export function describeEstimates(estimates: Estimate[]): string {
  const table = new Table({
    head: ['Estimate', 'Episodes', 'Observation', 'Tokens', 'Cost', 'Tokens at limit', 'Cost at limit'],
    colAligns: ['left', 'right', 'right', 'right', 'right', 'right', 'right'],
    style: { head: [], border: [], compact: true },
  });
  const severalModels = new Set(estimates.map(({ model }) => model)).size > 1;
  const row = (label: string, parts: Estimate[]): string[] => [
    plain(label),
    whole(sum(parts, ({ episodes }) => episodes)),
    parts.length === 1 ? whole(parts[0]!.observationTokens) : '',
    ...total(parts.map(({ likely }) => likely)),
    ...total(parts.map(({ atLimit }) => atLimit)),
  ];
  for (const part of estimates)
    table.push(row(severalModels ? `${part.model} ${part.route}` : part.route, [part]));
  table.push(row('all', estimates));
  return `${table.toString()}
Observation is the mean tokens of a task's first page. The totals are sized from it, at a third of the step limit and
at all of it, with a call for each action and with a conversation's earlier messages read from the provider's cache.
Reasoning, and the images that a route sends only on demand, come on top; set a cap with --budget.`;
}

export function describeSpending({ calls, lost, usage, cost }: Spent): string {
  const tokens = `${usage.estimated ? 'about ' : ''}${whole(usage.input + usage.output)} tokens`;
  const unanswered =
    lost > 0 ? ` That counts the input of ${count(lost, 'call')} whose reply never came.` : '';
  return `Spent in all, with probes and retries: ${count(calls, 'call')}, ${tokens}, cost ${money(cost)}.${unanswered}`;
}
