import { afterEach, describe, expect, test, vi } from 'vitest';
import { prepareGate } from '../../src/cli/flags/gate.js';
import type { Run } from '../../src/records/run.js';
import { analyse } from '../../src/report/analysis/analysis.js';
import { episodesCsv, summaryCsv } from '../../src/report/formats/csv.js';
import { baselineOf, readBaseline } from '../../src/report/gate/baseline.js';
import { compare } from '../../src/report/gate/compare.js';
import { comparisonJunit } from '../../src/report/gate/junit.js';
import { comparisonMarkdown, comparisonText } from '../../src/report/gate/render.js';
import { renderMarkdown } from '../../src/report/formats/markdown.js';
import { renderTerminal } from '../../src/report/formats/terminal.js';
import { scratch } from './scratch.js';
import { EIGHT, FIFTEEN, type Recipe, syntheticRun, writeRun } from './synthetic-run.js';

const analysed = (recipe: Recipe) => analyse(syntheticRun(recipe));
const mock = (recipe: Recipe = {}) => syntheticRun({ kind: 'mock', tasks: 7, ...recipe });
const judged = (base: Run, next: Run, allowChanges = false) =>
  compare(baselineOf(base), baselineOf(next), { tokenTolerance: 0.05, allowChanges });

/** Rows by heading, for files with no comma in a cell before the ones that are read. */
function rowsOf(csv: string): Record<string, string>[] {
  const [head, ...rows] = csv
    .trim()
    .split('\r\n')
    .map((line) => line.split(','));
  return rows.map((row) => Object.fromEntries(head.map((name, index) => [name, row[index]])));
}

afterEach(() => void vi.unstubAllEnvs());

describe('fifteen routes and two models', () => {
  const run = syntheticRun({ ...FIFTEEN, models: ['openai:gpt-4o-mini', 'zhipu:glm-4v-plus'] });
  const analysis = analyse(run);

  test.each([80, 120])('fit a terminal of %i columns, with no figure lost', (width) => {
    vi.stubEnv('COLUMNS', String(width));
    // A command is left unwrapped, to be copied.
    const text = renderTerminal(analysis).replace(/^routebench run .*/gm, '');
    const widths = `${text}\n${comparisonText(judged(run, run))}`.split('\n').map(({ length }) => length);
    expect(Math.max(...widths)).toBeLessThanOrEqual(width);
    expect(Math.max(...widths)).toBeGreaterThan(width - 20);
    for (const { tokens } of analysis.columns)
      expect(text).toContain(Math.round(tokens.perSuccess!).toLocaleString('en'));
  });

  test("list only the leader's pairs, with the correction for all of them", () => {
    const rows = renderMarkdown(analysis).match(/^\| .* − .*$/gm)!;
    expect([analysis.pairs.length, rows.length]).toEqual([435, 29]);
    expect(new Set(rows.map((row) => row.split(' − ')[0])).size).toBe(1);
  });

  test('a leader that comes second in a pair is shown ahead of it', () => {
    const chance = ({ route }) => Number(route === 'selectors');
    expect(renderMarkdown(analysed({ routes: EIGHT, chance }))).toContain(
      '| selectors − text | +100.0 (+78 to +100) | 32 | 0 | \\<0.001 | selectors |',
    );
  });

  test('routes that tie share one change of the lead', () => {
    const { mix } = analysed({ kind: 'mock', routes: EIGHT.filter((route) => !/hybrid|both/.test(route)) });
    expect(mix.sentences).toEqual([
      expect.stringMatching(/^vision, pixels and assisted overtake text, anchors and selectors when/),
    ]);
  });
});

describe('a noisy gate on eight routes', () => {
  const solving = (solved: (route: string) => number, tasks = 32) =>
    syntheticRun({ routes: EIGHT, tasks, chance: ({ route }, index) => Number(index < solved(route)) });
  const pixels = (solved: number, tasks = 32) =>
    solving((route) => (route === 'pixels' ? solved : 24), tasks);

  test('notes a small drop on one weak route', () => {
    expect(judged(pixels(4), pixels(2))).toMatchObject({
      exitCode: 0,
      headline: expect.stringContaining('notes'),
    });
  });

  test.each([
    ['a drop that stands out', pixels(7), pixels(1), 1],
    ['a weak model that halves everywhere', solving(() => 6), solving(() => 3), 1],
    ['eight lost tasks', pixels(24), pixels(16), 1],
  ])('does not pass %s', (_, base, next, exitCode) => {
    expect(judged(base, next).exitCode).toBe(exitCode);
  });
});

test('aims are counted on whichever route keeps them, with distances over the misses', () => {
  const misses = [0, 0, 0, 10, 20, 100, null];
  const run = syntheticRun({
    routes: ['text', 'mine'],
    tasks: 7,
    edit: ({ route }, index) =>
      route === 'mine' ? { aims: [{ step: 1, miss: misses[index], corrected: index === 3 }] } : {},
  });
  const analysis = analyse(run);
  expect(analysis.columns.map(({ aims }) => aims)).toEqual([
    null,
    { clicks: 7, hits: 3, hitShare: 0.5, miss: { p50: 20, p90: 84 }, corrected: 1 },
  ]);
  expect(renderTerminal(analysis)).toMatch(/mine +7 +50% +20px +84px +1 /);
  expect(rowsOf(summaryCsv(analysis))).toMatchObject([{ clicks: '' }, { clicks: '7', miss_px_p90: '84' }]);
  expect(rowsOf(episodesCsv(run))[7]).toMatchObject({ hits: '0', miss_px_p50: '10', corrected: '1' });
});

test('time in the CPU queue stands apart, in tables and in baselines', () => {
  const run = mock({
    edit: () => ({ ms: { observe: 1, model: 0, act: 2, settle: 3, wait: 0, queue: 9000 } }),
  });
  expect(renderTerminal(analyse(run))).toMatch(/text .* 6ms \/ 6ms +9\.0s \/ 9\.0s/);
  expect(rowsOf(summaryCsv(analyse(run)))[0]).toMatchObject({ total_ms_p50: '6', queue_ms_p50: '9000' });
  expect(rowsOf(episodesCsv(run))[0].queue_ms).toBe('9000');
  expect(baselineOf(run).episodes[0].ms).toBe(6);
});

describe('hybrid against both', () => {
  const losing = (lost: number, recipe: Recipe = {}) =>
    analysed({
      routes: ['hybrid', 'both'],
      tasks: 80,
      chance: ({ route }, index) => Number(route === 'both' || index >= lost),
      ...recipe,
    }).matchups[0];

  test.each([
    ['matches it, for less', losing(0)],
    ['cannot tell yet', losing(0, { tasks: 20 })],
    ['cannot tell yet', losing(4)],
    ['shown to be worse', losing(12)],
    [
      'matches it, with no saving shown',
      losing(0, { edit: () => ({ cost: { amount: 1, currency: 'USD' } }) }),
    ],
    ['lost nothing, for less', losing(0, { kind: 'mock' })],
    ['lost 1 episode', losing(1, { kind: 'mock' })],
  ])('%s', (finding, matchup) => {
    expect(matchup).toMatchObject({ label: 'hybrid', against: 'both', finding });
  });

  test('errors on hybrid cannot make it match', () => {
    const edit = ({ route }, index) => (route === 'hybrid' && index < 10 ? { outcome: 'error' } : {});
    expect(losing(0, { edit } as Recipe)).toBeUndefined();
  });

  test('the price is in tokens when a cost is unknown', () => {
    const edit = ({ route, tokens }) => ({
      cost: null,
      tokens: { ...tokens, input: route === 'both' ? 400 : 100, output: 0 },
    });
    expect(losing(0, { edit }).price).toEqual({ ratio: 0.25, unit: 'tokens', shownLower: true });
  });
});

test("a variant meets its base, and a variant of hybrid gets hybrid's findings", () => {
  const ownRoutes = {
    small: { base: 'hybrid', fingerprint: '' },
    tiny: { base: 'small', fingerprint: '' },
    orphan: { base: 'vision', fingerprint: '' },
  };
  const routes = ['text', 'both', 'hybrid', 'small', 'tiny', 'orphan'];
  const { matchups, hybrids, ceilings } = analysed({ kind: 'mock', tasks: 7, routes, info: { ownRoutes } });
  expect(matchups.map(({ label, against }) => `${label} ${against}`)).toEqual([
    'hybrid both',
    'small both',
    'small hybrid',
    'tiny both',
    'tiny small',
  ]);
  expect(hybrids.map(({ label, causes }) => [label, causes])).toEqual([
    ['hybrid', { look: 2 }],
    ['small', { look: 2 }],
    ['tiny', {}],
  ]);
  expect(ceilings[0].routes).toEqual(['text', 'both', 'orphan']);
});

describe('a route that needs a real model', () => {
  const unread = mock({ info: { routesNeedModel: ['mine'] } });

  test('says so in every table of routes', () => {
    const analysis = analyse(unread);
    for (const table of renderTerminal(analysis).match(/┌[^┘]*┘/g)!)
      expect(table).toMatch(/mine +needs a real model/);
    const tables = renderMarkdown(analysis).match(/^\| Route .*\n(\|.*\n)+/gm)!;
    // All but the table of escalations, which is about hybrid alone.
    const figures = tables.filter((table) => !table.includes('Rescued'));
    expect(figures.map((table) => table.includes('| mine | needs a real model |'))).toEqual(
      Array(4).fill(true),
    );
    expect(rowsOf(summaryCsv(analysis))[3]).toMatchObject({
      route: 'mine',
      success: '',
      note: 'needs a real model',
    });
  });

  test('is named by the gate, which passes if it was never scored', () => {
    const comparison = judged(unread, unread);
    expect(comparison).toMatchObject({ exitCode: 0, headline: expect.stringContaining('see the notes') });
    expect(comparisonMarkdown(comparison)).toContain('| mine | needs a real model |');
    expect(comparisonJunit(comparison)).toContain('<skipped message="mine needs a real model.">');
    expect(comparisonJunit(comparison)).not.toMatch(/<testsuites [^>]*skipped/);
  });

  test.each([false, true])('holds the gate if the baseline scored it, with allowChanges %s', (allow) => {
    const comparison = judged(mock({ routes: ['text', 'vision', 'hybrid', 'mine'] }), unread, allow);
    expect(comparison.exitCode).toBe(3);
    expect(comparison.differences).toEqual([
      { level: 'unjudged', text: expect.stringMatching(/now need a real model: mine/) },
    ]);
  });
});

test("a saved baseline knows a user's routes and the device", async () => {
  const file = scratch()('baseline.json');
  const on = (device: string, fingerprint: string) => {
    const run = mock({ routes: ['mine'], info: { ownRoutes: { mine: { base: 'text', fingerprint } } } });
    run.info.settings.device = device;
    return run;
  };
  const save = await prepareGate({ saveBaseline: file });
  await save(on('Pixel 7', 'a'));
  const gate = await prepareGate({ baseline: file });
  expect((await gate(on('Pixel 7', 'a'))).text).toContain('No regression found.');
  const { text } = await gate(on('iPhone 15', 'b'));
  expect(text).toContain('device from "Pixel 7" to "iPhone 15"');
  expect(text).toContain('config file changed: mine');
});

describe('a shard', () => {
  const part = syntheticRun({ tasks: 200, chance: () => 1, info: { shard: { index: 2, count: 2 } } });

  test('says that it is a part, misses nothing of the others, and gives no verdict', async () => {
    const { title, warnings, complete, tasks, verdict } = analyse(part);
    expect([title, ...warnings]).toEqual(Array(2).fill(expect.stringContaining('shard 2 of 2')));
    expect([complete, tasks.length, verdict.choice]).toEqual([true, 100, null]);
    expect(await (await prepareGate({}))(part)).toMatchObject({ exitCode: 0 });
  });

  test('can be empty', () => {
    const analysis = analysed({ tasks: 1, info: { shard: { index: 3, count: 4 } } });
    expect(renderTerminal(analysis) + renderMarkdown(analysis)).not.toMatch(/NaN|undefined/);
  });

  test('is neither compared nor saved', async () => {
    const path = scratch();
    expect(() => readBaseline(writeRun(path('part'), part, { traces: false }))).toThrow('not shard 2 of 2');
    await expect((await prepareGate({ saveBaseline: path('base.json') }))(part)).rejects.toThrow('merge');
  });
});
