import { unknownName } from '../errors.js';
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

const groups = new Map([
  ['all', [text, vision, hybrid]],
  ['extended', routes],
]);

/** The routes that some names, aliases and groups stand for, each once. */
export function selectRoutes(names: string[]): RouteDefinition[] {
  const valid = [...routes.flatMap(({ name, aliases = [] }) => [name, ...aliases]), ...groups.keys()];
  const chosen = names.flatMap((given) => {
    const wanted = given.toLowerCase();
    const found =
      groups.get(wanted) ?? routes.find(({ name, aliases }) => name === wanted || aliases?.includes(wanted));
    if (!found) throw unknownName('route', given, valid);
    return found;
  });
  return [...new Set(chosen)];
}
