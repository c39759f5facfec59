import { Command } from 'commander';
import { EXIT } from '../base/errors.js';
import { plain } from '../base/plain-text.js';
import { count } from '../report/format.js';
import { RUN_DEFAULTS } from '../runner/options.js';
import { chooseTasks, type SuiteOptions } from '../runner/suites.js';
import type { FaultKind, Verification } from '../runner/verify.js';
import { addBrowserFlags, countUpTo, type PageFlags } from './flags/page.js';
import { addSuiteFlags } from './flags/suite.js';
import { interruption } from './interrupt.js';

interface VerifyFlags extends SuiteOptions, PageFlags {
  seeds: number;
  workers: number;
  json?: boolean;
}

const FAULTS: Record<FaultKind, string> = {
  'passes-untouched': 'passes when nothing is done',
  'fails-when-played': 'fails when played',
  'not-reset': 'is still done after its reset',
  'cannot-run': 'cannot be run',
};

const statusOf = ({ fault, reference }: Verification): string =>
  fault ? 'FAULTY' : reference === 'none' ? 'no reference' : 'ok';

function describe(results: Verification[], total: number, seeds: number): string[] {
  const faults = results.flatMap(({ task, writtenAt, fault }) => {
    const where = writtenAt ? `${writtenAt}: ` : '';
    return fault
      ? [`${where}"${task}" ${FAULTS[fault.kind]} (seed ${fault.seed}).`, `  ${fault.detail}`]
      : [];
  });
  const sound = results.filter(({ fault }) => !fault);
  const unplayed = sound.filter(({ reference }) => reference === 'none').map(({ task }) => task);
  const noReference = `No play or solution, so shown only to fail untouched: ${unplayed.join(', ')}.`;
  return [
    ...faults,
    ...(unplayed.length > 0 ? [noReference] : []),
    `Verified ${sound.length - unplayed.length} of ${count(total, 'task')} on ${count(seeds, 'seed')}.`,
  ];
}

export const verifyCommand: Command = addBrowserFlags(
  addSuiteFlags(new Command('verify'))
    .description('Show that each task fails untouched, passes when played, and is undone by its reset')
    .option('--seeds <n>', 'variants of each task', countUpTo(1000), 3)
    .option('--workers <n>', 'tasks at a time', countUpTo(64), RUN_DEFAULTS.workers)
    .option('--json', 'print the result of each task as JSON'),
).action(async (flags: VerifyFlags) => {
  const [tasks, { verifyTasks }] = await Promise.all([chooseTasks(flags), import('../runner/verify.js')]);
  console.error(`Verifying ${count(tasks.length, 'task')} on ${count(flags.seeds, 'seed')}.`);
  const onTask = (result: Verification): void =>
    console.error(plain(`  ${result.task}: ${statusOf(result)}`));
  const results = await verifyTasks(tasks, { ...flags, signal: interruption(), onTask });
  const lines = describe(results, tasks.length, flags.seeds);
  console.log(flags.json ? JSON.stringify(results, null, 2) : lines.map(plain).join('\n'));
  if (results.length < tasks.length) process.exitCode = EXIT.incomplete;
  else if (results.some(({ fault }) => fault)) process.exitCode = EXIT.failed;
});
