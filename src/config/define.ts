import { UsageError } from '../base/errors.js';
import { type OwnRoute, buildOwnRoute } from '../routes/custom/define.js';
import type { RouteDefinition } from '../routes/route.js';
import { unusedOptions, type Variant } from '../routes/custom/variant.js';
import { FieldError, mistakesInCode } from '../base/field-errors.js';
import { ownRouteSchema } from './schema.js';

export interface Config {
  routes: (Variant | RouteDefinition)[];
}

/** Gives a config file's default export its type. It is checked when it is loaded. */
export function defineConfig(config: Config): Config {
  return config;
}

/** The options among `given` that would change nothing on a route. */
export function ineffectiveOptions(given: object, route: RouteDefinition): FieldError[] {
  return Object.entries(unusedOptions(route))
    .filter(([key]) => (given as Record<string, unknown>)[key] !== undefined)
    .map(([key, why]) => new FieldError([key], `${route.name} ${why}; remove this.`));
}

/** A new route from what it shows of a page. By default the model names targets by number, with the standard actions. */
export function defineRoute<Memory = Record<string, unknown>>(given: OwnRoute<Memory>): RouteDefinition {
  const own = given as OwnRoute;
  const [mistake = ineffectiveOptions(own, buildOwnRoute(own))[0]] = mistakesInCode(ownRouteSchema, own);
  if (mistake) throw new UsageError(['defineRoute', ...mistake.field, mistake.message].join(': '));
  return buildOwnRoute(own);
}
