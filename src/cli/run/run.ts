import { EXIT, UsageError } from '../../base/errors.js';
import { readJournal } from '../../records/folder.js';
import type { RunInfo } from '../../records/run.js';
import { count } from '../../report/format.js';
import { refuseSequential } from '../../report/gate/baseline.js';
import { type BenchmarkOptions, runBenchmark, type RunListener } from '../../runner/run.js';
import { askYesOrNo } from '../ask.js';
import { type Gate, prepareGate } from '../flags/gate.js';
import { abortOnInterrupt } from '../interrupt.js';
import { loadAgent, type RunFlags } from '../run.js';
import { endRun } from './ending.js';
import { describeEstimates, describeLook, describePlan } from './plan-text.js';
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
    onLook: (info) => say(describeLook(info)),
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

function refuseGateOnPart(info: RunInfo, { baseline, saveBaseline }: RunFlags): void {
  if ((baseline ?? saveBaseline) === undefined) return;
  refuseSequential(info);
  if (info.shard)
    throw new UsageError(
      `A shard is only part of a run, so give ${baseline === undefined ? '--save-baseline' : '--baseline'} to merge instead.`,
    );
}

/** These have so many tasks that a forgotten flag could cost hundreds of dollars. */
const LARGE_SUITES = ['webarena-infinity', 'componentbench', 'componentbench-core'];

/** What to ask before a paid run of a whole large suite that nothing limits. Refuses the run if nobody can be asked. */
export function questionBefore(
  { kind, tasks, source, sample, sequential }: RunInfo,
  flags: RunFlags,
  canAsk: boolean,
): string | undefined {
  if (kind !== 'real' || flags.dryRun || !LARGE_SUITES.includes(source?.suite ?? '')) return undefined;
  const isLimited = [sample, sequential, source?.budget, flags.sample, flags.task].some(Boolean);
  if (isLimited || (flags.resume !== undefined && readJournal(flags.resume).length > 0)) return undefined;
  const warning = `This would pay for all ${count(tasks.length, 'task')} of ${source?.suite}, with no limit.`;
  const limits = '--until-decided, --sample 100 or --budget 20USD';
  if (canAsk) return `${warning} To spend less, add ${limits}.\nGo on?`;
  throw new UsageError(
    `${warning} Add ${limits}, or --sample ${tasks.length} to play them all; --dry-run shows the estimate.`,
  );
}

/** The `run` command. `typed` holds only the flags that the user gave. Returns the exit code. */
export async function run(flags: RunFlags, typed: Partial<RunFlags>): Promise<number> {
  const unstored = {
    '--agent': typed.agent,
    '--header': typed.header,
    '--queue': typed.queue,
    '--baseline': typed.baseline,
    '--save-baseline': typed.saveBaseline,
  };
  const listener = printer(flags);
  const interrupted = new AbortController();
  let gate!: Gate;
  let question: string | undefined;
  const { folder, reports, bill, stopped } = await runBenchmark({
    ...typed,
    params: typed.param,
    headers: typed.header,
    ...listener,
    agent: await loadAgent(flags.agent),
    openRemote: queueOpener(flags, typed.workers),
    flagsToRepeat: Object.entries(unstored).flatMap(([flag, value]) => (value === undefined ? [] : flag)),
    signal: interrupted.signal,
    async onPlan(info) {
      refuseGateOnPart(info, flags);
      question = questionBefore(info, flags, process.stdin.isTTY && process.stderr.isTTY);
      gate = await prepareGate(flags, info.kind, info.tasks);
    },
    confirm: async () => question === undefined || askYesOrNo(question, interrupted.signal),
    onStart(info, toPlay) {
      // Until now there was nothing to save, and Ctrl-C ended the process at once.
      abortOnInterrupt(interrupted);
      listener.onStart?.(info, toPlay);
    },
  });
  if (!reports) return stopped === undefined ? EXIT.done : EXIT.incomplete;
  return endRun({ ...reports, folder, gate, bill, json: flags.json });
}
