import { analyse } from '../../../src/report/analysis/analysis.js';
import { baselineOf } from '../../../src/report/gate/baseline.js';
import { compare } from '../../../src/report/gate/compare.js';
import { estimate } from '../../../src/report/stats/interval.js';
import { type Recipe, seededRandom, syntheticRun } from '../synthetic-run.js';

const RULES = { tokenTolerance: 0.05, latencyTolerance: 0.2 };

/** The share of trials in which something happens. Each trial gets a seed of its own. */
function rate(trials: number, happens: (seed: number) => boolean): number {
  const seeds = seededRandom(7);
  return Array.from({ length: trials }).filter(() => happens(Math.floor(seeds() * 2 ** 31))).length / trials;
}

/** Prints a figure for the docs, and passes it on. */
export function shown(what: string, share: number): number {
  console.log(`${what}: ${(share * 100).toFixed(1)}%`);
  return share;
}

/** Kinds of suite: a `share` of tasks pass with chance `easy`, and the rest with chance `hard`. */
export const SUITES = [
  { share: 0.5, easy: 1, hard: 0 },
  { share: 0.7, easy: 0.95, hard: 0.1 },
  { share: 0.97, easy: 1, hard: 0 },
  { share: 0.88, easy: 1, hard: 0 },
  { share: 0.9, easy: 0.98, hard: 0 },
  { share: 0.03, easy: 0.9, hard: 0.01 },
  { share: 0.5, easy: 0.6, hard: 0.6 },
];
export const WEIGHTINGS = { equal: () => 1, mixed: (i) => 1 + (i % 5), lopsided: (i) => (i < 2 ? 20 : 1) };

/** How often the interval from 32 tasks, drawn afresh, holds the suite's true success. */
export function coverage(trials: number, { share, easy, hard }: (typeof SUITES)[0], seeds: number, weightOf) {
  const truth = share * easy + (1 - share) * hard;
  return rate(trials, (seed) => {
    const random = seededRandom(seed);
    const samples = Array.from({ length: 32 }, (_, index) => {
      const chance = random() < share ? easy : hard;
      const passes = Array.from({ length: seeds }).filter(() => random() < chance).length;
      return { value: passes / seeds, weight: weightOf(index) };
    });
    const { low, high } = estimate(samples)!;
    return low <= truth && truth <= high;
  });
}

/** The chance of an unusual outcome that makes `flips` of episodes differ between two runs. */
export const slipFor = (flips: number) => (1 - Math.sqrt(1 - 2 * flips)) / 2;

/** Three tasks in four are solvable, and any episode may slip either way. */
function noisy(flips: number, solvable = (_route: string, index: number) => index % 4 > 0): Recipe['chance'] {
  const slip = slipFor(flips);
  return ({ route }, index) => (solvable(route, index) ? 1 - slip : slip);
}

function alarms(trials: number, exits: number[], before: Recipe, after: (seed: number) => Recipe): number {
  return rate(trials, (seed) => {
    const base = baselineOf(syntheticRun({ ...before, seed }));
    const next = baselineOf(syntheticRun({ ...before, seed: ~seed, ...after(seed) }));
    return exits.includes(compare(base, next, RULES).exitCode);
  });
}

/** The chance of a pass, from the indexes of the task and the route. */
export type PassChance = (task: number, route: number) => number;

interface SimulatedModel {
  chance: PassChance;
  /** The chances in the second run, if they differ. */
  after?: PassChance;
  /** Which episodes of a task and seed share one draw of luck: a route's repeats, or those of all routes. */
  together?: 'repeats' | 'routes';
}

/** How often the gate gives one of some exit codes. */
export function gateExits(trials: number, recipe: Recipe, model: SimulatedModel, exits = [1, 3]): number {
  const { chance, after = chance, together } = model;
  const routes = recipe.routes ?? ['text', 'vision', 'hybrid'];
  // Making whole runs would be most of the time taken, so each trial only draws new results for one.
  const plan = baselineOf(syntheticRun(recipe));
  const indexOf = new Map(plan.tasks.map(({ id }) => [id, Number(id.split('-').at(-1)) - 1]));
  const played = (seed: number, chanceOf: PassChance) => {
    const random = seededRandom(seed);
    const luck = new Map<number, number>();
    const episodes = plan.episodes.map((episode) => {
      const [task, route] = [indexOf.get(episode.task)!, routes.indexOf(episode.route)];
      const shared = (task * 100 + episode.seed) * 100 + (together === 'routes' ? 0 : route);
      if (!together || !luck.has(shared)) luck.set(shared, random());
      const passes = luck.get(shared)! < chanceOf(task, route);
      const length = 2 + (task % 5) + Math.floor(random() * (passes ? 2 : 5));
      const outcome = passes ? ('pass' as const) : ('fail' as const);
      return { ...episode, outcome, tokens: length * 900, ms: length * 1000 * (0.6 + random() ** 3 * 1.6) };
    });
    return { ...plan, episodes };
  };
  return rate(trials, (seed) =>
    exits.includes(compare(played(seed, chance), played(~seed, after), RULES).exitCode),
  );
}

/** How often the whole gate exits non-zero on an identical rerun. */
export function falseAlarms(
  trials: number,
  flips: number,
  recipe: Recipe,
  solvable?: Parameters<typeof noisy>[1],
): number {
  return alarms(trials, [1, 3], { ...recipe, chance: noisy(flips, solvable) }, () => ({}));
}

/** One episode in twenty goes round in circles, and takes five times the tokens. */
export function runaways(): Recipe['edit'] {
  const random = seededRandom(11);
  return ({ tokens }) =>
    random() < 0.05 ? { tokens: { ...tokens, input: tokens.input * 5, output: tokens.output * 5 } } : {};
}

/** Each task, by its index, is picked with the given chance. */
function pick(seed: number, chance: number): (index: number) => boolean {
  const random = seededRandom(seed ^ 0x5bd1e995);
  const picked: boolean[] = [];
  return (index) => (picked[index] ??= random() < chance);
}

/** Text's success is lower by `drop` on average, through whole tasks that it no longer solves. */
function weakerText(seed: number, drop: number): Recipe['chance'] {
  const broken = pick(seed, drop / 0.75 / Math.sqrt(1 - 2 * 0.1));
  return noisy(0.1, (route, index) => index % 4 > 0 && !(route === 'text' && broken(index)));
}

/** How often the gate fails when one route of three drops. */
export function gatePower(trials: number, drop: number, recipe: Recipe): number {
  return alarms(trials, [1], { ...recipe, chance: noisy(0.1) }, (seed) => ({
    chance: weakerText(seed, drop),
  }));
}

/** How often a run shows vision to beat a text route that is `gap` worse. */
export function pairPower(trials: number, gap: number, recipe: Recipe): number {
  return rate(trials, (seed) => {
    const { pairs } = analyse(syntheticRun({ ...recipe, seed, chance: weakerText(seed, gap) }));
    return pairs[0].winner === 'vision';
  });
}

/** How often a run names any winner among equal routes. */
export function falseWinners(trials: number, recipe: Recipe): number {
  return rate(trials, (seed) =>
    analyse(syntheticRun({ ...recipe, seed, chance: noisy(0.14) })).pairs.some(({ winner }) => winner),
  );
}

/** How often a run recommends one of two routes that are each just over the margin below the third. */
export function wrongChoices(trials: number, recipe: Recipe): number {
  return rate(trials, (seed) => {
    const broken = { text: pick(seed, 0.101 / 0.9), hybrid: pick(seed + 1, 0.101 / 0.9) };
    const chance = ({ route }, index) => (broken[route]?.(index) ? 0.05 : 0.95);
    const run = syntheticRun({ ...recipe, seed, chance });
    run.info.margin = 0.1;
    return (analyse(run).verdict.choice ?? 'vision') !== 'vision';
  });
}

/** How often hybrid is said to match `both` when it is just over the margin below it. */
export function falseMatches(trials: number, recipe: Recipe): number {
  return rate(trials, (seed) => {
    const broken = pick(seed, 0.101 / 0.9);
    const chance = ({ route }, index) => (route === 'hybrid' && broken(index) ? 0.05 : 0.95);
    const run = syntheticRun({ ...recipe, routes: ['hybrid', 'both'], seed, chance, info: { margin: 0.1 } });
    return ['matches', 'better'].includes(analyse(run).matchups[0].success!);
  });
}

/**
 * Twelve fixed tasks, of which `vision` passes each with chance `best`. The other routes are `gap` behind it, either
 * on every task or by losing the first few outright. With `stuck`, a task's repeats all turn out like its first.
 */
export function verdictsOnTheseTasks(trials: number, { repeats, best, gap, spread, stuck = false }) {
  const loss = (index) => (spread === 'even' ? gap : Math.min(Math.max(gap * 12 - index * best, 0), best));
  const truth = ({ route }, index) => best - (route === 'vision' ? 0 : loss(index));
  const choices = [];
  rate(trials, (seed) => {
    const luck = Array.from({ length: 36 }, seededRandom(~seed));
    const once = (key, index) =>
      Number(luck[index * 3 + ['text', 'vision', 'hybrid'].indexOf(key.route)] < truth(key, index));
    const run = syntheticRun({
      tasks: 12,
      repeats,
      seed,
      chance: stuck ? once : truth,
      info: { margin: 0.1 },
    });
    choices.push(analyse(run).verdictOnTheseTasks?.choice);
    return true;
  });
  const share = (test) => choices.filter(test).length / trials;
  return { decided: share(Boolean), notVision: share((choice) => choice && choice !== 'vision') };
}
