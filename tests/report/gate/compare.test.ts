import { describe, expect, test } from 'vitest';
import type { Run } from '../../../src/records/run.js';
import { baselineOf } from '../../../src/report/gate/baseline.js';
import { compare, type GateRules } from '../../../src/report/gate/compare.js';
import { comparisonJunit } from '../../../src/report/gate/junit.js';
import { comparisonMarkdown, comparisonText } from '../../../src/report/gate/render.js';
import { type Recipe, syntheticRun } from '../synthetic-run.js';

const mock = (recipe: Recipe = {}) => syntheticRun({ kind: 'mock', ...recipe });

function judged(base: Run, next: Run, rules: Partial<GateRules> = {}) {
  const comparison = compare(baselineOf(base), baselineOf(next), { tokenTolerance: 0.05, ...rules });
  return { ...comparison, text: comparisonText(comparison).replace(/\s+/g, ' ') };
}

function altered(change: (info: Run['info']) => void): Run {
  const run = mock();
  change(run.info);
  return run;
}

const grown =
  (factor: number): Recipe['edit'] =>
  ({ tokens }) => ({ tokens: { ...tokens, input: tokens.input * factor, output: tokens.output * factor } });

describe('an exact gate', () => {
  test('passes the same results, whatever the times', () => {
    expect(judged(mock(), mock({ seed: 2 }))).toMatchObject({
      exitCode: 0,
      headline: 'No regression found.',
    });
  });

  test.each(['mock', 'replay'] as const)('fails one lost %s episode, though another seed gained', (kind) => {
    const passing = (seed) =>
      syntheticRun({ kind, seeds: 2, chance: (key, i) => Number(i > 0 || key.seed === seed) });
    const { exitCode, text } = judged(passing(1), passing(2));
    expect(exitCode).toBe(1);
    expect(text).toContain('vision lost 1 task: dom-1.');
  });

  test('fails token growth only past the tolerance', () => {
    const exit = (factor, rules = {}) => judged(mock(), mock({ edit: grown(factor) }), rules).exitCode;
    expect([exit(0.5), exit(1.05), exit(1.06), exit(1.06, { tokenTolerance: 0.1 })]).toEqual([0, 0, 1, 0]);
  });

  test('lets a newly solved task take more tokens', () => {
    const edit = (episode) =>
      episode.outcome === 'fail' ? { ...grown(9)!(episode, 0), outcome: 'pass' } : {};
    const { exitCode, text } = judged(mock(), mock({ edit } as Recipe));
    expect(exitCode).toBe(0);
    expect(text).toContain('Better on vision: pixels-lose-14');
  });

  test('gates latency only on request', () => {
    const slow = mock({ edit: ({ ms }) => ({ ms: { ...ms, observe: ms.observe + 500 } }) });
    expect(judged(mock(), slow).exitCode).toBe(0);
    expect(judged(mock(), slow, { latencyTolerance: 0.2 }).exitCode).toBe(1);
  });
});

describe('what differs is named', () => {
  test.each([
    ['a removed task', mock({ tasks: 31 }), 'not in this run: frames-32', 3, 0],
    ['a removed route', mock({ routes: ['text', 'hybrid'] }), 'not in this run: vision', 3, 0],
    ['a changed task', altered(({ tasks }) => (tasks[0].fingerprint = 'x')), 'check changed: dom-1', 3, 0],
    ['another model', mock({ models: ['other'] }), 'other in place of mock', 3, 0],
    ['a second model', altered(({ settings }) => (settings.textModel = 'small')), 'unset to "small"', 3, 0],
    ['an error', mock({ edit: (_, i) => (i ? {} : { outcome: 'error' }) }), 'has 3 errors', 3, 3],
    ['a missing episode', { ...mock(), episodes: mock().episodes.slice(1) }, 'missing 1 episode', 3, 3],
    ['nothing in common', mock({ routes: ['pixels'] }), 'share no scored episode', 3, 3],
    ['an added task', mock({ tasks: 33 }), 'nothing to compare: dynamic-33', 0, 0],
    ['more seeds', mock({ seeds: 2 }), 'seeds from 1 to 2', 0, 0],
    [
      'new instructions',
      altered(({ prompts }) => (prompts.text = 'x')),
      'mock run cannot judge them: text',
      0,
      0,
    ],
    [
      'a setting',
      altered(({ settings }) => (settings.scope = 'page')),
      'scope from "viewport" to "page"',
      0,
      0,
    ],
  ])('%s', (_, next, words, exitCode, exitWhenAllowed) => {
    const comparison = judged(mock(), next);
    expect(comparison.text).toContain(words);
    expect(comparison.exitCode).toBe(exitCode);
    expect(comparison.headline).not.toBe('No regression found.');
    expect(comparisonJunit(comparison).includes('<error')).toBe(exitCode === 3);
    expect(judged(mock(), next, { allowChanges: true }).exitCode).toBe(exitWhenAllowed);
  });

  test('fewer seeds are not a pass', () => {
    expect(judged(mock({ seeds: 2 }), mock()).exitCode).toBe(3);
  });

  test('a loss still counts on a changed task, another model or an incomplete run', () => {
    const next = mock({ models: ['other'], errors: 0.1, edit: (_, i) => (i ? {} : { outcome: 'fail' }) });
    next.info.tasks[0].fingerprint = 'x';
    expect(judged(mock(), next, { allowChanges: true }).exitCode).toBe(1);
  });

  test('a mock is never compared with a real model', () => {
    expect(() => judged(mock(), syntheticRun())).toThrow(
      'A real run cannot be judged against a mock baseline',
    );
  });
});

describe('a noisy gate', () => {
  const losing = (lost: number, tasks = 32) =>
    syntheticRun({ tasks, chance: ({ route }, index) => Number(route !== 'text' || index >= lost) });

  test('takes six lost tasks on one route of three for a regression, and five for noise', () => {
    expect(judged(losing(0), losing(6)).exitCode).toBe(1);
    const { exitCode, text } = judged(losing(0), losing(5));
    expect(exitCode).toBe(0);
    expect(text).toMatch(/Worse on text: canvas-2.*can show a drop of about \d+ points/);
  });

  test('fails when five of 12 tasks break on all three routes', () => {
    const broken = (tasks) =>
      syntheticRun({ tasks: 12, repeats: 3, chance: (_, index) => Number(index >= tasks) });
    const comparison = judged(broken(0), broken(5));
    expect(comparison.exitCode).toBe(1);
    expect(comparison.text).toContain('Regression: Success on all routes went from 100% to 58%');
    expect(comparisonJunit(comparison)).toContain('failures="1"');
  });

  test('fails when each of three routes loses five other tasks, and none is gained', () => {
    const chance = ({ route }, index) =>
      Number(['text', 'vision', 'hybrid'][Math.floor(index / 5)] !== route);
    expect(judged(losing(0, 37), syntheticRun({ tasks: 37, chance })).exitCode).toBe(1);
  });

  test('fails a loss on one route that gains on the others would hide', () => {
    const run = (chance) =>
      syntheticRun({ chance: ({ route }, index) => Number(index >= 7 || chance(route)) });
    const { exitCode, text } = judged(
      run((route) => route === 'text'),
      run((route) => route !== 'text'),
    );
    expect([exitCode, text]).toEqual([1, expect.stringContaining('Regression: Success on text')]);
  });

  test('counts seeds as evidence, and not repeats', () => {
    const exit = (recipe: Recipe) => {
      const run = (lost) =>
        syntheticRun({ ...recipe, routes: ['text'], chance: (_, index) => Number(index >= lost) });
      return judged(run(0), run(2)).exitCode;
    };
    expect([exit({ seeds: 3 }), exit({ repeats: 3 })]).toEqual([1, 0]);
  });

  test('notes a drop that it has too few tasks to confirm, and says that the baseline is too small', () => {
    const { exitCode, text } = judged(losing(0, 4), losing(4, 4));
    expect(exitCode).toBe(0);
    expect(text).toMatch(/Note: Success on all routes went from 100% to 67%.*baseline is too small/);
  });

  const solving = (solves: (index: number, seed: number) => boolean) =>
    syntheticRun({ tasks: 33, seeds: 3, chance: ({ seed }, index) => Number(solves(index, seed)) });
  const first = (tasks: number) => solving((index) => index < tasks);

  test.each([0, 4])('fails a drop to %i tasks when the baseline passed only five', (left) => {
    expect(judged(first(5), first(left)).exitCode).toBe(1);
  });

  test('fails a collapse, in spite of a lucky episode', () => {
    const lucky = (task: number, solved: number) =>
      solving((i, seed) => i < solved || (i === task && seed === 1));
    expect(judged(lucky(20, 5), lucky(21, 0)).exitCode).toBe(1);
  });

  test.each([0, 1])('claims no drop that a baseline of %i passed tasks could not make', (tasks) => {
    const { exitCode, text } = judged(first(tasks), first(tasks));
    expect([exitCode, text]).toEqual([0, expect.stringContaining('passed too few tasks')]);
    expect(text).not.toContain('can show a drop');
  });

  test('fails steady token growth', () => {
    expect(judged(syntheticRun(), syntheticRun({ seed: 2, edit: grown(1.4) })).exitCode).toBe(1);
  });

  const costly = (tasks: number, factor: number, outcome = 'pass') =>
    syntheticRun({
      tasks: 33,
      chance: () => 1,
      edit: (episode, index) => (index < tasks ? { ...grown(factor)!(episode, index), outcome } : {}),
    } as Recipe);

  test('notes token growth that the test does not confirm, in every output', () => {
    const comparison = judged(costly(0, 1), costly(1, 20));
    expect(comparison).toMatchObject({ exitCode: 0, headline: 'No regression shown, but see the notes.' });
    for (const output of [comparison.text, comparisonMarkdown(comparison), comparisonJunit(comparison)])
      expect(output).toContain('The test does not confirm it');
    expect(comparisonJunit(comparison)).not.toMatch(/<error|<failure/);
  });

  test.each([
    ['eight tasks', costly(8, 20)],
    ['tasks that it also lost', costly(4, 20, 'fail')],
  ])('fails gross token growth on %s', (_, next) => {
    expect(judged(costly(0, 1), next).exitCode).toBe(1);
  });

  test('fails token growth from nothing', () => {
    expect(judged(costly(33, 0), costly(0, 1)).exitCode).toBe(1);
  });
});

test('a name stays text in JUnit and Markdown', () => {
  const id = '<a href="x">&\x00\ud800|';
  const named = (outcome) => {
    const run = mock({ tasks: 1, routes: ['text'], edit: () => ({ task: id, outcome }) });
    run.info.tasks[0].id = id;
    return run;
  };
  const comparison = judged(named('pass'), named('fail'));
  expect(comparisonJunit(comparison)).toContain(
    'name="task &#60;a href=&#34;x&#34;&#62;&#38;\ufffd|" time="0.000"><failure',
  );
  expect(comparisonJunit(comparison)).toContain(
    '<testsuites name="routebench" tests="4" failures="2" errors="0" time="0.000">',
  );
  expect(comparisonMarkdown(comparison)).toContain('\\<a href="x"\\>\\&');
});

test("JUnit times each task, suite and the whole by the new run's episodes, in seconds", () => {
  const run = baselineOf(mock({ tasks: 4, seeds: 2, routes: ['text', 'vision'] }));
  const episodes = run.episodes.map((episode) => ({ ...episode, ms: episode.route === 'text' ? 250 : 1000 }));
  const junit = comparisonJunit(compare(run, run, { tokenTolerance: 0.05 }), episodes);
  expect(junit).toMatch(/<testsuites [^>]* time="10.000">/);
  expect(junit).toMatch(/<testsuite name="text" [^>]* time="2.000">/);
  expect(junit).toMatch(/<testcase classname="text" name="task [^>]* time="0.500">/);
  expect(junit).not.toMatch(/<test(?![^>]* time="\d)/);
});
