import { sum } from '../../base/values.js';
import { EXIT, UsageError } from '../../base/errors.js';
import { plannedEpisodes, type Run, type RunInfo } from '../../records/run.js';
import { isScored } from '../analysis/columns.js';
import { count, list } from '../format.js';
import { realPath, writeOutput, replaceOutput } from '../formats/output-file.js';
import { EPSILON } from '../stats/mean.js';
import { blocks, paragraph } from '../formats/terminal-layout.js';
import { type Baseline, baselineOf, baselineText, readBaseline, unscored } from './baseline.js';
import { matchColumns } from './change.js';
import { checkKinds, checkTimes, compare, type Comparison, type GateRules } from './compare.js';
import { OTHER_VERSION, rescoredTasks } from './differences.js';
import { comparisonJunit } from './junit.js';
import { checkOutputs, checkReplaceable, type GateOutputs } from './outputs.js';
import { comparisonMarkdown, comparisonText } from './render.js';
import { tooSmallWarning } from './sensitivity.js';

export interface GateOptions extends GateRules, GateOutputs {
  baseline?: string;
}

export interface GateResult {
  text: string;
  data: { comparison: Comparison | null; savedBaseline: string | null; baselineWarning?: string };
  exitCode: number;
}

function judge(base: Baseline, next: Baseline, options: GateOptions): Comparison {
  const comparison = compare(base, next, options);
  if (options.junit) writeOutput(options.junit, comparisonJunit(comparison, next.episodes));
  if (options.markdown) writeOutput(options.markdown, comparisonMarkdown(comparison));
  return comparison;
}

/** Compares two run folders or baseline files, and writes the outputs asked for. */
export function compareFiles(base: string, next: string, options: GateOptions): Comparison {
  checkOutputs(options, [base, next]);
  return judge(readBaseline(base), readBaseline(next), options);
}

/** `replaced` is the baseline of the comparison, if saving would overwrite it. */
function whyNotSave(next: Baseline, comparison: Comparison | null, replaced?: Baseline): string | undefined {
  if (unscored(next) > 0)
    return `the run has no score for ${count(unscored(next), 'episode')}; finish it with --resume`;
  if (!comparison) return undefined;
  const accept = 'to accept that, save it without --baseline';
  if (comparison.verdict !== 'pass')
    return `the run ${comparison.verdict === 'regression' ? 'regressed' : 'did not pass'}; ${accept}`;
  if (!replaced) return undefined;
  // Or a series of drops, each too small to confirm, would wear the baseline down.
  const lower = comparison.columns.filter(({ success }) => success.next < success.base - EPSILON);
  if (lower.length > 0)
    return `it would lower success on ${list(lower.map(({ label }) => label))}; ${accept}`;
  const dropped = replaced.episodes.length - sum(comparison.columns, ({ episodes }) => episodes);
  if (dropped > 0) return `it would lose ${count(dropped, 'episode')} that this run did not play; ${accept}`;
  return undefined;
}

function ungated({ info, episodes }: Run): GateResult {
  const complete = episodes.filter(isScored).length === plannedEpisodes(info).length;
  return {
    text: '',
    data: { comparison: null, savedBaseline: null },
    exitCode: complete ? EXIT.done : EXIT.incomplete,
  };
}

/** Checks everything that can be checked before a run of this `kind` plays these `tasks`, and returns what to do after it. */
export function openGate(
  options: GateOptions,
  kind?: RunInfo['kind'],
  tasks: RunInfo['tasks'] = [],
): (run: Run) => GateResult {
  const { baseline, saveBaseline } = options;
  if (baseline === undefined && saveBaseline === undefined) return ungated;
  checkOutputs(options, baseline === undefined ? [] : [baseline]);
  const base = baseline === undefined ? undefined : readBaseline(baseline);
  if (base) checkTimes(base, options);
  if (base && kind) checkKinds(base, kind);
  if (base && !options.allowChanges && rescoredTasks(base, tasks).length > 0)
    throw new UsageError(OTHER_VERSION);
  if (saveBaseline) checkReplaceable(saveBaseline, kind);
  const inPlace = baseline && saveBaseline && realPath(baseline) === realPath(saveBaseline);

  return (run) => {
    const next = baselineOf(run);
    const comparison = base ? judge(base, next, options) : null;
    if (saveBaseline) checkReplaceable(saveBaseline, next.kind);
    const refusal = whyNotSave(next, comparison, inPlace ? base : undefined);
    const savedBaseline = refusal ? null : (saveBaseline ?? null);
    if (savedBaseline)
      replaceOutput(savedBaseline, baselineText(next, options.latencyTolerance !== undefined));
    const saving = refusal
      ? `The baseline was not saved: ${refusal}.`
      : `Saved the baseline to ${saveBaseline}.`;
    const warning = savedBaseline && next.kind === 'real' ? tooSmallWarning(matchColumns(next, next)) : null;
    return {
      // The run's own tables, printed just above, have said what a mock means.
      text: blocks(
        comparison ? comparisonText({ ...comparison, meaning: null }) : '',
        saveBaseline ? paragraph(saving) : '',
        warning ? paragraph(warning, '! ') : '',
      ),
      data: { comparison, savedBaseline, baselineWarning: warning ?? undefined },
      exitCode: comparison?.exitCode ?? (unscored(next) > 0 ? EXIT.incomplete : EXIT.done),
    };
  };
}
