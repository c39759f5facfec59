import { hostname } from 'node:os';
import { warmUp } from '../../agent/warm-up.js';
import { UsageError } from '../../base/errors.js';
import { parseBudget } from '../../models/spending/budget.js';
import { ModelError } from '../../models/model.js';
import { RemoteAccounts } from '../../extensions/distributed/accounts.js';
import { consume } from '../../extensions/distributed/consumer.js';
import { CUT, type Line } from '../../extensions/distributed/line.js';
import type { Say } from '../../extensions/distributed/link.js';
import { count } from '../../report/format.js';
import { BrowserSupervisor } from '../../runner/browser-supervisor.js';
import { playEpisode } from '../../runner/episode.js';
import { jobFinder, type Plan } from '../../runner/plan.js';
import { openSource, probe, type Source } from '../../runner/model-source.js';
import type { WorkerFlags } from '../worker.js';
import { readOffered, rebuildPlan, refuseOtherRun } from './plan.js';

const NAME = `${hostname()}:${process.pid}`;
const LONGEST_CAUSE = 1000;

interface Post {
  line: Line;
  plan: Plan;
  source: Source;
  accounts: RemoteAccounts;
  browser: BrowserSupervisor;
  say: Say;
}

async function playEpisodes({ line, plan, source, accounts, browser, say }: Post): Promise<void> {
  const { info, tasks, players } = plan;
  const jobOf = jobFinder(plan, source.models);
  // A budget that cannot pay for a probe is not this worker's fault. An episode will find it, and stop the run.
  await probe(source, players, line.signal).catch((error: unknown) => {
    if (!(error instanceof ModelError)) throw error;
  });
  await warmUp(players);
  say(`Playing a run of ${count(tasks.length, 'task')} on ${info.settings.models.join(', ')}.`);
  await consume(line, info.workers, async (key, again) => {
    const job = jobOf(key);
    if (again) job.task.markDirty?.(key.seed);
    const played = await playEpisode(job, browser, line.signal);
    await accounts.flush();
    if (!line.signal.aborted) say(`${key.task} ${key.route} seed ${key.seed}: ${played.episode.outcome}`);
    return played;
  });
}

async function joinRun(line: Line, flags: WorkerFlags, say: Say): Promise<void> {
  const offered = readOffered(line.offer, flags);
  const plan = await rebuildPlan(offered, flags);
  const { budget } = offered.source ?? {};
  const accounts = new RemoteAccounts(line, budget === undefined ? undefined : parseBudget(budget));
  const source = await openSource(plan, { gate: accounts, replies: accounts });
  const browser = new BrowserSupervisor(flags);
  line.signal.addEventListener('abort', () => void browser.close());
  try {
    refuseOtherRun(offered, { ...plan.info, served: source.connection?.served });
    await line.join({ name: NAME, slots: flags.workers, browser: (await browser.get()).version() });
    await playEpisodes({ line, plan, source, accounts, browser, say });
  } finally {
    await Promise.all([browser.close(), source.close?.()]);
  }
}

/** Works for one run until the line is cut. Returns why it refused the run, if it did. */
export async function serveRun(line: Line, flags: WorkerFlags, say: Say): Promise<string | undefined> {
  try {
    await line.listen();
    await joinRun(line, flags, say);
    return undefined;
  } catch (error) {
    if (error instanceof UsageError) {
      await line.tell('refuse', { name: NAME, cause: error.message.slice(0, LONGEST_CAUSE) });
      return error.message;
    }
    if (!line.signal.aborted || error instanceof TypeError) throw error;
    return undefined;
  } finally {
    line.cut(CUT.left);
    await line.tell('leave', {});
    await line.close();
  }
}
