import type { Driver } from '../browser/driver-types.js';
import type { Scope } from '../browser/snapshot-types.js';
import { countTokens } from '../models/providers/tokens.js';
import { digitGlyphs } from '../routes/marks/style.js';
import { renderHeader } from '../routes/text/header.js';
import { optionsOf } from '../routes/options.js';
import type { LastResult, Observation, Route, RouteDefinition, View } from '../routes/route.js';

/** Captures the page as a route needs it. */
export async function takeView(
  driver: Driver,
  definition: RouteDefinition,
  { scope, model }: { scope: Scope; model: View['model'] },
): Promise<View> {
  const options = optionsOf(definition);
  const snapshot = await driver.snapshot(options.scope ?? scope, definition.details);
  return { snapshot, screenshot: () => driver.screenshot(), driver, options, model };
}

/** A route's observation of a view, under the shared header: all that a prompt says of the page. */
export async function observe(
  route: Route,
  view: View,
  {
    startUrl = view.snapshot.url,
    last,
    notices = [],
  }: { startUrl?: string; last?: LastResult; notices?: string[] } = {},
): Promise<Observation> {
  const observation = await route.observe(view, last);
  const header = renderHeader(view.snapshot, startUrl, [...notices, ...view.driver.takeNotices()]);
  return { ...observation, text: `${header}\n${observation.text}` };
}

/** Loads what a first step would, so that no route's time includes it. Best done while the browser starts. */
export async function warmUp(routes: Pick<RouteDefinition, 'sends'>[]): Promise<void> {
  if (routes.some(({ sends }) => sends.images)) await digitGlyphs();
  countTokens('');
}
