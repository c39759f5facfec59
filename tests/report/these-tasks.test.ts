import { expect, test } from 'vitest';
import { analyse } from '../../src/report/analysis/analysis.js';
import { renderMarkdown } from '../../src/report/formats/markdown.js';
import { renderTerminal } from '../../src/report/formats/terminal.js';
import { syntheticRun } from './synthetic-run.js';

const OWN = { margin: 0.1, source: { suite: 'tasks.yaml' } };
const dozen = (recipe, info = {}) =>
  analyse(
    syntheticRun({ kind: 'real', tasks: 12, chance: () => 1, ...recipe, info: { ...OWN, ...info } }),
    'out',
  );

test('repeats settle the verdict on these tasks, and never the one on tasks like them', () => {
  const analysis = dozen({ repeats: 3 });
  expect(analysis.verdict.kind).toBe('cannot-tell');
  expect(analysis.verdictOnTheseTasks).toMatchObject({ kind: 'within-margin', choice: 'text' });
  for (const output of [renderTerminal(analysis), renderMarkdown(analysis)])
    expect(output.replace(/\s+/g, ' ')).toMatch(
      /On exactly these 12 tasks — Use text.*independent try.*On other tasks like these — Cannot tell yet/,
    );
});

test('a route that always loses three of the dozen is not chosen, and seeds count as repeats do', () => {
  const chance = ({ route }, index) => Number(route !== 'text' || index > 2);
  const { verdictOnTheseTasks } = dozen({ seeds: 2, repeats: 2, chance });
  expect(verdictOnTheseTasks).toMatchObject({
    choice: 'hybrid',
    scope: 'On exactly these 12 tasks and 2 seeds',
  });
});

test('after one play of each task, it gives the command that adds enough repeats', () => {
  expect(dozen({}).verdictOnTheseTasks).toMatchObject({
    kind: 'cannot-tell',
    moreRepeats: 2,
    command: 'routebench run --resume out --repeats 3',
  });
});

test('a mock run, a sample and an unfinished run that could go either way get none', () => {
  expect(dozen({ repeats: 3, kind: 'mock' }).verdictOnTheseTasks).toBeNull();
  expect(dozen({ repeats: 3 }, { sample: { of: 100 } }).verdictOnTheseTasks).toBeNull();
  expect(dozen({ repeats: 3, missing: 0.5 }).verdictOnTheseTasks).toBeNull();
});
