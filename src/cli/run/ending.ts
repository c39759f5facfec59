import { join } from 'node:path';
import { EXIT } from '../../base/errors.js';
import type { Spent } from '../../models/spending/ledger.js';
import { FILES } from '../../records/files.js';
import type { Run } from '../../records/run.js';
import type { Analysis } from '../../report/analysis/analysis.js';
import { isScored } from '../../report/analysis/columns.js';
import { describeUnfinished } from '../../report/analysis/unfinished.js';
import { renderTerminal } from '../../report/formats/terminal.js';
import { plain } from '../../base/plain-text.js';
import type { Gate } from '../flags/gate.js';
import { describeSpending } from './plan-text.js';

export interface EndedRun {
  folder: string;
  run: Run;
  analysis: Analysis;
  gate: Gate;
  bill?: Spent;
  json?: boolean;
}

/** Judges and prints a run that has been played or merged. Returns the exit code. */
export async function endRun({ folder, run, analysis, gate, bill, json }: EndedRun): Promise<number> {
  const verdict = run.info.shard ? { text: '', data: null, exitCode: EXIT.done } : await gate(run);
  const tables = run.episodes.some(isScored) && renderTerminal(analysis);
  if (json) console.log(JSON.stringify({ folder, ...analysis, bill, gate: verdict.data }, null, 2));
  else console.log([tables, verdict.text].filter(Boolean).join('\n\n'));
  if (bill) console.error(describeSpending(bill));
  console.error(`Report: ${plain(join(folder, FILES.report))}`);

  if (!analysis.unfinished) return verdict.exitCode;
  console.error(plain(describeUnfinished(analysis.unfinished)));
  return verdict.exitCode === EXIT.regression ? EXIT.regression : EXIT.incomplete;
}
