import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { EXIT } from '../../errors.js';
import { FILES } from '../../records/files.js';
import { readRunInfo } from '../../records/folder.js';
import { plannedEpisodes } from '../../records/run.js';
import { isScored } from '../../report/columns.js';
import { count } from '../../report/format.js';
import { plain } from '../../report/plain.js';
import { refuseChanges } from '../../runner/resume.js';
import { prepareGate } from '../gate-flags.js';
import type { RunFlags } from '../run.js';
import { choosePlan } from './choices.js';
import { chooseFolder } from './folder.js';
import { describeSpending } from './plan-text.js';
import { openSource } from './source.js';

/** The `run` command. `typed` holds only the flags that the user gave. Returns the exit code. */
export async function run(flags: RunFlags, typed: Partial<RunFlags>): Promise<number> {
  const resumed = flags.resume === undefined ? undefined : readRunInfo(flags.resume);
  const chosen = await choosePlan(flags, typed, resumed);
  if (resumed) refuseChanges(resumed, chosen.info);
  const folder = chooseFolder(flags, chosen.info);
  const gate = await prepareGate(flags, chosen.info.kind);
  const source = await openSource(chosen, folder, flags.dryRun);
  const { startedAt, settings } = resumed ?? chosen.info;
  const plan = {
    ...chosen,
    info: { ...chosen.info, startedAt, settings, served: source.connection?.served },
  };
  // Servers and prices are known only now.
  if (resumed) refuseChanges(resumed, plan.info);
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
  const bill = source.connection?.spent();
  const scored = run.episodes.filter(isScored).length;
  if (flags.json) console.log(JSON.stringify({ folder, ...analysis, bill, gate: verdict.data }, null, 2));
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
  const again = plan.info.kind === 'replay' ? '' : ` ${howToFinish(folder, typed)}`;
  console.error(plain(`No score yet for ${count(left, 'episode')}.${again}`));
  return verdict.exitCode === EXIT.regression ? EXIT.regression : EXIT.incomplete;
}

/** A run's folder remembers its settings, but no gate and no command. */
function howToFinish(folder: string, typed: Partial<RunFlags>): string {
  const forgotten = Object.entries({
    '--agent': typed.agent,
    '--baseline': typed.baseline,
    '--save-baseline': typed.saveBaseline,
  });
  const flags = forgotten.flatMap(([flag, value]) => (value === undefined ? [] : flag));
  return `Finish with --resume ${folder}${flags.length > 0 ? `, giving ${flags.join(' and ')} again` : ''}.`;
}
