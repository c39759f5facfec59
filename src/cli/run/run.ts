import { join } from 'node:path';
import { EXIT, UsageError } from '../../base/errors.js';
import type { Link } from '../../extensions/distributed/link.js';
import { FILES } from '../../records/files.js';
import { readRunInfo } from '../../records/folder.js';
import type { RunInfo } from '../../records/run.js';
import { repliesIn } from '../../models/replies/kept-replies.js';
import type { Plan } from '../../runner/plan.js';
import { refuseChanges } from '../../runner/resume.js';
import { prepareGate } from '../gate-flags.js';
import type { RunFlags } from '../run.js';
import { choosePlan } from './choices.js';
import { chooseFolder } from './folder.js';
import { say } from './progress.js';
import { chooseShard } from './shard.js';
import { openSource } from './source.js';

/** Unless --workers says less, a queue has this many episodes out at a time, which bounds what Redis holds. */
const QUEUE_WIDTH = 1000;

/** Adds what is to be played here, and how fast. A resumed run keeps its start and its order. */
function place(plan: Plan, flags: RunFlags, resumed?: RunInfo): Plan {
  const { info } = plan;
  const { startedAt, settings } = resumed ?? info;
  const { rateLimit = resumed?.source?.rateLimit } = flags;
  if (rateLimit && info.kind !== 'real')
    throw new UsageError('--rate-limit is for a real model; add --real or --model.');
  if (flags.queue !== undefined && info.kind === 'replay')
    throw new UsageError('A replay cannot be queued; use --shard.');
  const shard = chooseShard(plan, flags, resumed);
  return { ...plan, info: { ...info, startedAt, settings, shard, source: { ...info.source, rateLimit } } };
}

async function openLink({ queue, dryRun }: RunFlags): Promise<Link | undefined> {
  if (queue === undefined || dryRun) return undefined;
  return (await import('../../extensions/distributed/link.js')).Link.open(queue, say);
}

/** The `run` command. `typed` holds only the flags that the user gave. Returns the exit code. */
export async function run(flags: RunFlags, typed: Partial<RunFlags>): Promise<number> {
  const resumed = flags.resume === undefined ? undefined : readRunInfo(flags.resume);
  const chosen = await choosePlan(flags, typed, resumed);
  if (resumed) refuseChanges(resumed, chosen.info);
  const plan = place(chosen, flags, resumed);
  const folder = chooseFolder(flags, chosen.info);
  const gate = await prepareGate(flags, plan.info.kind);
  const replies = repliesIn(join(folder, FILES.replies));
  const accounts = { replies, ledger: join(folder, FILES.spending) };
  const source = await openSource(plan, accounts, flags.dryRun ?? flags.queue !== undefined);
  let link: Link | undefined;
  let stopped: string | undefined;
  try {
    // Servers and prices are known only now.
    plan.info.served = source.connection?.served;
    if (resumed) refuseChanges(resumed, plan.info);
    link = await openLink(flags);
    // Playwright takes long to load, so mistakes are found first.
    const { playPlan } = await import('./play.js');
    stopped = await playPlan(
      plan,
      source,
      folder,
      flags,
      link && { link, replies, width: typed.workers ?? QUEUE_WIDTH },
    );
  } finally {
    link?.close();
    await source.close?.();
  }
  if (flags.dryRun) return stopped === undefined ? EXIT.done : EXIT.incomplete;

  const [{ writeReports }, { endRun }] = await Promise.all([
    import('../../report/write.js'),
    import('./ending.js'),
  ]);
  const forgotten = {
    '--agent': typed.agent,
    '--queue': typed.queue,
    '--baseline': typed.baseline,
    '--save-baseline': typed.saveBaseline,
  };
  const bill = source.connection?.spent();
  return endRun({
    ...(await writeReports(folder)),
    folder,
    gate,
    bill,
    json: flags.json,
    stopped,
    forgotten,
  });
}
