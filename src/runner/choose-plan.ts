// Turns a run's options into a plan: its tasks, its players, and the record that names them.
// An option that was given outranks a resumed or replayed run's own, which outranks the default.
import { resolve } from 'node:path';
import { unknownName, UsageError } from '../base/errors.js';
import { findConfig, shortPath, OWN } from '../config/find.js';
import type { ConfigRoute } from '../config/load.js';
import { chooseRoutes, isOwnRoute } from '../config/routes.js';
import { DEFAULT_MODEL } from '../models/providers/providers.js';
import { readRunInfo } from '../records/folder.js';
import { storedLoopSettings } from '../records/loop-settings.js';
import { sampleOf } from '../records/order.js';
import { recordedExtras } from '../records/request-settings.js';
import type { RunInfo, Settings } from '../records/run.js';
import { GROUPS } from '../routes/index.js';
import { withLoopSettings } from '../routes/options.js';
import type { Task } from '../tasks/task.js';
import { RUN_DEFAULTS, type RunOptions } from './options.js';
import { makePlan, type Plan } from './plan.js';
import { AGENT, type Player, routePlayer } from './player.js';
import { chooseTasks, suiteLocation } from './suites.js';

type Options = RunOptions & Required<Pick<RunOptions, keyof typeof RUN_DEFAULTS>>;
type Notify = (sentence: string) => void;

const MOST_EPISODES = 1_000_000;
const ONLY_FOR_REAL = {
  textModel: '--text-model',
  baseUrl: '--base-url',
  maxOutput: '--max-output',
  api: '--api',
  effort: '--effort',
  params: '--param',
  headers: '--header',
  budget: '--budget',
  prices: '--prices',
};

/** The options that would start this run again. */
function storedOptionsOf(info: RunInfo): RunOptions {
  const { routes, models, ...settings } = info.settings;
  return {
    ...settings,
    ...storedLoopSettings(settings),
    ...info.source,
    route: [...routes, ...(info.routesNeedModel ?? [])],
    task: [...info.tasks.map(({ id }) => id), ...(info.needModel ?? [])],
    model: info.kind === 'mock' ? undefined : models,
    volume: info.volume,
    margin: info.margin,
    workers: info.workers,
  };
}

/** A replay takes the recording's tasks and settings, but not its provider or budget. */
function optionsOfRecording(folder: string, models: string[] = []): RunOptions {
  const info = readRunInfo(folder);
  if (info.kind === 'mock')
    throw new UsageError(`${folder} is a mock run, and only a real model's can be replayed.`);
  const absent = models.find((model) => !info.settings.models.includes(model));
  if (absent) throw unknownName('recorded model', absent, info.settings.models);
  return storedOptionsOf({ ...info, source: { ...suiteLocation(info.source), config: info.source?.config } });
}

async function resolveOptions(options: RunOptions, resumed?: RunInfo): Promise<Options> {
  const given: RunOptions = Object.fromEntries(
    Object.entries(options).filter(([, value]) => value !== undefined),
  );
  const device =
    given.device === undefined
      ? undefined
      : (await import('../browser/launch/devices.js')).findDevice(given.device);
  return {
    ...RUN_DEFAULTS,
    ...(device && { viewport: device.viewport }),
    ...(given.replay !== undefined && optionsOfRecording(given.replay, given.model)),
    ...(resumed && storedOptionsOf(resumed)),
    ...given,
    ...(device && { device: device.name }),
  };
}

async function choosePlayers(options: Options): Promise<Player[]> {
  const { route, agent, agentTimeout, config } = options;
  const names = route.filter((name) => name !== AGENT);
  const routes = await chooseRoutes(names, { config });
  const players = routes.map((each) => routePlayer(withLoopSettings(each, options)));
  if (agent) return [...players, agent({ timeoutMs: agentTimeout && agentTimeout * 1000 })];
  // A run's files never hold the command: it may hold a secret, and opening a run must not start a program.
  if (route.includes(AGENT))
    throw new UsageError('The agent column needs its command; give it with --agent "COMMAND".');
  return players;
}

/** The tasks, cut to `--sample` if that is given. A resumed sample is drawn again from what it first came from. */
async function chooseSample(
  options: Options,
  given: RunOptions,
  resumed?: RunInfo,
): Promise<{ chosen: Task[]; sample: RunInfo['sample'] }> {
  if (options.sample === undefined) return { chosen: await chooseTasks(options), sample: resumed?.sample };
  const globs = given.task ?? (resumed?.sample ? resumed.sample.globs : options.task);
  const all = await chooseTasks({ ...options, task: globs });
  const chosen = sampleOf(all, options.sample);
  return { chosen, sample: chosen.length < all.length ? { of: all.length, globs } : undefined };
}

/** Whoever wrote a config may expect a group such as `all` to hold its routes. */
function mentionUnusedConfig({ route, config }: Options, notify: Notify): void {
  const file =
    route.length > 0 && route.every((name) => GROUPS.has(name.toLowerCase())) && findConfig(config);
  if (file)
    notify(
      `The routes of ${shortPath(file)} are not in this run; add them with --route ${route.join()},${OWN}.`,
    );
}

/** The names of the user's routes that the mock cannot read. */
async function routesNeedingModel(
  own: ConfigRoute[],
  settings: Settings,
  { browser }: Options,
  notify: Notify,
): Promise<string[]> {
  if (own.length === 0) return [];
  const { routesMockCannotRead } = await import('./preflight/route-trial.js');
  const names = await routesMockCannotRead(own, settings, { browser });
  for (const { name, onlyRewords } of own)
    if (onlyRewords && !names.includes(name))
      notify(
        `${name} changes only instructions, which the mock cannot judge: it will show their tokens, and no more.`,
      );
  return names;
}

export async function choosePlan(
  given: RunOptions,
  resumed?: RunInfo,
  notify: Notify = () => {},
): Promise<Plan> {
  const options = await resolveOptions(given, resumed);
  const models = options.model ?? (options.real ? [DEFAULT_MODEL] : undefined);
  for (const [name, flag] of Object.entries(ONLY_FOR_REAL))
    if (!models && given[name as keyof RunOptions] !== undefined)
      throw new UsageError(`${flag} is for a real model; add --real or --model.`);
  if (given.match !== undefined && options.replay === undefined)
    throw new UsageError('--match is for a replay; add --replay DIR.');
  if (options.auth !== undefined) (await import('../runtime/login/auth.js')).readAuth(options.auth);

  const asked = await choosePlayers(options);
  const { chosen, sample } = await chooseSample(options, given, resumed);
  const { textModel, seeds, repeats, maxSteps, maxOutput, scope, viewport, device, locale, auth } = options;
  if (given.params) (await import('../models/request-options.js')).refuseCredentials(given.params);
  const extras = recordedExtras(options);
  const settings = {
    routes: asked.map(({ name }) => name),
    models: [...new Set(models ?? ['mock'])],
    textModel,
    seeds,
    repeats,
    maxSteps,
    maxOutput,
    scope,
    viewport,
    device,
    locale,
    auth,
    ...{
      api: options.api,
      effort: options.effort,
      ...extras,
      headerNames: extras.headerNames ?? options.headerNames,
    },
    actions: options.actions,
    calls: options.calls,
    memory: options.memory,
  };
  const episodes = chosen.length * asked.length * seeds * repeats * settings.models.length;
  if (episodes > MOST_EPISODES)
    throw new UsageError(
      `That is ${episodes} episodes, and a run holds ${MOST_EPISODES}; lower --seeds or --repeats.`,
    );

  const own = asked.flatMap(({ route }) => route ?? []).filter(isOwnRoute);
  mentionUnusedConfig(options, notify);
  // A run that has begun keeps what it found then.
  const routesNeedModel =
    models || resumed
      ? (resumed?.routesNeedModel ?? [])
      : await routesNeedingModel(own, settings, options, notify);
  const players = asked.filter(({ name }) => !routesNeedModel.includes(name));
  if (players.length === 0)
    throw new UsageError(
      `The mock cannot read ${routesNeedModel.join(' or ')}, so nothing is left to play; add --real or --model.`,
    );
  // A dry run plays nothing, so it can weigh the pages of a suite that the mock has no solutions for.
  const onlyWeighs = options.dryRun && !chosen.some(({ script }) => script);
  const mockPlays = !models && !onlyWeighs && players.some(({ route }) => route);
  const tasks = chosen.filter(({ script }) => script || !mockPlays);
  const needModel = chosen.filter(({ script }) => !script && mockPlays).map(({ id }) => id);
  if (tasks.length === 0)
    throw new UsageError(
      'Each of these tasks needs a real model, having no solution for the mock; add --real or --model, or weigh their pages with --dry-run.',
    );

  const { volume, margin, workers, baseUrl, budget, timeout, agentTimeout } = options;
  const { match } = options;
  const [prices, replay] = [options.prices, options.replay].map((path) => path && resolve(path));
  const config = own.length > 0 ? findConfig(options.config) : undefined;
  return makePlan(tasks, players, {
    kind: replay ? 'replay' : models ? 'real' : 'mock',
    settings: { ...settings, routes: players.map(({ name }) => name) },
    volume,
    margin,
    workers,
    sample,
    needModel: needModel.length > 0 ? needModel : undefined,
    routesNeedModel: routesNeedModel.length > 0 ? routesNeedModel : undefined,
    ownRoutes: config ? Object.fromEntries(own.map((route) => [route.name, route.own])) : undefined,
    source: {
      ...suiteLocation(options),
      config,
      replay,
      match,
      baseUrl,
      budget,
      prices,
      timeout,
      agentTimeout,
    },
  });
}
