import { expect, test } from 'vitest';
import { analyse } from '../../src/report/analysis/analysis.js';
import { renderMarkdown } from '../../src/report/formats/markdown.js';
import { renderTerminal } from '../../src/report/formats/terminal.js';
import { syntheticRun } from './synthetic-run.js';

/** Three routes that pass all of 20 tasks at a cent each. A margin of 10 points takes 36 such tasks. */
const tie = (info, tasks = 20) =>
  analyse(
    syntheticRun({
      tasks,
      chance: () => 1,
      edit: () => ({ cost: { amount: 0.01, currency: 'USD' } }),
      info: { margin: 0.1, ...info },
    }),
    'my runs/first',
  );

test('a sample is told to grow, with the cost of the tasks that it would add', () => {
  const analysis = tie({ sample: { of: 900 } });
  const command = "routebench run --resume 'my runs/first' --sample 72 --until-decided";
  expect(analysis.verdict).toMatchObject({ kind: 'cannot-tell', moreTasks: 16, command });
  expect(analysis.verdict.reasons.at(-1)).toBe(
    'To settle it with up to 52 more tasks, for about $1.56 or less:',
  );
  expect(renderTerminal(analysis).split('\n').at(-1)).toBe(command);
  expect(renderMarkdown(analysis)).toContain(`\n    ${command}\n`);
  expect(tie({ sample: { of: 40 } }).verdict.command).toContain('--sample 40 ');
});

test('the built-in suite points to a public one, with the same model, address and loop', () => {
  const { reasons, command } = tie({ source: { baseUrl: 'http://127.0.0.1:8000/v1' } }).verdict;
  expect(reasons.at(-1)).toContain('about $2.16');
  expect(command).toBe(
    'routebench run --suite componentbench --model openai:sample-model --route text,vision,hybrid --actions 1 ' +
      '--base-url http://127.0.0.1:8000/v1 --margin 10 --sample 72 --until-decided',
  );
});

test('another suite that has run out of tasks gets the narrowest margin that settles it', () => {
  const source = { suite: 'tasks.yaml' };
  expect(tie({ source }).verdict.command).toBe("routebench run --resume 'my runs/first' --margin 17");
  expect([0.16, 0.17].map((margin) => tie({ source, margin }).verdict.kind)).toEqual([
    'cannot-tell',
    'within-margin',
  ]);
});

test('a verdict that is settled has no command', () => {
  expect(tie({}, 36).verdict.command).toBeUndefined();
});

test.each([
  [0.9, '--budget 10USD'],
  [0.1, '--budget 60USD'],
])('after a budget of 5 USD paid for %f of a run, the hint has %s', (share, flag) => {
  const stopped = { reason: 'Spent.', flagsToRepeat: [], budgetNeeded: { amount: 5.01, unit: 'USD' } };
  const { info, episodes } = syntheticRun({ tasks: 30, info: { stopped } });
  const { unfinished } = analyse({ info, episodes: episodes.slice(0, 90 * share) });
  expect(unfinished.command).toBe(`routebench run --resume DIR ${flag}`);
});
