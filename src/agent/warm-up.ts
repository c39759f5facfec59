import { countTokens } from '../models/providers/tokens.js';
import { digitGlyphs } from '../routes/marks/style.js';
import type { RouteDefinition } from '../routes/route.js';

/** Loads what a first step would, so that no route's time includes it. Best done while the browser starts. */
export async function warmUp(routes: Pick<RouteDefinition, 'sends'>[]): Promise<void> {
  if (routes.some(({ sends }) => sends.images)) await digitGlyphs();
  countTokens('');
}
