import { isDeepStrictEqual } from 'node:util';
import { scoredByOtherVersion } from '../../base/fingerprint.js';
import { storedLoopSettings } from '../../records/loop-settings.js';
import { apiOf } from '../../records/request-settings.js';
import { isScored } from '../analysis/columns.js';
import { count, list } from '../format.js';
import { type Baseline, unscored } from './baseline.js';

/** Any `regression` exits 1. If there is none, anything `unjudged` exits 3. */
export interface Finding {
  level: 'regression' | 'unjudged' | 'note';
  text: string;
}

const without = (names: string[], others: string[]): string[] => {
  const dropped = new Set(others);
  return names.filter((name) => !dropped.has(name));
};

/** With one model on each side, they are compared whatever their names. */
export function swapsModel({ settings: base }: Baseline, { settings: next }: Baseline): boolean {
  return base.models.length === 1 && next.models.length === 1 && base.models[0] !== next.models[0];
}

export const OTHER_VERSION =
  'The baseline was scored by another version of routebench, whose checks differ. Save a new one: run once with --save-baseline and without --baseline.';

/** The ids of the tasks that the baseline scored under another version of the checks. */
export function rescoredTasks(base: Baseline, tasks: Baseline['tasks']): string[] {
  const earlier = new Map(base.tasks.map(({ id, fingerprint }) => [id, fingerprint]));
  return tasks
    .filter(({ id, fingerprint }) => scoredByOtherVersion(earlier.get(id) ?? fingerprint, fingerprint))
    .map(({ id }) => id);
}

function gapsIn(side: string, run: Baseline): string[] {
  const errors = run.episodes.filter((episode) => !isScored(episode));
  const missing = unscored(run) - errors.length;
  const where = list([...new Set(errors.map(({ task, route }) => `${task} on ${route}`))]);
  return [
    errors.length > 0 &&
      `The ${side} has ${count(errors.length, 'error')}, left out of both sides: ${where}.`,
    missing > 0 && `The ${side} is missing ${count(missing, 'episode')}, left out of both sides.`,
  ].filter((text) => text !== false);
}

/** What changed in how a model was reached, for the models that both runs have. */
function servedChanges(term: 'api' | 'coordinates', base: Baseline, next: Baseline): string[] {
  const shared = [...base.settings.models, base.settings.textModel];
  return Object.keys(next.served ?? {}).flatMap((model) => {
    const [was, now] = [base, next].map(({ served }) =>
      term === 'api' ? apiOf(served?.[model]) : served?.[model]?.coordinates,
    );
    return shared.includes(model) && was && now && was !== now
      ? `${term} of ${model} from ${was} to ${now}`
      : [];
  });
}

/** Every way in which two runs differ other than in their results. */
export function differencesOf(base: Baseline, next: Baseline, allowChanges: boolean): Finding[] {
  const findings: Finding[] = [];
  const changed = allowChanges ? 'note' : 'unjudged';
  const name = (level: Finding['level'], what: string, names: string[]): void => {
    if (names.length > 0) findings.push({ level, text: `${what}: ${list(names, 20)}.` });
  };
  const members = (what: string, before: string[], after: string[]): void => {
    name(changed, `${what} in the baseline but not in this run`, without(before, after));
    name('note', `${what} new in this run, with nothing to compare`, without(after, before));
  };
  const was = { ...base.settings, ...storedLoopSettings(base.settings) };
  const now = { ...next.settings, ...storedLoopSettings(next.settings) };
  const settings = (...keys: (keyof typeof was)[]): string[] =>
    keys
      .filter((key) => !isDeepStrictEqual(was[key], now[key]))
      .map(
        (key) =>
          `${key} from ${JSON.stringify(was[key]) ?? 'unset'} to ${JSON.stringify(now[key]) ?? 'unset'}`,
      );

  for (const text of [...gapsIn('baseline', base), ...gapsIn('new run', next)])
    findings.push({ level: 'unjudged', text });

  const earlier = new Map(base.tasks.map((task) => [task.id, task]));
  const altered = (field: 'fingerprint' | 'weight'): string[] =>
    next.tasks.filter((task) => (earlier.get(task.id) ?? task)[field] !== task[field]).map(({ id }) => id);
  members(
    'Tasks',
    [...earlier.keys()],
    next.tasks.map(({ id }) => id),
  );
  const rescored = rescoredTasks(base, next.tasks);
  if (rescored.length > 0) findings.push({ level: changed, text: OTHER_VERSION });
  name(changed, 'Tasks whose page, goal or check changed', without(altered('fingerprint'), rescored));
  name('note', 'Tasks with a new weight, used for both sides', altered('weight'));
  const [neededModel, needModel] = [base.routesNeedModel ?? [], next.routesNeedModel ?? []];
  members('Routes', without(was.routes, needModel), now.routes);
  // --allow-changes does not excuse this: the route was asked for, and a change to it stopped the mock from reading it.
  name(
    'unjudged',
    'Routes that the baseline scored, but that now need a real model',
    needModel.filter((route) => was.routes.includes(route)),
  );
  name('note', 'Routes that need a real model, and so are not judged', without(needModel, was.routes));
  name(
    'note',
    'Routes that needed a real model in the baseline, and are not in this run',
    without(neededModel, [...needModel, ...now.routes]),
  );
  const shared = now.routes.filter((route) => was.routes.includes(route));
  name(
    'note',
    'Routes whose definition in the config file changed',
    shared.filter((route) => base.ownRoutes?.[route]?.fingerprint !== next.ownRoutes?.[route]?.fingerprint),
  );

  if (swapsModel(base, next))
    name(changed, 'Another model', [`${now.models[0]} in place of ${was.models[0]}`]);
  else members('Models', was.models, now.models);
  name(changed, 'Another model for steps with no image', settings('textModel'));
  if (isDeepStrictEqual([was.models, was.textModel], [now.models, now.textModel]))
    name(
      'note',
      'Answered by a model that the baseline never met',
      without(next.answeredBy, base.answeredBy),
    );

  name(changed, 'The model is asked in another way', [
    ...servedChanges('api', base, next),
    ...settings('effort', 'params'),
  ]);
  name('note', 'Points are written in another way', servedChanges('coordinates', base, next));
  name(
    'note',
    'Run by a host that the baseline never met',
    base.hosts ? without(next.hosts ?? [], base.hosts) : [],
  );

  for (const key of ['seeds', 'repeats'] as const)
    name(
      now[key] < was[key] ? changed : 'note',
      `Only the ${key} that both have are compared`,
      settings(key),
    );
  if (base.tokensEstimated !== next.tokensEstimated)
    findings.push({
      level: 'note',
      text: "One side's tokens are partly estimates, and the other's are counts.",
    });
  name(
    'note',
    'Settings changed',
    settings(
      'actions',
      'calls',
      'memory',
      'maxSteps',
      'maxOutput',
      'headerNames',
      'scope',
      'viewport',
      'device',
      'locale',
    ),
  );
  name(
    'note',
    next.kind === 'real'
      ? 'Instructions changed'
      : `Instructions changed, and a ${next.kind} run cannot judge them`,
    shared.filter((route) => base.prompts[route] !== next.prompts[route]),
  );
  return findings;
}
