import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from '../../base/errors.js';
import type { Run, RunInfo } from '../../records/run.js';
import type { GateOptions } from '../../report/gate/gate.js';

export type GateFlags = Partial<GateOptions>;
export type Gate = (run: Run) => Promise<{ text: string; data: unknown; exitCode: number }>;

const TOKEN_TOLERANCE = 0.05;

function percentage(text: string): number {
  const [, digits, sign] = /^\s*(\d*\.?\d+)\s*(%?)\s*$/.exec(text) ?? [];
  const value = Number(digits);
  if (digits === undefined) throw new InvalidArgumentError('Give a percentage, such as 5%.');
  if (!sign && value > 0 && value < 1)
    throw new InvalidArgumentError(
      `Write ${value}% or ${Number((value * 100).toFixed(6))}%, whichever you mean.`,
    );
  return value / 100;
}

/** An unset shell variable must not switch the gate off. */
function path(text: string): string {
  if (text.trim() === '') throw new InvalidArgumentError('Give a path.');
  return text;
}

/** The flags that say how to compare, and where to write the verdict. */
export function addCompareFlags(command: Command): Command {
  return command
    .addOption(
      new Option('--token-tolerance <percent>', 'how far tokens may grow')
        .argParser(percentage)
        .default(TOKEN_TOLERANCE, '5%'),
    )
    .option('--latency-tolerance <percent>', 'also fail if latency grows by more than this', percentage)
    .option('--allow-changes', 'judge what both share, though tasks, routes or the model changed')
    .option('--junit <file>', 'write the verdict as JUnit XML', path)
    .option('--markdown <file>', 'write the verdict as Markdown, for a pull request', path);
}

export function addGateFlags(command: Command): Command {
  return addCompareFlags(
    command
      .option('--baseline <file>', 'exit 1 if the run is worse than this baseline or run folder', path)
      .option('--save-baseline <file>', 'save the run as a baseline', path),
  );
}

/**
 * Validates the baseline and the output paths before anything is spent; with `kind` and `tasks`, also that the run can be
 * compared with it. Without gate flags, the gate prints nothing and only exits 3 on an unfinished run.
 */
export async function prepareGate(
  flags: GateFlags,
  kind?: RunInfo['kind'],
  tasks?: RunInfo['tasks'],
): Promise<Gate> {
  const { baseline, saveBaseline, junit, markdown, allowChanges, latencyTolerance } = flags;
  const latency = saveBaseline === undefined ? latencyTolerance : undefined;
  const misplaced = Object.entries({
    junit,
    markdown,
    'allow-changes': allowChanges,
    'latency-tolerance': latency,
  }).find(([, value]) => value !== undefined);
  if (baseline === undefined && misplaced)
    throw new UsageError(`--${misplaced[0]} is for a comparison; add --baseline FILE.`);
  const { openGate } = await import('../../report/gate/gate.js');
  const gate = openGate({ ...flags, tokenTolerance: flags.tokenTolerance ?? TOKEN_TOLERANCE }, kind, tasks);
  return (run) => Promise.resolve(run).then(gate);
}
