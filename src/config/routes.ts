import { UsageError } from '../base/errors.js';
import { isBuiltIn, selectRoutes } from '../routes/index.js';
import type { RouteDefinition } from '../routes/route.js';
import { CONFIG_OPTION, findConfig, OWN } from './find.js';
import type { ConfigRoute } from './load.js';

export interface ConfigFlags {
  /** The default is routebench.config.ts, in the working folder. */
  config?: string;
}

export const isOwnRoute = (route: RouteDefinition): route is ConfigRoute => 'own' in route;

/** The routes of the config file, or none if there is no such file. */
export async function ownRoutes({ config }: ConfigFlags): Promise<ConfigRoute[]> {
  const file = findConfig(config);
  return file === undefined ? [] : (await import('./load.js')).loadConfig(file);
}

/** The routes that some names stand for. A config file that was not named is run only if a name needs it. */
export async function chooseRoutes(names: string[], flags: ConfigFlags = {}): Promise<RouteDefinition[]> {
  const own = flags.config === undefined && names.every(isBuiltIn) ? [] : await ownRoutes(flags);
  if (own.length === 0 && names.some((name) => name.toLowerCase() === OWN))
    throw new UsageError(
      (option) =>
        `You have no routes of your own; list them in routebench.config.ts, or name a file with ${option}.`,
      CONFIG_OPTION,
    );
  return selectRoutes(names, new Map(own.length > 0 ? [[OWN, own]] : []));
}

export async function chooseRoute(name: string, flags: ConfigFlags = {}): Promise<RouteDefinition> {
  const chosen = await chooseRoutes([name], flags);
  if (chosen.length === 1) return chosen[0]!;
  throw new UsageError(`${name} stands for several routes; name one, such as ${chosen[0]!.name}.`);
}
