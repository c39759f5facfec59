import { UsageError } from '../../base/errors.js';
import { formatBudget, parseBudget } from '../../models/spending/budget.js';
import { readRunInfo } from '../../records/folder.js';
import { plannedEpisodes, type RunInfo } from '../../records/run.js';
import { count } from '../../report/format.js';
import type { Plan } from '../../runner/plan.js';
import { portionOf, type Shard, sharingGroups } from '../../runner/shard.js';
import type { RunFlags } from '../run.js';

const nameOf = (shard?: Shard): string => (shard ? `shard ${shard.index}/${shard.count}` : 'a whole run');

/** The part of the plan to play here, if it is only a part. A resumed or replayed shard stays that shard. */
export function chooseShard({ tasks }: Plan, flags: RunFlags, resumed?: RunInfo): Shard | undefined {
  const { shard: typed, ownBackEnd, replay } = flags;
  if (resumed && typed && nameOf(typed) !== nameOf(resumed.shard))
    throw new UsageError(`${flags.resume} is ${nameOf(resumed.shard)}; resume it without --shard.`);
  if (ownBackEnd && !typed) throw new UsageError('--own-back-end is for a shard; add --shard I/N.');
  const asked = typed && { ...typed, together: ownBackEnd ? undefined : sharingGroups(tasks) };
  const shard = resumed ? resumed.shard : (asked ?? (replay ? readRunInfo(replay).shard : undefined));
  if (shard && (flags.baseline ?? flags.saveBaseline) !== undefined)
    throw new UsageError(
      `A shard is only part of a run, so give ${flags.baseline === undefined ? '--save-baseline' : '--baseline'} to merge instead.`,
    );
  return shard;
}

/** What a shard plays and may spend, in a few lines. */
export function describeShard(info: RunInfo, toPlay: number): string {
  const { shard, source: { budget, rateLimit } = {} } = info;
  const [part = 0, all = 0] = [shard, undefined].map((shard) => plannedEpisodes({ ...info, shard }).length);
  const lines = [
    `This is ${nameOf(shard)}: ${part} of the run's ${count(all, 'episode')}${toPlay < part ? `, ${toPlay} still to play` : ''}.`,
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
    lines.push(
      'Tasks that share a back end stay in one shard; if each shard has a copy, add --own-back-end.',
    );
  return lines.join('\n');
}
