import { join } from 'node:path';
import { EXIT } from '../../errors.js';
import { plannedEpisodes } from '../../records/run.js';
import { plain } from '../../report/plain.js';
import { prepareGate } from '../gate-flags.js';
import type { RunFlags } from '../run.js';
import { choosePlan } from './choices.js';
import { chooseFolder } from './folder.js';
import { describeSpending } from './plan-text.js';
import { openSource } from './source.js';

/** The `run` command. `typed` holds only the flags that the user gave. Returns the exit code. */
export async function run(flags: RunFlags, typed: Partial<RunFlags>): Promise<number> {
  const plan = await choosePlan(flags, typed);
  const folder = chooseFolder(flags, plan.info);
  const gate = await prepareGate(flags, plan.info.kind);
  const source = await openSource(plan, folder, flags);
  // Playwright takes long to load, so mistakes are found first.
  const { playPlan } = await import('./play.js');
  const stopped = await playPlan(plan, source, folder, flags).finally(() => source.close?.());
  if (flags.dryRun) return stopped === undefined ? EXIT.done : EXIT.incomplete;

  const [{ writeReports }, { renderTerminal }] = await Promise.all([
    import('../../report/write.js'),
    import('../../report/terminal.js'),
  ]);
  const { run, analysis } = await writeReports(folder);
  const verdict = await gate(run);
  const spent = source.connection?.spent();
  if (flags.json) console.log(JSON.stringify({ folder, ...analysis, spent, gate: verdict.data }, null, 2));
  else console.log([renderTerminal(analysis), verdict.text].filter(Boolean).join('\n\n'));
  if (spent) console.error(describeSpending(spent));
  console.error(`Report: ${plain(join(folder, 'report.html'))}`);

  const errors = run.episodes.filter(({ outcome }) => outcome === 'error');
  const left = plannedEpisodes(run.info).length - run.episodes.length + errors.length;
  if (left === 0) return verdict.exitCode;
  console.error(plain(stopped ?? `The first error: ${errors[0]?.detail}`));
  console.error(`${left} of the episodes have no score; play them with --resume ${plain(folder)}`);
  return verdict.exitCode === EXIT.regression ? EXIT.regression : EXIT.incomplete;
}
