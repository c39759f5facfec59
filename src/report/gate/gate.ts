import { resolve } from 'node:path';
import { EXIT, UsageError } from '../../errors.js';
import type { Run, RunInfo } from '../../records/run.js';
import { count } from '../format.js';
import { checkWritable, writeOutput } from '../output-file.js';
import { blocks, paragraph } from '../terminal-layout.js';
import { type Baseline, baselineOf, baselineText, readBaseline, unscored } from './baseline.js';
import { checkKinds, checkTimes, compare, type Comparison, type Rules } from './compare.js';
import { comparisonJunit } from './junit.js';
import { comparisonMarkdown, comparisonText } from './render.js';

export interface GateOptions extends Rules {
  baseline?: string;
  saveBaseline?: string;
  junit?: string;
  markdown?: string;
}

export interface GateResult {
  text: string;
  data: { comparison: Comparison | null; savedBaseline: string | null };
  exitCode: number;
}

/** Refuses outputs that cannot be written, or that would overwrite an input or each other. */
function checkOutputs({ junit, markdown, saveBaseline }: GateOptions, inputs: string[]): void {
  const taken = new Set([...inputs, saveBaseline ?? []].flat().map((path) => resolve(path)));
  if (saveBaseline !== undefined) checkWritable(saveBaseline);
  for (const path of [junit, markdown].filter((path) => path !== undefined)) {
    if (taken.has(resolve(path)))
      throw new UsageError(`${path} is named twice; give each output its own file.`);
    taken.add(resolve(path));
    checkWritable(path);
  }
}

function judge(base: Baseline, next: Baseline, options: GateOptions): Comparison {
  const comparison = compare(base, next, options);
  if (options.junit) writeOutput(options.junit, comparisonJunit(comparison));
  if (options.markdown) writeOutput(options.markdown, comparisonMarkdown(comparison));
  return comparison;
}

/** Compares two run folders or baseline files, and writes the outputs asked for. */
export function compareFiles(base: string, next: string, options: GateOptions): Comparison {
  checkOutputs(options, [base, next]);
  return judge(readBaseline(base), readBaseline(next), options);
}

function whyNotSave(next: Baseline, comparison: Comparison | null): string | undefined {
  if (unscored(next) > 0)
    return `the run has no score for ${count(unscored(next), 'episode')}; finish it with --resume`;
  if (comparison?.verdict === 'regression')
    return 'the run regressed; to accept that, save it without --baseline';
  return undefined;
}

/** Checks everything that can be checked before a run of this `kind`, and returns what to do after it. */
export function openGate(options: GateOptions, kind?: RunInfo['kind']): (run: Run) => GateResult {
  const { baseline, saveBaseline } = options;
  checkOutputs(options, baseline === undefined ? [] : [baseline]);
  const base = baseline === undefined ? undefined : readBaseline(baseline);
  if (base) checkTimes(base, options);
  if (base && kind) checkKinds(base, kind);

  return (run) => {
    const next = baselineOf(run);
    const comparison = base ? judge(base, next, options) : null;
    const refusal = whyNotSave(next, comparison);
    const savedBaseline = refusal ? null : (saveBaseline ?? null);
    if (savedBaseline) writeOutput(savedBaseline, baselineText(next, options.latencyTolerance !== undefined));
    const saving = refusal
      ? `The baseline was not saved: ${refusal}.`
      : `Saved the baseline to ${saveBaseline}.`;
    return {
      // The run's own tables, printed just above, have said what a mock means.
      text: blocks(
        comparison ? comparisonText({ ...comparison, meaning: null }) : '',
        saveBaseline ? paragraph(saving) : '',
      ),
      data: { comparison, savedBaseline },
      exitCode: comparison?.exitCode ?? (unscored(next) > 0 ? EXIT.incomplete : EXIT.done),
    };
  };
}
