// Plays made-up routes through the real stopping rule, and through runs of a fixed size.
import jStat from 'jstat';
import { byPreference, marginShown, pricingOf } from '../../../src/report/analysis/verdict/choice.js';
import { columnsOf } from '../../../src/report/analysis/columns.js';
import { takeLook } from '../../../src/report/analysis/sequential.js';
import { lookSchedule } from '../../../src/report/stats/group-sequential.js';
import { seededRandom, syntheticRun } from '../synthetic-run.js';

const MARGIN = 0.1;
/** Dearest first, with the relative cost of each. */
const COSTS = { both: 1.5, vision: 1.15, pixels: 1 };
const ROUTES = Object.keys(COSTS);
const { info: suite } = syntheticRun({ tasks: 2910, routes: ROUTES, info: { margin: MARGIN } });
const order = suite.tasks.map(({ id }) => id);
const looks = lookSchedule(order.length);
const [model] = suite.settings.models;

/** The success of each route, in percent. The first four are as ComponentBench publishes them. */
export const SCENARIOS = {
  'Gemini 3 Flash': [89.6, 87.1, 85.4],
  'GPT-5.4': [81.5, 77, 83.8],
  'GPT-5 mini': [83.1, 78.5, 49],
  'Qwen3-VL-235B': [77, 54.4, 50.5],
  'A three-way tie': [80, 80, 80],
};
export const JUST_PAST_THE_MARGIN = [80, 69.5, 69.5];

export const withinMargin = (rates) =>
  ROUTES.filter((_, route) => Math.max(...rates) - rates[route] <= MARGIN * 100);
export const rightChoice = (rates) => withinMargin(rates).at(-1);

/**
 * Returns what plays one task on some routes. A route passes if a normal variable is below its threshold, and the
 * task's difficulty makes up the share `correlation` of that variable. Costs are log-normal, by task and by episode.
 */
function player(rates, seed, correlation) {
  const random = seededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const thresholds = rates.map((rate) => jStat.normal.inv(rate / 100, 0, 1));
  return (task, routes) => {
    const [difficulty, length] = [normal(), normal()];
    return routes.map((route) => {
      const strain = Math.sqrt(correlation) * difficulty + Math.sqrt(1 - correlation) * normal();
      const outcome = strain < thresholds[ROUTES.indexOf(route)] ? 'pass' : 'fail';
      const cost = { amount: COSTS[route] * Math.exp(0.5 * length + 0.3 * normal()), currency: 'USD' };
      return { task, route, model, seed: 1, repeat: 1, outcome, cost };
    });
  };
}

/** The choice of a run with `--until-decided`, if it made one, and the run as its last look saw it. */
export function sequentialRun(rates, seed, correlation = 0.6) {
  const play = player(rates, seed, correlation);
  const episodes = [];
  let info = { ...suite, sequential: { order, looks, looked: 0, dropped: [], decided: false } };
  for (const size of looks) {
    const { looked, dropped } = info.sequential;
    const routes = ROUTES.filter((route) => !dropped.some((drop) => drop.route === route));
    for (const task of order.slice(looked, size)) episodes.push(...play(task, routes));
    // Leaving out the tasks still to come changes nothing, and saves time.
    info = { ...info, tasks: suite.tasks.slice(0, size) };
    info.sequential = takeLook({ info, episodes }, size);
    if (info.sequential.decided) break;
  }
  return { choice: info.sequential.withinMargin, info, episodes };
}

/** The choice of a run of `size` tasks: the cheapest route that it shows to be within the margin, if any. */
export function fixedChoice(rates, seed, size, correlation = 0.6) {
  const play = player(rates, seed, correlation);
  const info = { ...suite, tasks: suite.tasks.slice(0, size) };
  const columns = columnsOf({ info, episodes: info.tasks.flatMap(({ id }) => play(id, ROUTES)) });
  const cleared = (column) => marginShown(column, columns, info) <= MARGIN;
  return byPreference(columns, pricingOf(columns, info)).find(cleared)?.route;
}

/** The results of some trials, each with a seed of its own. */
export function trials(count, trial) {
  const seeds = seededRandom(7);
  return Array.from({ length: count }, () => trial(Math.floor(seeds() * 2 ** 31)));
}
