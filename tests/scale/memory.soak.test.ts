// SOAK_EPISODES sets the size.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { sum } from '../../src/base/values.js';
import { changedEpisodes } from '../../benchmarks/scale/changed.js';
import { startRecordedModel, startRun } from '../../benchmarks/scale/command.js';
import { browserOf, memoryOfTree } from '../../benchmarks/scale/process-tree.js';
import { builtInTasks } from '../../benchmarks/tasks/index.js';
import { keyOf } from '../../src/records/episode.js';
import { readJournal, readRun, readTrace } from '../../src/records/folder.js';
import { plannedEpisodes } from '../../src/records/run.js';
import { percentile } from '../../src/report/stats/mean.js';
import { selectTasks } from '../../src/tasks/select.js';
import { scratch } from '../cli/command.js';

const WORKERS = 32;
/** With fewer than 200, too few would be left to keep every worker busy at the last sample. */
const EPISODES = Math.max(200, Number(process.env.SOAK_EPISODES ?? 5000));
const CATEGORIES = ['canvas', 'icons', 'shadow', 'dynamic'];
const MOST_REPEATS = 100;
/** Quick enough that the CPU sets the pace, and slow enough that many episodes are open at once. */
const MODEL_MS = 600;
/** By per cent of the run. The long stretch with no kill would show a leak in the browser, which a new one hides. */
const EVENTS = {
  ...{ 2: 'SIGKILL', 5: 'SIGTERM', 15: 'sample', 20: 'sample', 25: 'sample' },
  ...{ 30: 'SIGKILL', 35: 'SIGTERM', 40: 'SIGKILL', 70: 'sample', 75: 'sample', 80: 'sample', 96: 'SIGKILL' },
};
const ALLOWED = { heapMib: 6, treeShare: 0.15 };

const cwd = scratch();

/** Node's flags for a process that, on SIGUSR2, collects its garbage and writes down the size of its heap. */
function heapProbe(file: string): string[] {
  const probe = `import { appendFileSync } from 'node:fs';
    process.on('SIGUSR2', () => {
      gc();
      appendFileSync(${JSON.stringify(file)}, process.memoryUsage().heapUsed / 2 ** 20 + ' ');
    });`;
  return ['--expose-gc', '--import', `data:text/javascript,${encodeURIComponent(probe)}`];
}

const earlyAndLate = (samples: number[]) =>
  [samples.slice(0, 3), samples.slice(3)].map((three) => percentile(three, 0.5));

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
    const events = Object.entries(EVENTS);
    let [calls, begun, sampling] = [0, 0, false];
    // Memory follows the number of open pages, and that the machine's load. So it is read with every worker's open.
    async function sample() {
      sampling = true;
      await model.withWaiting(WORKERS, () => {
        child.kill('SIGUSR2');
        tree.push(memoryOfTree(child.pid));
      });
      sampling = false;
    }
    const model = await startRecordedModel(recording, MODEL_MS, ({ step }) => {
      calls++;
      if (step === 1) begun++;
      const [percent, event] = events[0] ?? [];
      const isDue = event && !sampling && (100 * begun) / (variants * seeds * repeats) >= Number(percent);
      const browser = isDue && browserOf(child.pid);
      if (!browser) return;
      events.shift();
      if (event === 'sample') void sample();
      else process.kill(browser, event);
    });
    const start = performance.now();
    const flags = [...suite, '--repeats', `${repeats}`, '--workers', `${WORKERS}`, ...model.flags];
    const { child, done } = startRun(folder, flags, heapProbe(heapFile));
    onTestFinished(() => void child.kill());
    await done.finally(() => model.stop());

    const journal = readJournal(folder);
    const steps = sum(journal, (episode) => episode.steps);
    const heap = readFileSync(heapFile, 'utf8').trim().split(' ').map(Number);
    const [[treeEarly, treeLate], [heapEarly, heapLate]] = [tree, heap].map(earlyAndLate);
    console.log(
      `${journal.length} episodes in ${Math.round((performance.now() - start) / 1000)} s: ${steps} steps from ${calls} calls.`,
      `\nAll processes: ${treeEarly.toFixed(0)} MiB early, ${treeLate.toFixed(0)} late (${tree.map(Math.round).join(' ')}).`,
      `\nNode's heap: ${heapEarly.toFixed(1)} MiB early, ${heapLate.toFixed(1)} late (${heap.map(Math.round).join(' ')}).`,
    );

    expect(events).toEqual([]);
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
