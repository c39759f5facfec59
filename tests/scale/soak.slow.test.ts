// SOAK_EPISODES sets the size.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { changedEpisodes } from '../../benchmarks/scale/changed.js';
import { startRecordedModel, startRun } from '../../benchmarks/scale/command.js';
import { browserOf, memoryOfTree } from '../../benchmarks/scale/process-tree.js';
import { builtInTasks } from '../../benchmarks/tasks/index.js';
import { keyOf } from '../../src/records/episode.js';
import { readJournal, readRun, readTrace } from '../../src/records/folder.js';
import { plannedEpisodes } from '../../src/records/run.js';
import { percentile, sum } from '../../src/report/stats/mean.js';
import { selectTasks } from '../../src/tasks/select.js';
import { scratch } from '../cli/command.js';

const EPISODES = Number(process.env.SOAK_EPISODES ?? 5000);
const CATEGORIES = ['canvas', 'icons', 'shadow', 'dynamic'];
const MOST_REPEATS = 100;
/** Quick enough that the CPU sets the pace, and slow enough that many episodes are open at once. */
const MODEL_MS = 600;
/** In per cent of the run. The long stretch with none would show a leak in the browser, which each new one hides. */
const KILLS = { 3: 'SIGKILL', 12: 'SIGTERM', 21: 'SIGKILL', 30: 'SIGTERM', 39: 'SIGKILL', 93: 'SIGKILL' };
const [EARLY, LATE] = [
  [20, 50],
  [62, 92],
];
const ALLOWED = { heapMib: 6, treeShare: 0.15 };

const cwd = scratch();

/** Node's flags for a process that, on SIGUSR2, collects its garbage and writes down the size of its heap. */
function heapProbe(file: string): string[] {
  const probe = `import { appendFileSync } from 'node:fs';
    process.on('SIGUSR2', () => {
      gc();
      const { heapUsed, external } = process.memoryUsage();
      appendFileSync(${JSON.stringify(file)}, (heapUsed + external) / 2 ** 20 + ' ');
    });`;
  return ['--expose-gc', '--import', `data:text/javascript,${encodeURIComponent(probe)}`];
}

/** The medians of samples that were taken evenly through the run, in its early and its late stretch. */
const earlyAndLate = (samples: number[]) =>
  [EARLY, LATE].map((range) =>
    percentile(samples.slice(...range.map((at) => (at * samples.length) / 100)), 0.5),
  );

test.runIf(process.platform === 'linux')(
  'a long run whose browser is killed now and then records each episode once, in flat memory',
  { timeout: 600_000 + 1000 * EPISODES },
  async () => {
    const [recording, folder, heapFile] = ['recording', 'soak', 'heap'].map((name) => join(cwd, name));
    const variants = 3 * selectTasks(builtInTasks, CATEGORIES).length;
    const seeds = Math.ceil(EPISODES / variants / MOST_REPEATS);
    const repeats = Math.ceil(EPISODES / variants / seeds);
    const suite = ['--task', CATEGORIES.join(), '--seeds', `${seeds}`];
    await startRun(recording, suite).done;

    const tree: number[] = [];
    const kills = Object.entries(KILLS);
    let [calls, begun] = [0, 0];
    const model = await startRecordedModel(recording, MODEL_MS, ({ step }) => {
      calls++;
      if (step !== 1) return;
      const percent = (100 * ++begun) / (variants * seeds * repeats);
      if (percent >= 2 * (tree.length + 1)) {
        tree.push(memoryOfTree(child.pid));
        child.kill('SIGUSR2');
      }
      const browser = kills.length > 0 && percent >= Number(kills[0][0]) && browserOf(child.pid);
      if (browser) process.kill(browser, kills.shift()[1]);
    });
    const start = performance.now();
    const flags = [...suite, '--repeats', `${repeats}`, '--workers', '32', ...model.flags];
    const { child, done } = startRun(folder, flags, heapProbe(heapFile));
    onTestFinished(() => void child.kill());
    await done.finally(() => model.stop());

    const journal = readJournal(folder);
    const steps = sum(journal, (episode) => episode.steps);
    const heap = readFileSync(heapFile, 'utf8').trim().split(' ').map(Number);
    const [[treeEarly, treeLate], [heapEarly, heapLate]] = [tree, heap].map(earlyAndLate);
    console.log(
      `${journal.length} episodes in ${Math.round((performance.now() - start) / 1000)} s, with ${Object.keys(KILLS).length - kills.length} browsers ended: ${steps} steps from ${calls} calls.`,
      `\nAll processes: ${treeEarly.toFixed(0)} MiB early, ${treeLate.toFixed(0)} late (${tree.map(Math.round).join(' ')}).`,
      `\nNode's heap and buffers: ${heapEarly.toFixed(1)} MiB early, ${heapLate.toFixed(1)} late (${heap.map(Math.round).join(' ')}).`,
    );

    expect(kills).toEqual([]);
    expect(journal.length).toBeGreaterThanOrEqual(EPISODES);
    expect(journal.map(keyOf).sort()).toEqual(plannedEpisodes(readRun(folder).info).map(keyOf).sort());
    expect(changedEpisodes(journal, readRun(recording).episodes)).toEqual([]);
    expect(calls).toBe(steps);
    expect(new Set(journal.map(({ trace }) => trace)).size).toBe(journal.length);
    for (const episode of journal) {
      const trace = readTrace(folder, episode);
      const images = trace.steps.filter(
        ({ image }) => image && existsSync(join(folder, episode.trace, image.file)),
      );
      expect([trace.steps.length, images.length]).toEqual([episode.steps, episode.images]);
    }
    expect(heapLate - heapEarly).toBeLessThan(ALLOWED.heapMib);
    expect(treeLate / treeEarly - 1).toBeLessThan(ALLOWED.treeShare);
  },
);
