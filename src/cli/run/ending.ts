import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { EXIT } from '../../base/errors.js';
import type { Spent } from '../../models/spending/ledger.js';
import { FILES } from '../../records/files.js';
import { plannedEpisodes, type Run } from '../../records/run.js';
import type { Analysis } from '../../report/analysis/analysis.js';
import { isScored } from '../../report/analysis/columns.js';
import { count } from '../../report/format.js';
import { plain } from '../../report/plain.js';
import { renderTerminal } from '../../report/formats/terminal.js';
import type { Gate } from '../gate-flags.js';
import { describeSpending } from './plan-text.js';

export interface Ending {
  folder: string;
  run: Run;
  analysis: Analysis;
  gate: Gate;
  bill?: Spent;
  json?: boolean;
  /** Why episodes were left unplayed, if any were. */
  stopped?: string;
  /** The flags that a run's folder does not remember, and what was typed for each. */
  forgotten: Record<string, unknown>;
}

function howToFinish({ folder, run, forgotten }: Ending): string {
  if (run.info.kind === 'replay') return '';
  const flags = Object.keys(forgotten).filter((flag) => forgotten[flag] !== undefined);
  return ` Finish with --resume ${folder}${flags.length > 0 ? `, giving ${flags.join(' and ')} again` : ''}.`;
}

/** Judges and prints a run that has been played or merged. Returns the exit code. */
export async function endRun(ending: Ending): Promise<number> {
  const { folder, run, analysis, gate, bill, json, stopped } = ending;
  const verdict = run.info.shard ? { text: '', data: null, exitCode: EXIT.done } : await gate(run);
  const scored = run.episodes.filter(isScored).length;
  if (json) console.log(JSON.stringify({ folder, ...analysis, bill, gate: verdict.data }, null, 2));
  else console.log([scored > 0 && renderTerminal(analysis), verdict.text].filter(Boolean).join('\n\n'));
  if (bill) console.error(describeSpending(bill));
  console.error(`Report: ${plain(join(folder, FILES.report))}`);

  const left = plannedEpisodes(run.info).length - scored;
  if (left === 0) {
    // The traces now hold every reply.
    rmSync(join(folder, FILES.replies), { force: true });
    return verdict.exitCode;
  }
  console.error(plain(stopped ?? `The first error: ${run.episodes.find((each) => !isScored(each))?.detail}`));
  console.error(plain(`No score yet for ${count(left, 'episode')}.${howToFinish(ending)}`));
  return verdict.exitCode === EXIT.regression ? EXIT.regression : EXIT.incomplete;
}
