import { Command, Option } from 'commander';
import { countUpTo } from '../../src/cli/flags/page.js';
import { EXIT } from '../../src/base/errors.js';
import { count, decimal, NONE, whole } from '../../src/report/format.js';
import { markdownDocument, markdownList, markdownTable } from '../../src/report/formats/markdown-layout.js';
import { tableOf } from '../../src/report/tables/tables.js';
import { describeMachine } from '../machine.js';
import { race, type Trial } from '../speed/timing.js';
import { APP_ROW } from './app-row.js';
import { commandRows } from './command-rows.js';
import { LIBRARY_ROWS } from './library-rows.js';
import { LOOP_ROWS } from './loop-rows.js';
import type { Row, Stage } from './row.js';
import { openStage } from './stage.js';

const GROWTH = 10;
const STORED = 500;
const ROUNDS = { quick: 5, slow: 3 };

const rowsFor = (stored: number): Row[] => [...commandRows(stored), APP_ROW, ...LIBRARY_ROWS, ...LOOP_ROWS];
const namesOf = ({ name }: Row): string[] => [name, name.replace(/:.*/, '')];

const flags = new Command('npm run timings --')
  .description('Times each command and library call, on a small input and on one ten times larger.')
  .addOption(
    new Option('--row <names...>', 'only these rows').choices([...new Set(rowsFor(STORED).flatMap(namesOf))]),
  )
  .option(
    '--rounds <n>',
    `samples of each figure (default: ${ROUNDS.quick}, or ${ROUNDS.slow} of a slow one)`,
    countUpTo(100),
  )
  .option(
    '--episodes <n>',
    'the small size of the runs to compare, report and merge',
    countUpTo(10_000),
    STORED,
  )
  .option('--seed <text>', 'sets the generated pages, tasks and outcomes', '1')
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.usage))
  .parse()
  .opts<{ row?: string[]; rounds?: number; episodes: number; seed: string }>();

interface Timed extends Row {
  small: number;
  large?: number;
  rounds: number;
}

async function time(row: Row, stage: Stage): Promise<Timed> {
  console.error(`${Math.round(process.uptime())} s: ${row.name}`);
  const trials = new Map<number, Trial>();
  for (const size of row.size ? [row.size.small, row.size.small * GROWTH] : [0])
    trials.set(size, await row.prepare(size, stage));
  const rounds = flags.rounds ?? ROUNDS[row.slow ? 'slow' : 'quick'];
  const [small = 0, large] = (await race(trials, rounds)).values();
  return { ...row, small, large, rounds };
}

// Every model here is on loopback, and no key may go even there.
for (const name of Object.keys(process.env)) if (name.endsWith('_API_KEY')) delete process.env[name];

const machine = describeMachine();
const stage = await openStage(flags.seed);
const timings: Timed[] = [];
try {
  for (const row of rowsFor(flags.episodes))
    if (flags.row?.some((name) => namesOf(row).includes(name)) ?? true) timings.push(await time(row, stage));
} finally {
  await stage.close();
}

const table = tableOf('Median wall time', timings, [
  ['What', ({ what }) => what],
  [
    'Small and large',
    ({ size }) => (size ? `${whole(size.small)} and ${count(size.small * GROWTH, size.unit)}` : NONE),
  ],
  ['Small, ms', ({ small }) => whole(small)],
  ['Large, ms', ({ large }) => whole(large ?? null)],
  ['Ratio', ({ small, large }) => decimal(large === undefined ? null : large / small)],
  ['Samples', ({ rounds }) => whole(rounds)],
]);
console.log(
  markdownDocument([
    '## Timings',
    markdownList([
      machine,
      `${new Date().toISOString().slice(0, 10)}, seed ${flags.seed}, in ${Math.round(process.uptime())} s.`,
    ]),
    markdownTable(table),
  ]),
);
