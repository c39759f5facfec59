import { chooseRoute } from '../../config/routes.js';
import { type Connection, connectModels } from '../../models/connect.js';
import { DEFAULT_MODEL } from '../../models/providers/providers.js';
import type { Model } from '../../models/model.js';
import { NO_USAGE } from '../../records/episode.js';
import type { RouteDefinition } from '../../routes/route.js';
import type { AgentOptions, Spending } from './types.js';

export interface LazyModel {
  model: Model;
  spent(): Omit<Spending, 'trace'>;
}

export function connect(options: AgentOptions, { dryRun = false } = {}): Connection {
  const { model = DEFAULT_MODEL, textModel, baseUrl, budget, prices, timeoutMs, maxOutput } = options;
  const settings = { textModel, baseUrl, budget, prices, timeoutMs, maxOutput, dryRun };
  const { api, effort, params, headers } = options;
  return connectModels({ ...settings, api, effort, params, headers, models: [model], concurrency: 1 });
}

/** Asks for a key only at the first model call, so that `observe` and a replay need none. */
export function lazyModel(options: AgentOptions): LazyModel {
  const measured = connect(options, { dryRun: true }).models[0]!;
  let live: Connection | undefined;
  return {
    model: { ...measured, complete: async (call) => (live ??= connect(options)).models[0]!.complete(call) },
    spent() {
      const { calls = 0, usage = NO_USAGE, cost } = live?.spent() ?? {};
      return {
        tokens: usage,
        cost: calls === 0 ? measured.price(NO_USAGE) : cost?.length === 1 ? cost[0]! : null,
      };
    },
  };
}

export async function resolveRoute({
  route = 'hybrid',
  config,
}: Pick<AgentOptions, 'route' | 'config'>): Promise<RouteDefinition> {
  return typeof route === 'string' ? chooseRoute(route, { config }) : route;
}
