import { standardActions } from '../../actions/index.js';
import { isPointing } from '../../actions/target-syntax.js';
import { hybrid } from '../hybrid.js';
import { optionsOf, type RouteOptions } from '../options.js';
import type { RouteDefinition } from '../route.js';
import { text } from '../text.js';

/** A route under another name, with some of its options changed. */
export interface Variant extends Partial<RouteOptions> {
  name: string;
  /** A built-in route, or one that the config lists earlier. */
  base: string;
  about?: string;
  /** Replaces the part of the instructions that explains the route's observations. */
  guide?: string;
}

const WITHOUT_LOOK = {
  guide: `${text.guide} At times you also get a screenshot, in which the same numbers are on magenta badges.`,
  actions: standardActions,
};

/** The options that would change nothing on a route, each with the reason. */
export function unusedOptions(route: RouteDefinition): Partial<Record<keyof RouteOptions, string>> {
  return {
    ...(!route.sends.images && {
      imageWidth: 'sends no image',
      jpegQuality: 'sends no image',
      maxImages: 'sends no image',
    }),
    ...(route.sendsNoPageText && { scope: 'sends no page text' }),
    ...(!route.hasTriggers && { triggers: 'has no triggers, as hybrid does' }),
    ...(!isPointing(route.syntax) && { coordinates: 'takes no coordinates' }),
  };
}

export function vary(
  from: RouteDefinition,
  { name, base, about, guide, ...given }: Variant,
): RouteDefinition {
  const changes = Object.entries({ ...given, guide }).filter(([, value]) => value !== undefined);
  const told = changes.map(([key, value]) =>
    /^(prompt|guide)$/.test(key) ? `its own ${key}` : `${key} ${String(value)}`,
  );
  const options = { ...from.options, ...Object.fromEntries(changes.filter(([key]) => key !== 'guide')) };
  const route = { ...from, name, aliases: [], options };
  if (given.triggers) {
    // A model that is offered a look that shows nothing would waste its steps on it.
    const offer = optionsOf(route).triggers.includes('look') ? hybrid : WITHOUT_LOOK;
    route.actions = offer.actions;
    if ([hybrid.guide, WITHOUT_LOOK.guide].includes(from.guide)) route.guide = offer.guide;
  }
  return {
    ...route,
    guide: guide ?? route.guide,
    about: about ?? `${base}, ${told.length > 0 ? `with ${told.join('; ')}` : 'unchanged'}`,
  };
}
