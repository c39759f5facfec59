import { resolve } from 'node:path';
import { findConfig } from '../../config/find.js';
import { chooseRoutes, isOwnRoute } from '../../config/routes.js';
import { unknownName, UsageError } from '../../base/errors.js';
import { DEFAULT_MODEL } from '../../models/providers/default-model.js';
import { readRunInfo } from '../../records/folder.js';
import type { RunInfo } from '../../records/run.js';
import { makePlan, type Plan } from '../../runner/plan.js';
import { AGENT, type Player, routePlayer } from '../../runner/player.js';
import type { RunFlags } from '../run.js';
import { chooseTasks } from '../suite-flags.js';
import { needingModel, pointToConfig } from './own-routes.js';

const MOST_EPISODES = 1_000_000;
const ONLY_FOR_REAL = {
  textModel: '--text-model',
  baseUrl: '--base-url',
  maxOutput: '--max-output',
  budget: '--budget',
  prices: '--prices',
};

/** The flags that would start this run again. */
function flagsOf({
  kind,
  settings,
  tasks,
  volume,
  margin,
  workers,
  source,
  needModel = [],
  routesNeedModel = [],
}: RunInfo): Partial<RunFlags> {
  const { routes, models, ...rest } = settings;
  const model = kind === 'mock' ? undefined : models;
  return {
    ...rest,
    ...source,
    route: [...routes, ...routesNeedModel],
    task: [...tasks.map(({ id }) => id), ...needModel],
    model,
    volume,
    margin,
    workers,
  };
}

function readRecording(folder: string, models: string[] = []): Partial<RunFlags> {
  const info = readRunInfo(folder);
  if (info.kind === 'mock')
    throw new UsageError(`${folder} is a mock run, and only a real model's can be replayed.`);
  const absent = models.find((model) => !info.settings.models.includes(model));
  if (absent) throw unknownName('recorded model', absent, info.settings.models);
  const { suite, miniwobDir, config } = info.source ?? {};
  return flagsOf({ ...info, source: { suite, miniwobDir, config } });
}

async function choosePlayers({ route = ['all'], agent, agentTimeout, config }: RunFlags): Promise<Player[]> {
  const names = route.filter((name) => name !== AGENT);
  const players = (await chooseRoutes(names, { config })).map(routePlayer);
  // A run's files never hold the command: it may hold a secret, and opening a run must not start a program.
  if (agent === undefined && route.includes(AGENT))
    throw new UsageError('The agent column needs its command; give it with --agent "COMMAND".');
  if (agent === undefined) return players;
  const { agentPlayer } = await import('../../extensions/external-agent/player.js');
  return [...players, agentPlayer(agent, { timeoutMs: agentTimeout && agentTimeout * 1000 })];
}

/** The run that the flags ask for. What was typed outranks a resumed or replayed run, which outranks the defaults. */
export async function choosePlan(
  defaults: RunFlags,
  typed: Partial<RunFlags>,
  resumed?: RunInfo,
): Promise<Plan> {
  const recording = typed.replay === undefined ? undefined : readRecording(typed.replay, typed.model);
  const flags = { ...defaults, ...recording, ...(resumed && flagsOf(resumed)), ...typed };
  const models = flags.model ?? (flags.real ? [DEFAULT_MODEL] : undefined);
  for (const [name, flag] of Object.entries(ONLY_FOR_REAL))
    if (!models && name in typed) throw new UsageError(`${flag} is for a real model; add --real or --model.`);
  if (flags.auth !== undefined) (await import('../../runtime/login/auth.js')).readAuth(flags.auth);

  const asked = await choosePlayers(flags);
  const chosen = await chooseTasks(flags);
  const { textModel, seeds, repeats, maxSteps, maxOutput, scope, viewport, device, locale, auth } = flags;
  const settings = {
    routes: asked.map(({ name }) => name),
    models: [...new Set(models ?? ['mock'])],
    ...{ textModel, seeds, repeats, maxSteps, maxOutput, scope, viewport, device, locale, auth },
  };
  const episodes = chosen.length * asked.length * seeds * repeats * settings.models.length;
  if (episodes > MOST_EPISODES)
    throw new UsageError(
      `That is ${episodes} episodes, and a run holds ${MOST_EPISODES}; lower --seeds or --repeats.`,
    );

  const own = asked.flatMap(({ route }) => route ?? []).filter(isOwnRoute);
  pointToConfig(flags);
  const routesNeedModel = models ? [] : await needingModel(own, settings, flags, resumed);
  const players = asked.filter(({ name }) => !routesNeedModel.includes(name));
  if (players.length === 0)
    throw new UsageError(
      `The mock cannot read ${routesNeedModel.join(' or ')}, so nothing is left to play; add --real or --model.`,
    );
  const mockPlays = !models && players.some(({ route }) => route);
  const tasks = chosen.filter(({ script }) => script || !mockPlays);
  const needModel = chosen.filter(({ script }) => !script && mockPlays).map(({ id }) => id);
  if (tasks.length === 0)
    throw new UsageError(
      'Each of these tasks needs a real model, having no solution for the mock; add --real or --model.',
    );

  const { volume, margin, workers, baseUrl, budget, suite, miniwobDir, timeout, agentTimeout } = flags;
  const [prices, replay] = [flags.prices, flags.replay].map((path) => path && resolve(path));
  const config = own.length > 0 ? findConfig(flags.config) : undefined;
  return makePlan(tasks, players, {
    kind: replay ? 'replay' : models ? 'real' : 'mock',
    settings: { ...settings, routes: players.map(({ name }) => name) },
    ...{ volume, margin, workers },
    needModel: needModel.length > 0 ? needModel : undefined,
    routesNeedModel: routesNeedModel.length > 0 ? routesNeedModel : undefined,
    ownRoutes: config ? Object.fromEntries(own.map((route) => [route.name, route.own])) : undefined,
    source: { suite, config, miniwobDir, replay, baseUrl, budget, prices, timeout, agentTimeout },
  });
}
