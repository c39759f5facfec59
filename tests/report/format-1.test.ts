import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { readRun, readTrace } from '../../src/records/folder.js';
import { analyse } from '../../src/report/analysis/analysis.js';
import { summaryCsv } from '../../src/report/formats/csv.js';
import { baselineOf, baselineText, readBaseline } from '../../src/report/gate/baseline.js';
import { compareFiles } from '../../src/report/gate/gate.js';

// The first release wrote these files. They are never to be written again.
const path = (name: string) => fileURLToPath(new URL(`format-1/${name}`, import.meta.url));
const text = (name: string) => readFileSync(path(name), 'utf8');
const lines = (some: string) => some.trim().split(/\r?\n/);

test('a run from the first release opens whole, and gives the figures that it gave then', () => {
  const run = readRun(path('run'));
  expect(run.info).toEqual(JSON.parse(text('run/run.json')));
  const stored = lines(text('run/episodes.jsonl')).map((line) => JSON.parse(line));
  expect(new Set(run.episodes)).toEqual(new Set(stored));
  const traced = run.episodes.find(({ task, route }) => task === 'chart-value' && route === 'text')!;
  expect(readTrace(path('run'), traced)).toEqual(JSON.parse(text(`run/${traced.trace}/trace.json`)));
  expect(lines(summaryCsv(analyse(run)))).toEqual(lines(text('summary.csv')));
});

test('its baseline opens whole, passes its run, and is what that run saves today', () => {
  const stored = JSON.parse(text('baseline.json'));
  expect(readBaseline(path('baseline.json'))).toEqual(stored);
  expect(JSON.parse(baselineText(baselineOf(readRun(path('run'))), false))).toEqual(stored);
  const comparison = compareFiles(path('baseline.json'), path('run'), { tokenTolerance: 0 });
  expect(comparison).toMatchObject({ headline: 'No regression found.', differences: [] });
});
