import type { Driver } from '../browser/driver-types.js';
import type { Snapshot } from '../browser/snapshot-types.js';
import { renderHeader } from '../routes/header.js';
import type { LastResult, Observation, Route } from '../routes/route.js';

/** A route's observation of a snapshot, under the shared header: all that a prompt says of the page. */
export async function observe(
  driver: Driver,
  route: Route,
  snapshot: Snapshot,
  { startUrl = snapshot.url, last }: { startUrl?: string; last?: LastResult } = {},
): Promise<Observation> {
  const observation = await route.observe({ snapshot, screenshot: () => driver.screenshot() }, last);
  const header = renderHeader(snapshot, startUrl, driver.takeNotices());
  return { ...observation, text: `${header}\n${observation.text}` };
}
