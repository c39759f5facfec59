import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readRunInfo } from '../../src/records/folder.js';
import type { Run } from '../../src/records/run.js';
import { analyse } from '../../src/report/analysis/analysis.js';
import { renderMarkdown } from '../../src/report/formats/markdown.js';
import { writeReports } from '../../src/report/write.js';
import { routebench } from './command.js';
import { scratch } from './scratch.js';
import { EIGHT, seededRandom, syntheticRun, writeRun } from './synthetic-run.js';

const stoppedAfter = (run: Run, episodes: number) => ({ ...run, episodes: run.episodes.slice(0, episodes) });

describe('an unfinished run', () => {
  const textThenVisual = syntheticRun({
    tasks: 50,
    chance: ({ route }, index) => Number(index < 38 || route !== 'text'),
    info: { margin: 0.1 },
  });

  test('gives no advice, ranking or forecast when it stops before the tasks that decide it', () => {
    expect(analyse(textThenVisual).verdict.choice).toBe('hybrid');
    const { verdict, pairs, mix, ceilings, columns } = analyse(stoppedAfter(textThenVisual, 38 * 3));
    expect(verdict).toMatchObject({ kind: 'none', choice: null, moreTasks: null, reasons: [] });
    expect([pairs.filter(({ winner }) => winner), mix.flips, ceilings]).toEqual([[], [], []]);
    expect(columns.map(({ cost }) => cost.forVolume)).toEqual([[], [], []]);
    expect(renderMarkdown(analyse(syntheticRun({ routes: EIGHT, missing: 0.2 })))).not.toContain('highest');
  });

  test('names no winner of a pair that the missing episodes could overturn', () => {
    const run = syntheticRun({
      tasks: 40,
      chance: ({ route }, index) => Number((route === 'text') === index < 15),
    });
    expect(analyse(stoppedAfter(run, 15 * 3)).pairs.map(({ winner }) => winner)).toEqual([null, null, null]);
  });

  test('gives advice that the missing episodes cannot change', () => {
    const run = syntheticRun({ tasks: 200, chance: () => 1 });
    expect(analyse(stoppedAfter(run, 597)).verdict).toMatchObject({
      choice: 'text',
      reasons: [expect.stringContaining('unfinished')],
    });
  });

  test('gives no advice that a missing price could change', () => {
    const edit = ({ route }) => ({ cost: { amount: route === 'text' ? 1 : 1.001, currency: 'USD' } });
    const run = syntheticRun({ tasks: 200, chance: () => 1, edit });
    expect([run, stoppedAfter(run, 597)].map((some) => analyse(some).verdict.choice)).toEqual(['text', null]);
  });

  test('never gives advice that finishing it takes back', () => {
    let advised = 0;
    const skills = fc.array(fc.constantFrom(0.3, 0.8, 0.95, 1), { minLength: 3, maxLength: 3 });
    fc.assert(
      fc.property(skills, fc.integer({ min: 1, max: 12 }), fc.nat(), (skill, lacking, seed) => {
        const chance = ({ route }) => skill[['text', 'vision', 'hybrid'].indexOf(route)];
        const run = syntheticRun({ tasks: 50, seed, chance, info: { margin: 0.2 } });
        const played = run.episodes.length - lacking;
        const { choice } = analyse(stoppedAfter(run, played)).verdict;
        if (choice === null) return;
        advised++;
        const random = seededRandom(seed);
        for (let ending = 0; ending < 4; ending++) {
          for (const episode of run.episodes.slice(played))
            episode.outcome = random() < 0.5 ? 'pass' : 'fail';
          expect(analyse(run).verdict.choice).toBe(choice);
        }
      }),
      { seed: 1, numRuns: 50 },
    );
    expect(advised).toBeGreaterThan(10);
  });

  test('says why it stopped and how to finish it in every output, also from a later report', async () => {
    const path = scratch();
    const folder = writeRun(path('my run'), stoppedAfter(textThenVisual, 6), { traces: false });
    await writeReports(folder, { stop: { reason: 'The balance ran out', flagsToRepeat: ['--queue'] } });
    const written = ['summary.md', 'summary.csv', 'report.html'].map((name) => path('my run', name));
    for (const file of written) rmSync(file);
    const terminal = routebench(['report', folder]).stdout.replace(/\s+/g, ' ');
    for (const output of [terminal, ...written.map((file) => readFileSync(file, 'utf8'))])
      expect(output).toMatch(
        /balance ran out\. To finish it, giving --queue again: routebench run --resume .*my run/,
      );
    expect(JSON.parse(routebench(['report', folder, '--json']).stdout).unfinished).toEqual({
      episodes: 144,
      cause: 'The balance ran out',
      command: expect.stringMatching(/^routebench run --resume ['"].*my run['"]$/),
      flagsToRepeat: ['--queue'],
    });
  });

  test.each([
    [{ errors: 0.2 }, 'The first error: The provider answered 429.'],
    [{ missing: 0.2 }, 'it may have been killed'],
  ])('with no stored reason says what is known: %j', (recipe, words) => {
    expect(analyse(syntheticRun(recipe)).unfinished!.cause).toContain(words);
  });
});

test('a finished run stores no reason for stopping', async () => {
  const folder = writeRun(scratch()(), syntheticRun({ tasks: 1 }));
  await writeReports(folder, { stop: { reason: 'Interrupted.', flagsToRepeat: [] } });
  expect(readRunInfo(folder).stopped).toBeUndefined();
});

test('steps are kept in report-traces when traces/ is removed, even if a resume moves them between packs', async () => {
  const path = scratch();
  const run = syntheticRun({ tasks: 20 });
  const packed = () =>
    ['0.js', '1.js'].map((name) => {
      const [, base64] = /"base64":"(.*)"/.exec(readFileSync(path('report-traces', name), 'utf8'))!;
      return gunzipSync(Buffer.from(base64, 'base64')).toString();
    });
  await writeReports(writeRun(path(), { ...run, episodes: run.episodes.slice(5) }));
  const before = packed();
  expect(before[1]).toContain('Goal: Open order');
  rmSync(path('traces'), { recursive: true });
  await writeReports(path());
  expect(packed()).toEqual(before);

  writeFileSync(path('report-traces', '9.js'), 'damaged');
  await writeReports(writeRun(path(), run, { traces: false }));
  expect(packed()).not.toEqual(before);
  expect(packed().join('')).toBe(before.join(''));
});
