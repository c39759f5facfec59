import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runBenchmark } from '../../src/runner/run.js';
import { scratch } from '../cli/command.js';

const parent = scratch();

test('a run needs no command line, brings its own defaults, and prints nothing', async () => {
  const writers = [vi.spyOn(console, 'log'), vi.spyOn(console, 'error'), vi.spyOn(process.stderr, 'write')];
  onTestFinished(() => void vi.restoreAllMocks());
  const heard = [];
  const { folder, info, reports } = await runBenchmark({
    ...{ route: ['text'], task: ['sign-in'], seeds: undefined, out: join(parent, 'run') },
    onEpisode: ({ outcome }) => heard.push(outcome),
  });
  expect(info.settings).toMatchObject({ models: ['mock'], seeds: 1, viewport: { width: 1280, height: 800 } });
  expect([heard, reports.run.episodes.length]).toEqual([['pass'], 1]);
  expect(['report.html', 'run.lock'].map((file) => existsSync(join(folder, file)))).toEqual([true, false]);
  for (const writer of writers) expect(writer).not.toHaveBeenCalled();
});

test.each([
  [{ device: 'pixel7' }, { device: 'Pixel 7', viewport: { width: 412 } }],
  [{ device: 'Pixel 7', viewport: { width: 500, height: 600 } }, { viewport: { width: 500 } }],
])('%j is planned, and throwing at the plan writes nothing', async (options, settings) => {
  const out = join(parent, 'planned');
  const planned = runBenchmark({ ...options, out, onPlan: (info) => Promise.reject(info) });
  await expect(planned).rejects.toMatchObject({ settings });
  expect(existsSync(out)).toBe(false);
});

test('a resumed run may gain repeats, and plays only those, but it may not lose any', async () => {
  const out = join(parent, 'repeats');
  const { info } = await runBenchmark({ route: ['text'], task: ['dom'], sample: 1, out });
  const played = [];
  const grown = await runBenchmark({ resume: out, repeats: 2, onEpisode: (...given) => played.push(given) });
  expect(played).toHaveLength(1);
  expect(grown.reports.run.episodes.map(({ task, repeat }) => [task, repeat])).toEqual(
    [1, 2].map((n) => [info.tasks[0].id, n]),
  );
  await expect(runBenchmark({ resume: out, repeats: 1 })).rejects.toThrow('repeats was 2');
});

test('a resumed sample may grow, and plays only what is new, but it may not shrink', async () => {
  const out = join(parent, 'sample');
  const played = [];
  const onEpisode = ({ task }) => played.push(task);
  const first = await runBenchmark({ route: ['text'], task: ['dom'], sample: 1, out, onEpisode });
  const grown = await runBenchmark({ resume: out, sample: 2, onEpisode });
  expect(grown.info.sample).toEqual({ of: first.info.sample.of, globs: ['dom'] });
  expect(grown.info.tasks.map(({ category }) => category)).toEqual(['dom', 'dom']);
  expect(played.toSorted()).toEqual(grown.info.tasks.map(({ id }) => id).toSorted());
  await expect(runBenchmark({ resume: out, sample: 1 })).rejects.toThrow('other tasks are chosen');
});
