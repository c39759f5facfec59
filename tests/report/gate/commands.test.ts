import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { prepareGate } from '../../../src/cli/flags/gate.js';
import { readBaseline } from '../../../src/report/gate/baseline.js';
import { routebench } from '../command.js';
import { scratch } from '../scratch.js';
import { type Recipe, syntheticRun, writeRun } from '../synthetic-run.js';

const mock = (recipe: Recipe = {}) => syntheticRun({ kind: 'mock', tasks: 7, ...recipe });
const worse = mock({ edit: ({ route }, index) => (route === 'text' && !index ? { outcome: 'fail' } : {}) });

async function saved(file: string, run = mock(), flags = {}) {
  const gate = await prepareGate({ saveBaseline: file, ...flags });
  await gate(run);
  return readFileSync(file, 'utf8');
}

describe('a baseline', () => {
  test('is the same bytes for the same mock results, and a lost task changes one line', async () => {
    const file = scratch()('new', 'baseline.json');
    const rerun = mock({ seed: 2 });
    Object.assign(rerun.info, { workers: 1, startedAt: 'later', versions: { node: '24' } });
    const text = await saved(file);
    expect(await saved(file, rerun)).toBe(text);
    const lines = (await saved(file, worse)).split('\n');
    expect(lines.filter((line) => !text.includes(line))).toEqual([
      expect.stringMatching(/dom-1.*text.*fail/),
    ]);
  });

  test("keeps times for a real model, and a mock's only when asked", async () => {
    const file = scratch()('baseline.json');
    expect(await saved(`${file}.real`, syntheticRun())).toContain('"ms":');
    expect(await saved(file, mock(), { latencyTolerance: 0.2 })).toContain('"ms":');
    expect(await saved(file)).not.toContain('"ms":');
    await expect(prepareGate({ baseline: file, latencyTolerance: 0.2 })).rejects.toThrow('holds no times');
  });

  test.each([
    ['errors', mock({ errors: 0.3 }), 3],
    ['missing episodes', mock({ missing: 0.3 }), 3],
    ['a regression', worse, 1],
    ['fewer tasks', mock({ tasks: 1 }), 3],
    ['another model', mock({ models: ['other'] }), 3],
  ])('is not replaced by a run with %s', async (_, run, exitCode) => {
    const file = scratch()('baseline.json');
    const before = await saved(file);
    const gate = await prepareGate({ baseline: file, saveBaseline: file });
    expect(await gate(run)).toMatchObject({ exitCode, text: expect.stringContaining('was not saved') });
    expect(readFileSync(file, 'utf8')).toBe(before);
  });

  test('grows on a pass, but does not shrink to the part that --allow-changes judged', async () => {
    const file = scratch()('baseline.json');
    const before = await saved(file);
    const flags = { baseline: file, allowChanges: true };
    expect(await saved(file, mock({ tasks: 1 }), flags)).toBe(before);
    expect(await saved(file, mock({ tasks: 8 }), flags)).toContain('dom-8');
  });

  test('of a real model is not lowered by a drop too small to confirm, unless that is asked for', async () => {
    const file = scratch()('baseline.json');
    const losing = (lost) =>
      syntheticRun({ chance: ({ route }, index) => Number(route !== 'text' || index >= lost) });
    const before = await saved(file, losing(1));
    const gate = await prepareGate({ baseline: file, saveBaseline: file });
    expect(await gate(losing(2))).toMatchObject({
      exitCode: 0,
      text: expect.stringContaining('would lower success on text'),
    });
    expect(readFileSync(file, 'utf8')).toBe(before);
    expect((await gate(losing(0))).text).toContain('Saved');
    expect(await saved(file, losing(1))).toBe(before);
  });

  test.each([
    [{ tasks: 4, routes: ['text'], repeats: 5 }, /too small for the gate to show even a total loss/],
    [{ tasks: 6 }, /total loss on one route alone/],
    [{ tasks: 5, routes: ['text'] }, /^$/],
    [{ tasks: 7 }, /^$/],
    [{ tasks: 1, kind: 'mock' }, /^$/],
  ])('is said to be too small, when it is saved, only if it is: %j', async (recipe, warning) => {
    const gate = await prepareGate({ saveBaseline: scratch()('baseline.json') });
    const { text } = await gate(syntheticRun({ ...recipe, chance: () => 1 } as Recipe));
    expect(text.replace(/\s+/g, ' ').split('! ')[1] ?? '').toMatch(warning);
  });

  test.each(['real', 'replay'] as const)('of a %s run is not replaced by a mock', async (kind) => {
    const file = scratch()('baseline.json');
    const before = await saved(file, syntheticRun({ kind }));
    await expect(prepareGate({ saveBaseline: file }, 'mock')).rejects.toThrow('mock run cannot replace');
    await expect(saved(file)).rejects.toThrow('mock run cannot replace');
    expect(readFileSync(file, 'utf8')).toBe(before);
  });

  test('replaces an empty file or a baseline short of a line, and no other file', async () => {
    const file = scratch()('baseline.json');
    const text = await saved(file);
    for (const theirs of ['', text.replace(/.*"outcome".*\n/, '')]) {
      writeFileSync(file, theirs);
      expect(await saved(file)).toBe(text);
    }
    for (const theirs of ['# Notes', '{"name":"app"}', JSON.stringify(mock().info)]) {
      writeFileSync(file, theirs);
      await expect(prepareGate({ saveBaseline: file })).rejects.toThrow('is not a baseline');
    }
  });

  test('reads the same after Windows or a formatter has saved it', async () => {
    const path = scratch();
    const text = JSON.stringify(JSON.parse(await saved(path('a.json'))), null, 4);
    writeFileSync(path('b.json'), `\ufeff${text.replaceAll('\n', '\r\n')}`);
    expect(readBaseline(path('b.json'))).toEqual(readBaseline(path('a.json')));
  });

  test.each([
    ['cut short', (text) => text.slice(0, 900), 'not valid JSON'],
    ['from a later version', (text) => text.replace('"format": 1', '"format": 2'), 'upgrade'],
    ['short of a line', (text) => text.replace(/.*"outcome".*\n/, ''), 'plans 21 episodes but holds 20'],
    ['holding a line twice', (text) => text.replace('"route":"vision"', '"route":"text"'), 'twice'],
  ])('is refused when %s', async (_, damage, words) => {
    const file = scratch()('baseline.json');
    writeFileSync(file, damage(await saved(file)));
    await expect(prepareGate({ baseline: file })).rejects.toThrow(words);
  });
});

test('flags that cannot work are refused before the run, and create nothing', async () => {
  const path = scratch();
  const baseline = path('baseline.json');
  await saved(baseline);
  await expect(prepareGate({ baseline: path('absent.json') })).rejects.toThrow('Cannot read');
  await expect(prepareGate({ baseline }, 'real')).rejects.toThrow('against a mock baseline');
  await expect(prepareGate({ junit: path('junit.xml') })).rejects.toThrow('add --baseline');
  await expect(prepareGate({ baseline, markdown: baseline })).rejects.toThrow('named twice');
  await expect(prepareGate({ saveBaseline: path() })).rejects.toThrow('is a folder');
  await expect(prepareGate({ baseline, junit: join(baseline, 'junit.xml') })).rejects.toThrow('not a folder');
  await prepareGate({ baseline, junit: path('new', 'junit.xml') });
  expect(existsSync(path('new'))).toBe(false);
});

test.each(['junit', 'markdown', 'saveBaseline'])("%s may not name a run's own files", async (flag) => {
  const path = scratch();
  const baseline = writeRun(path('a'), mock(), { traces: false });
  symlinkSync(writeRun(path('b'), mock(), { traces: false }), path('link'), 'junction');
  const writing = (...names: string[]) =>
    prepareGate({ baseline, out: path('coming'), [flag]: path(...names) });
  for (const folder of ['a', 'b', 'link', 'coming']) {
    for (const name of ['episodes.jsonl', 'Run.json', 'spending.jsonl', 'summary.md', 'traces/x/trace.json'])
      await expect(writing(folder, name)).rejects.toThrow("a run's own files");
    await writing(folder, 'verdict.txt');
  }
  await expect(writing('coming')).rejects.toThrow('will be a folder');
});

test('a verdict is not written over a baseline', async () => {
  const path = scratch();
  const [baseline, junit] = [path('a.json'), path('b.json')];
  for (const file of [baseline, junit]) await saved(file);
  await expect(prepareGate({ baseline, junit })).rejects.toThrow('is a baseline');
});

test('report saves a baseline, and compare judges files and folders against it', () => {
  const path = scratch();
  const [before, after, baseline] = [
    writeRun(path('a'), mock()),
    writeRun(path('b'), worse),
    path('base.json'),
  ];
  expect(routebench(['report', before, '--save-baseline', baseline]).stdout).toContain('Passed by category');
  expect(routebench(['compare', baseline, before]).status).toBe(0);

  const outputs = ['--junit', path('junit.xml'), '--markdown', path('pr.md')];
  const { status, stdout } = routebench(['compare', baseline, after, '--json', ...outputs]);
  expect([status, JSON.parse(stdout).verdict]).toEqual([1, 'regression']);
  for (const name of ['junit.xml', 'pr.md'])
    expect(readFileSync(path(name), 'utf8')).toContain('text lost 1 task');

  const journal = routebench(['compare', before, after, '--junit', join(after, 'episodes.jsonl')]);
  expect([journal.status, readBaseline(after).episodes.length]).toEqual([2, 21]);

  const ambiguous = routebench(['compare', before, after, '--token-tolerance', '0.05']);
  expect([ambiguous.status, ambiguous.stderr]).toEqual([2, expect.stringContaining('0.05% or 5%')]);
});
