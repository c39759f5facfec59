// A worker's part in one run: it builds the plan, joins, probes the model and plays episodes.
import { hostname } from 'node:os';
import { warmUp } from '../../agent/observe.js';
import { UsageError } from '../../base/errors.js';
import { ModelError } from '../../models/model.js';
import { parseBudget } from '../../models/spending/budget.js';
import { count } from '../../report/format.js';
import { BrowserSupervisor } from '../../runner/browser-supervisor.js';
import { playEpisode } from '../../runner/episode.js';
import { openModelSource, probe } from '../../runner/model-source.js';
import { jobFinder } from '../../runner/plan.js';
import { startApps, stopApps } from '../../tasks/task.js';
import { type CoordinatorClient, STOPPED } from './coordinator-client.js';
import { consumeEpisodes } from './episode-consumer.js';
import type { Log } from './redis-connection.js';
import { remoteCallLimiter, remoteReplyStore } from './shared-budget.js';
import { readOfferedRun, rebuildPlan, refuseDifferences, type WorkerOptions } from './worker-plan.js';

const NAME = `${hostname()}:${process.pid}`;

/** Plays until the client is stopped. Returns why it refused the run, if it did. */
export async function playRun(
  client: CoordinatorClient,
  options: WorkerOptions,
  log: Log,
): Promise<string | undefined> {
  try {
    await joinAndPlay(client, options, log);
  } catch (error) {
    if (error instanceof UsageError) {
      await client.report({ kind: 'refuse', name: NAME, cause: error.message });
      return error.message;
    }
    // Stopping closes the browser under whatever was using it, so errors that follow are expected.
    const wasStopped = Object.values(STOPPED).some((reason) => reason === client.signal.reason);
    if (!wasStopped || error instanceof TypeError) throw error;
  } finally {
    await client.leave();
  }
  return undefined;
}

async function joinAndPlay(client: CoordinatorClient, options: WorkerOptions, log: Log): Promise<void> {
  const { signal } = client;
  const offered = readOfferedRun(client.offer, options);
  const plan = await rebuildPlan(offered, options);
  const { budget } = offered.source ?? {};
  const limiter = remoteCallLimiter(client, budget === undefined ? undefined : parseBudget(budget));
  const source = await openModelSource(
    plan,
    { limiter, replies: remoteReplyStore(client) },
    { headers: options.headers, earlier: offered },
  );
  const browser = new BrowserSupervisor(options);
  signal.addEventListener('abort', () => void browser.close());
  try {
    // Servers and prices are known only now.
    refuseDifferences(offered, { ...plan.info, served: source.served });
    await startApps(plan.tasks, signal);
    await client.ask({
      kind: 'join',
      name: NAME,
      slots: options.workers,
      browser: (await browser.get()).version(),
    });
    // A budget that cannot pay for a probe is no reason to refuse the run. An episode will meet it, and stop the run.
    await probe(source, plan.players, signal, 'check').catch((error: unknown) => {
      if (!(error instanceof ModelError)) throw error;
    });
    await warmUp(plan.players);
    log(`Playing a run of ${count(plan.tasks.length, 'task')} on ${plan.info.settings.models.join(', ')}.`);
    const jobOf = jobFinder(plan, source.models);
    await consumeEpisodes(client, options.workers, async (key, wasCutShort) => {
      const job = jobOf(key);
      // The earlier play may have changed the task's backend and never reset it.
      if (wasCutShort) job.task.markDirty?.(key.seed);
      const played = await playEpisode(job, browser, signal);
      if (!signal.aborted) log(`${key.task} ${key.route} seed ${key.seed}: ${played.episode.outcome}`);
      return played;
    });
  } finally {
    await Promise.all([browser.close(), stopApps(plan.tasks), source.close?.()]);
  }
}
