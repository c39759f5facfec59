import { Command } from 'commander';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { countUpTo, parseList } from '../../src/cli/flags/page.js';
import { EXIT } from '../../src/base/errors.js';
import { readRunInfo } from '../../src/records/folder.js';
import { count, decimal, percent, whole } from '../../src/report/format.js';
import { markdownDocument, markdownList, markdownTable } from '../../src/report/formats/markdown-layout.js';
import { tableOf } from '../../src/report/tables/tables.js';
import { describeMachine } from '../machine.js';
import { startRun } from './command.js';
import { measure, MODEL_MS, type Point } from './point.js';

const WORKERS = [1, 4, 8, 16, 32, 48, 64, 128];

const command = new Command('npm run scale --')
  .description(
    'Measures throughput against a loopback model that answers in 2 s, for each number of workers.',
  )
  .option('--workers <counts>', `comma-separated (default: ${WORKERS.join()})`, (text) =>
    parseList(text).map(countUpTo(256)),
  )
  .option('--longer <times>', 'play this many times the episodes, for steadier figures', countUpTo(10), 1)
  .option('--task <globs>', 'only these built-in tasks')
  .option('--one-step', 'end each episode after its first action, so that opening a page is most of the work')
  .exitOverride(({ exitCode }) => process.exit(exitCode && EXIT.usage))
  .parse();
const flags = command.opts<{ workers?: number[]; longer: number; task?: string; oneStep?: boolean }>();
if (process.platform !== 'linux') command.error('This benchmark reads /proc: run it on Linux.');

const machine = describeMachine();
const scratch = mkdtempSync(join(tmpdir(), 'routebench-scale-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));
const recording = join(scratch, 'recording');
const say = (what: string): void => console.error(`${Math.round(process.uptime())} s: ${what}`);

say('recording the mock, one episode at a time');
const limit = flags.oneStep ? ['--max-steps', '1'] : [];
await startRun(recording, ['--workers', '1', ...limit, ...(flags.task ? ['--task', flags.task] : [])]).done;
const curve: Point[] = [];
for (const workers of new Set(flags.workers ?? WORKERS)) {
  say(count(workers, 'worker'));
  curve.push(await measure(workers, recording, flags.longer, limit));
}

const ideal = (workers: number): number => (1000 * workers) / MODEL_MS;
const throughput = tableOf('Throughput', curve, [
  ['Workers', ({ workers }) => whole(workers)],
  ['Episodes', ({ episodes }) => whole(episodes)],
  ['Steps', ({ steps }) => whole(steps)],
  ['Steps/s, steady', ({ steady }) => steady.toFixed(2)],
  ['Of ideal', ({ steady, workers }) => percent(steady / ideal(workers))],
  ['Steps/s, whole run', (point) => point.whole.toFixed(2)],
  ['CPU ms a step', ({ cpu }) => whole(cpu.node + cpu.browser)],
  ['Of that, Node', ({ cpu }) => whole(cpu.node)],
  ['CPU ms an episode', ({ cpu, steps, episodes }) => whole(((cpu.node + cpu.browser) * steps) / episodes)],
  ['Memory, MiB', ({ memoryMib }) => whole(memoryMib)],
]);
const latency = tableOf('Reported time, in ms a step', curve, [
  ['Workers', ({ workers }) => whole(workers)],
  ['Observe', ({ ms }) => decimal(ms.observe)],
  ['Act', ({ ms }) => decimal(ms.act)],
  ['Settle', ({ ms }) => decimal(ms.settle)],
  ['Against alone', ({ slowdown }) => `${slowdown.toFixed(2)}×`],
  ['Model', ({ ms }) => whole(ms.model)],
  ['Queue', ({ ms }) => whole(ms.queue)],
  ['Episodes changed', ({ changed }) => whole(changed.length)],
]);
const { versions } = readRunInfo(recording);
const changes = curve.flatMap(({ workers, changed }) =>
  changed.map(
    ({ task, route, detail }) => `Changed at ${count(workers, 'worker')}: ${task}, ${route}: ${detail}`,
  ),
);
console.log(
  markdownDocument([
    '## Scaling',
    markdownList([
      machine,
      `Chromium ${versions.browser}, Node ${versions.node}.`,
      `${new Date().toISOString().slice(0, 10)}, in ${Math.round(process.uptime())} s. Ideal is one step every ${MODEL_MS / 1000} s for each worker.`,
      ...changes,
    ]),
    ...[throughput, latency].map(markdownTable),
  ]),
);
if (changes.length > 0) process.exitCode = EXIT.regression;
