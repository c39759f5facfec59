// The figures on `--until-decided` in the docs come from here.
import { expect, test } from 'vitest';
import { alphaOf, columnsOf, passed, samples } from '../../../src/report/analysis/columns.js';
import { estimate } from '../../../src/report/stats/interval.js';
import { mean } from '../../../src/report/stats/mean.js';
import {
  fixedChoice,
  JUST_PAST_THE_MARGIN,
  rightChoice,
  SCENARIOS,
  sequentialRun,
  trials,
  withinMargin,
} from './sequential-simulations.js';

const TRIALS = 200;
/** A fixed run needs more tasks than this to make the right choice 90% of the time in every scenario. */
const FIXED_TASKS = 650;

function simulate(name, rates) {
  const results = trials(TRIALS, (seed) => {
    const { choice, info, episodes } = sequentialRun(rates, seed);
    const covered = mean([...columnsOf({ info, episodes }).entries()], ([route, column]) => {
      const { low, high } = estimate(samples(column.tasks, passed), 0, alphaOf(info));
      return Number(low <= rates[route] / 100 && rates[route] / 100 <= high);
    });
    return {
      right: Number(choice === rightChoice(rates)),
      wrong: Number(choice !== undefined && !withinMargin(rates).includes(choice)),
      episodes: episodes.length,
      covered,
    };
  });
  const means = Object.fromEntries(Object.keys(results[0]).map((key) => [key, mean(results, (r) => r[key])]));
  console.log(name, JSON.stringify(means));
  expect(means.wrong).toBeLessThanOrEqual(0.05);
  expect(means.covered).toBeGreaterThanOrEqual(0.95);
  return means;
}

test('it makes the right choice as often as a fixed run, with at most 0.6 of the episodes', () => {
  const sequential = Object.entries(SCENARIOS).map(([name, rates]) => simulate(name, rates));
  for (const { right } of sequential) expect(right).toBeGreaterThanOrEqual(0.9);
  expect(mean(sequential, ({ episodes }) => episodes)).toBeLessThanOrEqual(0.6 * FIXED_TASKS * 3);
});

test('a fixed run of that size falls short of 90% in some scenario', () => {
  const powerAt = (size) =>
    Object.values(SCENARIOS).map((rates) =>
      mean(
        trials(TRIALS, (seed) => fixedChoice(rates, seed, size)),
        (choice) => Number(choice === rightChoice(rates)),
      ),
    );
  for (const size of [100, 400]) console.log(`${size} tasks: ${powerAt(size).join(', ')}`);
  const power = powerAt(FIXED_TASKS);
  console.log(`${FIXED_TASKS} tasks: ${power.join(', ')}`);
  expect(Math.min(...power)).toBeLessThan(0.9);
});

test('two cheaper routes just past the margin are seldom chosen, however many looks there are', () => {
  simulate('Just past the margin', JUST_PAST_THE_MARGIN);
});
