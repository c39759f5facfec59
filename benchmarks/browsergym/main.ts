import { Command, Option } from 'commander';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sum } from '../../src/base/values.js';
import { EXIT, UsageError } from '../../src/base/errors.js';
import { packageRoot } from '../../src/base/paths.js';
import { count, list } from '../../src/report/format.js';
import { markdownDocument, markdownList, markdownTable } from '../../src/report/formats/markdown-layout.js';
import { tableOf } from '../../src/report/tables/tables.js';
import { describeMachine } from '../machine.js';
import { HOW_TO_GET } from '../miniwob/folder.js';
import { MOVES } from './episodes.js';
import { PEER_VERSION } from './peer.js';
import { race, type Side, SIDES } from './race.js';

const TARGETS: { peer: Side; times: number }[] = [
  { peer: 'shipped', times: 10 },
  { peer: 'sleepless', times: 5 },
];

const command: Command = new Command('npm run speed:browsergym --')
  .description('Times the same scripted MiniWoB++ episodes through routebench and BrowserGym.')
  .addOption(new Option('--miniwob-dir <folder>', 'where the MiniWoB++ pages are').env('MINIWOB_DIR'))
  .option('--seeds <n>', 'seeds of each task', '3')
  .option('--out <file>', 'where to save the tables', join(packageRoot, 'results', 'browsergym.md'))
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.usage));
const { miniwobDir, seeds, out } = command
  .parse()
  .opts<{ miniwobDir?: string; seeds: string; out: string }>();
if (!miniwobDir) command.error(`This needs the MiniWoB++ pages; ${HOW_TO_GET}.`);
if (!/^[1-9]\d*$/.test(seeds)) command.error('Give --seeds a whole number from 1.');

const machine = describeMachine();
const { rounds, browserVersion } = await race(miniwobDir, Number(seeds)).catch((error: unknown) => {
  if (error instanceof UsageError) command.error(error.message);
  throw error;
});

const seconds = (side: Side): number => sum(rounds, (round) => round[side].ms) / 1000;
const cpuMs = (side: Side): number => sum(rounds, (round) => round[side].cpuMs);
const lead = (ours: Side, peer: Side): number => seconds(peer) / seconds(ours);
const times = (ratio: number): string => `${(Math.floor(ratio * 10) / 10).toFixed(1)}×`;
const episodes = rounds.flatMap(({ image }) => image.results);
const markdown = markdownDocument([
  '## MiniWoB++ beside BrowserGym',
  markdownList([
    `${machine} BrowserGym ${PEER_VERSION} and routebench on the same Chromium ${browserVersion}, ${new Date().toISOString().slice(0, 10)}.`,
    `${count(episodes.length, 'scripted episode')} and ${count(
      sum(episodes, ({ steps }) => steps),
      'action',
    )} on each side, one worker, no model: ${list(Object.keys(MOVES))}.`,
    `Every side had the same goals and earned the same rewards, ${sum(episodes, ({ reward }) => Number(reward === 1))} of them full.`,
    "An episode's time includes its set-up, and its CPU is the whole machine's. BrowserGym starts two browsers for each and observes after the last action too; routebench opens a fresh context in a running browser.",
  ]),
  markdownTable(
    tableOf('Episodes per second', Object.keys(SIDES) as Side[], [
      ['Side', (side) => SIDES[side]],
      ['Episodes / s', (side) => (episodes.length / seconds(side)).toFixed(2)],
      ['ms / episode', (side) => ((1000 * seconds(side)) / episodes.length).toFixed(0)],
      ['CPU ms / episode', (side) => (cpuMs(side) / episodes.length).toFixed(0)],
    ]),
  ),
  markdownTable(
    tableOf('Targets, judged with text and a marked screenshot at every step', TARGETS, [
      ['Against', ({ peer }) => SIDES[peer]],
      ['Target', (target) => `${target.times}×`],
      ['Measured', ({ peer }) => times(lead('image', peer))],
      ['Result', (target) => (lead('image', target.peer) >= target.times ? 'met' : 'missed')],
      ['In CPU', ({ peer }) => times(cpuMs(peer) / cpuMs('image'))],
      ['With text alone', ({ peer }) => times(lead('text', peer))],
    ]),
  ),
]);
console.log(markdown);
mkdirSync(dirname(out), { recursive: true });
writeFileSync(out, markdown);
console.error(`Saved ${out}`);
