import { expect, test } from 'vitest';
import { analyse } from '../../src/report/analysis/analysis.js';
import { episodesCsv, summaryCsv } from '../../src/report/formats/csv.js';
import { renderMarkdown } from '../../src/report/formats/markdown.js';
import { renderTerminal } from '../../src/report/formats/terminal.js';
import { syntheticRun } from './synthetic-run.js';

const SCORES = [
  { outcome: 'pass', lenient: true },
  { outcome: 'fail', reason: 'wrong-state', lenient: true },
  { outcome: 'fail', reason: 'wrong-state', lenient: false },
  { outcome: 'fail', reason: 'step-limit' },
  { outcome: 'error', reason: 'browser' },
];
const scoredRun = () => {
  const run = syntheticRun({ kind: 'mock', tasks: SCORES.length, seeds: 1, routes: ['text'] });
  run.episodes.forEach((episode, index) => Object.assign(episode, SCORES[index]));
  return run;
};

function column(csv: string, name: string) {
  const [head, ...rows] = csv
    .trim()
    .split('\r\n')
    .map((line) => line.split(','));
  return rows.map((row) => row[head.indexOf(name)]);
}

test('the lenient rate stands beside the strict one, over the same episodes', () => {
  const run = scoredRun();
  const analysis = analyse(run);
  for (const output of [renderTerminal(analysis), renderMarkdown(analysis)])
    expect(output).toMatch(/lenient rule[^]*text.* 25%.* 50%.* 1\/4/);
  expect(column(summaryCsv(analysis), 'success')).toEqual(['0.25']);
  expect(column(summaryCsv(analysis), 'lenient_success')).toEqual(['0.5']);
  expect(column(episodesCsv(run), 'lenient')).toEqual(['pass', 'pass', 'fail', 'fail', 'error']);
});

test('a suite with one rule shows no second', () => {
  const run = syntheticRun();
  const analysis = analyse(run);
  for (const output of [renderMarkdown(analysis), summaryCsv(analysis), episodesCsv(run)])
    expect(output).not.toMatch(/lenient|real.model/i);
});

test('tasks that need a real model are named, and change no figure', () => {
  const run = scoredRun();
  const before = analyse(run).columns;
  run.info.needModel = Array.from({ length: 9 }, (_, index) => `hard-${index}`);
  const analysis = analyse(run);
  expect(analysis.columns).toEqual(before);
  for (const output of [renderTerminal(analysis), renderMarkdown(analysis), summaryCsv(analysis)])
    expect(output).toContain('9 tasks need a real model');
  expect(renderMarkdown(analysis)).toContain(run.info.needModel.join(', '));
  expect(column(summaryCsv(analysis), 'tasks_needing_a_real_model')).toEqual(['9']);
});
