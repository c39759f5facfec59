import { EXIT, UsageError } from '../../base/errors.js';
import type { RunInfo } from '../../records/run.js';
import { type BenchmarkOptions, runBenchmark, type RunListener } from '../../runner/run.js';
import { type Gate, prepareGate } from '../gate-flags.js';
import { abortOnInterrupt } from '../interrupt.js';
import { loadAgent, type RunFlags } from '../run.js';
import { endRun } from './ending.js';
import { describeEstimates, describePlan } from './plan-text.js';
import { type ProgressBar, say, startProgress } from './progress.js';

/** Prints the plan and the progress. */
function printer({ dryRun, json }: Partial<RunFlags>): RunListener {
  // On a dry run the plan is the result.
  const print = dryRun && !json ? console.log : console.error;
  let planned: RunInfo | undefined;
  let progress: ProgressBar | undefined;
  return {
    onNotice: say,
    onStart: (info, toPlay) => print(describePlan((planned = info), toPlay)),
    onEstimates(estimates) {
      if (estimates.length > 0) print(describeEstimates(estimates));
      if (dryRun && json) console.log(JSON.stringify({ ...planned, estimates }, null, 2));
    },
    onProbe: () => print('Probing each model...'),
    onPlayStart: (toPlay) => (progress = startProgress(toPlay)),
    onEpisode: (episode) => progress?.add(episode),
    onPlayEnd: () => progress?.stop(),
  };
}

function queueOpener(
  { queue: url, workerTimeout }: RunFlags,
  concurrency?: number,
): BenchmarkOptions['openRemote'] {
  if (url === undefined) return undefined;
  return async (folder) => {
    const { openQueue } = await import('../../extensions/distributed/coordinator.js');
    return openQueue(folder, { url, concurrency, workerTimeoutMs: workerTimeout * 1000, log: say });
  };
}

function refuseGateOnShard({ shard }: RunInfo, { baseline, saveBaseline }: RunFlags): void {
  if (shard && (baseline ?? saveBaseline) !== undefined)
    throw new UsageError(
      `A shard is only part of a run, so give ${baseline === undefined ? '--save-baseline' : '--baseline'} to merge instead.`,
    );
}

/** The `run` command. `typed` holds only the flags that the user gave. Returns the exit code. */
export async function run(flags: RunFlags, typed: Partial<RunFlags>): Promise<number> {
  const unstored = {
    '--agent': typed.agent,
    '--queue': typed.queue,
    '--baseline': typed.baseline,
    '--save-baseline': typed.saveBaseline,
  };
  const listener = printer(flags);
  const interrupted = new AbortController();
  let gate!: Gate;
  const { folder, reports, bill, stopped } = await runBenchmark({
    ...typed,
    ...listener,
    agent: await loadAgent(flags.agent),
    openRemote: queueOpener(flags, typed.workers),
    flagsToRepeat: Object.entries(unstored).flatMap(([flag, value]) => (value === undefined ? [] : flag)),
    signal: interrupted.signal,
    async onPlan(info) {
      refuseGateOnShard(info, flags);
      gate = await prepareGate(flags, info.kind);
    },
    onStart(info, toPlay) {
      // Until now there was nothing to save, and Ctrl-C ended the process at once.
      abortOnInterrupt(interrupted);
      listener.onStart?.(info, toPlay);
    },
  });
  if (!reports) return stopped === undefined ? EXIT.done : EXIT.incomplete;
  return endRun({ ...reports, folder, gate, bill, json: flags.json });
}
