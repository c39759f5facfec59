import { unknownName } from '../base/errors.js';
import { anchors } from './anchors.js';
import { assisted } from './assisted.js';
import { both } from './both.js';
import { hybrid } from './hybrid.js';
import { pixels } from './pixels.js';
import type { RouteDefinition } from './route.js';
import { selectors } from './selectors.js';
import { text } from './text.js';
import { vision } from './vision.js';

export const routes: RouteDefinition[] = [text, vision, hybrid, both, pixels, assisted, anchors, selectors];

export const GROUPS = new Map([
  ['all', [text, vision, hybrid]],
  ['extended', routes],
]);

export const namesOf = ({ name, aliases = [] }: RouteDefinition): string[] => [name, ...aliases];

export const isBuiltIn = (name: string): boolean =>
  [...GROUPS.keys(), ...routes.flatMap(namesOf)].includes(name.toLowerCase());

/** The routes that some names, aliases and groups stand for, each once. `more` adds groups, and the routes in them. */
export function selectRoutes(
  names: string[],
  more = new Map<string, RouteDefinition[]>(),
): RouteDefinition[] {
  const groups = new Map([...GROUPS, ...more]);
  const known = [...routes, ...[...more.values()].flat()];
  const chosen = names.flatMap((given) => {
    const wanted = given.toLowerCase();
    const found = groups.get(wanted) ?? known.find((route) => namesOf(route).includes(wanted));
    if (!found) throw unknownName('route', given, [...known.flatMap(namesOf), ...groups.keys()]);
    return found;
  });
  return [...new Set(chosen)];
}
