import { Command, InvalidArgumentError, Option } from 'commander';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { EXIT } from '../../src/base/errors.js';
import { packageRoot } from '../../src/base/paths.js';
import { count } from '../../src/report/format.js';
import { markdownDocument, markdownList, markdownTable } from '../../src/report/formats/markdown-layout.js';
import { tableOf } from '../../src/report/tables/tables.js';
import { describeMachine } from '../machine.js';
import type { Findings } from './findings.js';
import { marks } from './measures/marks.js';
import { scale } from './measures/scale.js';
import { step } from './measures/step.js';
import { first, warm } from './measures/time.js';
import { tokens } from './measures/tokens.js';
import { TIMED_PAGES } from './page-list.js';
import { openStage } from './stage.js';

const MEASURES = { warm, first, tokens, marks, step, scale };
const ROUNDS = 9;

interface Flags {
  measure?: (keyof typeof MEASURES)[];
  page?: string[];
  peers: boolean;
  browser?: string;
  rounds: number;
  out?: string;
}

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
  return Number(text);
}

const pageNames = new Set([...TIMED_PAGES.map(({ group }) => group), ...TIMED_PAGES.map(({ name }) => name)]);
const flags = new Command('npm run speed --')
  .description('Times observations and steps beside Playwright, Stagehand and Playwright MCP.')
  .addOption(new Option('--measure <names...>', 'only these measures').choices(Object.keys(MEASURES)))
  .addOption(new Option('--page <names...>', 'only these pages or groups').choices([...pageNames]))
  .option('--no-peers', 'only routebench')
  .option('--browser <path>', 'the browser for every tool (default: a whole Chrome, as Stagehand needs one)')
  .option('--rounds <n>', 'warm samples of each figure', positive, ROUNDS)
  .option('--out <file>', 'where to save the tables (default: results/speed.md, for a whole run only)')
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.usage))
  .parse()
  .opts<Flags>();

const asked = TIMED_PAGES.filter(
  ({ name, group }) => flags.page?.some((n) => n === name || n === group) ?? true,
);
const machine = describeMachine();
const stage = await openStage({ ...flags, pages: asked });
const findings: Findings[] = [];
try {
  for (const name of flags.measure ?? (Object.keys(MEASURES) as (keyof typeof MEASURES)[])) {
    console.error(`${Math.round(process.uptime())} s: measuring ${name}`);
    findings.push(await MEASURES[name](stage));
  }
} finally {
  await stage.close();
}

const versions = Object.entries(stage.versions).map((version) => version.join(' '));
const targets = tableOf(
  'Targets',
  findings.flatMap(({ targets }) => targets),
  [
    ['Measure', ({ measure }) => measure],
    ['Target', ({ goal }) => goal],
    ['Pages', ({ pages }) => pages],
    ['Measured', ({ measured }) => measured],
    ['Result', ({ verdict }) => verdict],
  ],
);
const markdown = markdownDocument([
  '## Speed',
  markdownList([
    machine,
    `${versions.join(', ')}.`,
    `${new Date().toISOString().slice(0, 10)}, in ${Math.round(process.uptime())} s. Times are medians, of ${count(flags.rounds, 'sample')} when warm. A lead is the best peer's figure over ours.`,
    'A cell with two figures gives the time, then the CPU time of Node and Chromium together.',
  ]),
  ...[targets, ...findings.flatMap(({ tables }) => tables)].map(markdownTable),
]);
console.log(markdown);

// A run made for tuning must not replace the whole run's figures.
const isWhole = flags.peers && !flags.measure && !flags.page && flags.rounds >= ROUNDS;
const out = flags.out ?? (isWhole ? join(packageRoot, 'results', 'speed.md') : undefined);
if (out) {
  mkdirSync(dirname(out), { recursive: true });
  writeFileSync(out, markdown);
  console.error(`Saved ${out}`);
}
