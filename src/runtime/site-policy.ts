import type { Secrets } from './privacy/secrets.js';

/** How a site that is not ours is looked after. With none of this given, the agent is still kept on the site. */
export interface SitePolicy {
  /** Origins that the agent may visit, besides that of the first page. */
  allow?: string[];
  /** CSS selectors of what no model may see. */
  mask?: string[];
  secrets?: Secrets;
  /** Words that the first page shows only when signed in. `false` leaves the saved login out. */
  signedIn?: string | false;
  /** The goal gives no way to sign in, so being sent to do so means that `--auth` was forgotten. */
  cannotSignIn?: boolean;
  /** Set by a check that held: ending signed out may then have been the goal. */
  passed?: boolean;
}
