// The stopping rule on a run folder, with made-up episodes in place of a browser.
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { keyOf } from '../../src/records/episode.js';
import { readRun, updateRunInfo } from '../../src/records/folder.js';
import { playOrder } from '../../src/records/order.js';
import { analyse } from '../../src/report/analysis/analysis.js';
import { renderTerminal } from '../../src/report/formats/terminal.js';
import { baselineOf } from '../../src/report/gate/baseline.js';
import { writeReports } from '../../src/report/write.js';
import { Journal } from '../../src/runner/folder/journal.js';
import { runBenchmark } from '../../src/runner/run.js';
import { planLooks, playUntilDecided } from '../../src/runner/until-decided.js';
import { scratch } from '../cli/command.js';
import { syntheticRun, writeRun } from '../report/synthetic-run.js';

const parent = scratch();
let folders = 0;

// Text is far behind. Hybrid is cheaper than vision, and a little behind it.
const FAILS_EVERY = { text: 2, hybrid: 50, vision: Infinity };
const suite = syntheticRun({
  tasks: 400,
  chance: ({ route }, index) => Number((index + 1) % FAILS_EVERY[route] > 0),
  info: { margin: 0.1 },
});
const recorded = new Map(suite.episodes.map((episode) => [keyOf(episode), episode]));

function begin(info = { ...suite.info, sequential: planLooks(suite.info) }) {
  return writeRun(join(parent, `run-${++folders}`), { info, episodes: [] }, { traces: false });
}

/** Plays on from wherever the folder has got to. */
function play(folder, { stopAfter = Infinity, isError = () => false, arrange = (jobs) => jobs } = {}) {
  const jobs = new Journal(folder).unscored(playOrder(readRun(folder).info).map((key) => ({ key })));
  let played = 0;
  return playUntilDecided({
    folder,
    jobs,
    async play(batch) {
      for (const { key } of arrange(batch)) {
        if (played++ === stopAfter) return 'Interrupted.';
        const error = isError(key) && { outcome: 'error', reason: 'provider' };
        const line = JSON.stringify({ ...recorded.get(keyOf(key)), ...error });
        appendFileSync(join(folder, 'episodes.jsonl'), `${line}\n`);
      }
    },
  });
}

async function decided(options?) {
  const folder = begin();
  expect(await play(folder, options)).toBeUndefined();
  return { folder, ...readRun(folder) };
}

test('a decided run is complete in every output, which says what was dropped and saved', async () => {
  const { folder, info, episodes } = await decided();
  const { looked, dropped } = info.sequential;
  expect(dropped).toMatchObject([{ route: 'text' }]);
  const [{ after }] = dropped;
  expect(after < looked && looked < 400).toBe(true);
  expect(episodes).toHaveLength(after + 2 * looked);

  const { analysis } = await writeReports(folder);
  expect(analysis).toMatchObject({ complete: true, verdict: { kind: 'within-margin', choice: 'hybrid' } });
  expect(analysis.columns.map(({ counts }) => [counts.planned, counts.missing])).toEqual(
    [after, looked, looked].map((planned) => [planned, 0]),
  );
  expect(analysis.pairs[0]).toMatchObject({ tasks: after, unpaired: 0, winner: 'vision' });
  expect(analysis.tasks.flatMap(({ cells }) => cells).some(({ missing }) => missing)).toBe(false);
  const files = ['summary.md', 'summary.csv', 'report.html'].map((name) =>
    readFileSync(join(folder, name), 'utf8'),
  );
  for (const output of [renderTerminal(analysis).replace(/\s+/g, ' '), ...files]) {
    expect(output).toContain(`text was dropped after ${after} tasks`);
    expect(output).toContain(
      `decided after ${looked} of 400 tasks. That saved ${(1200 - episodes.length).toLocaleString('en-US')} episodes`,
    );
  }
  expect(() => baselineOf({ info, episodes })).toThrow('is no baseline');
});

test('its intervals and p-values allow for the looks', async () => {
  const { info, episodes } = await decided();
  const oneLook = { ...info, sequential: { ...info.sequential, looks: [400] } };
  const [many, one] = [info, oneLook].map((info) => analyse({ info, episodes }));
  expect(many.columns[0].success.low).toBeLessThan(one.columns[0].success.low - 0.02);
  expect(many.pairs[0].difference.high).toBeGreaterThan(one.pairs[0].difference.high + 0.02);
  expect(many.pairs[0].adjustedP).toBeGreaterThan(3 * one.pairs[0].adjustedP);
});

test('the order in which episodes end, interruptions and passing errors change nothing', async () => {
  const { info, episodes } = await decided();
  const folder = begin();
  const tried = new Set();
  const isError = (key) => key.task.endsWith('7') && !tried.has(keyOf(key)) && Boolean(tried.add(keyOf(key)));
  while (await play(folder, { stopAfter: 41, isError, arrange: (jobs) => jobs.toReversed() }))
    expect(analyse(readRun(folder)).complete).toBe(false);
  expect(readRun(folder)).toEqual({ info, episodes });
});

test('an error that persists counts against the choice, and leaves the run to be finished', async () => {
  const clean = await decided();
  const broken = new Set(clean.info.sequential.order.slice(0, 40).filter((_, index) => index % 10 === 0));
  const { folder, info } = await decided({
    isError: (key) => key.route === 'hybrid' && broken.has(key.task),
  });
  expect(info.sequential.looked).toBeGreaterThan(clean.info.sequential.looked);
  expect(analyse(readRun(folder)).unfinished.episodes).toBe(4);
  await play(folder);
  expect(analyse(readRun(folder))).toMatchObject({ complete: true, sequential: info.sequential });
});

test('it stops at the first look if a route cannot be played', async () => {
  const folder = begin();
  expect(await play(folder, { isError: ({ route }) => route === 'vision' })).toMatch(/too many to decide on/);
  expect(readRun(folder).info.sequential.looked).toBe(0);
});

test('a sample that is grown with the rule keeps its episodes, and looks at them first', async () => {
  const tasks = suite.info.tasks.slice(100, 160);
  const episodes = suite.episodes.filter(({ task }) => tasks.some(({ id }) => id === task));
  const earlier = { ...suite.info, tasks };
  const folder = writeRun(join(parent, 'grown'), { info: earlier, episodes }, { traces: false });
  updateRunInfo(folder, { ...suite.info, sequential: planLooks(suite.info, earlier, folder) });
  await play(folder);
  const run = readRun(folder);
  expect(run.info.sequential).toMatchObject({ decided: true, dropped: [{ route: 'text', after: 60 }] });
  expect(run.episodes).toEqual(expect.arrayContaining(episodes));
});

test.each([
  [{ shard: { index: 1, count: 2 } }, 'takes no --shard'],
  [{ route: ['text'] }, 'two or more routes or models'],
])('%j is refused', async (options, message) => {
  await expect(runBenchmark({ untilDecided: true, out: join(parent, 'no'), ...options })).rejects.toThrow(
    message,
  );
});
