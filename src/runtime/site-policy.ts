// What a task may ask of the runtime for its site, and the two interceptors that enforce it.
import { ActionFailure, type AttachedDriver } from '../browser/driver-types.js';
import { isWebAddress } from '../browser/tabs.js';
import { type ActionHandler, type Interceptor } from './interceptor.js';
import type { PageMask } from './privacy/masking.js';
import { redactSnapshot } from './privacy/redact-snapshot.js';
import type { Secrets } from './privacy/secrets.js';
import type { NavigationBlocker } from './site-limits.js';

/** With these, a model could spell out an attribute that it may not see, a letter at a time. */
const PARTIAL_MATCH = /[\^$*]=/;
const READ_TRIES = 5;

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

/** Puts secrets in on the way to the page, and redacts all that is private on the way back. */
export function secretsInterceptor(secrets: Secrets, mask?: PageMask): Interceptor {
  const redact = (message: string): string => mask?.redactor().redactMessage(message) ?? message;
  const rethrowRedacted = (error: unknown): Promise<never> => Promise.reject(secrets.hideIn(error, redact));
  const perform: ActionHandler = (action, next) => next.perform(action).catch(rethrowRedacted);
  const interceptor: Interceptor = {
    actions: {
      type: (action, next) => perform({ ...action, text: secrets.reveal(action.text) }, next),
      select: (action, next) => perform({ ...action, option: secrets.reveal(action.option) }, next),
      goto: (action, next) => perform({ ...action, url: secrets.revealInAddress(action.url) }, next),
      answer_prompt: (action, next) => perform({ ...action, text: secrets.reveal(action.text) }, next),
      // These two search the redacted text, where a secret is found by its placeholder.
      wait: perform,
      find: perform,
      right_click: perform,
      drag_by: perform,
      drag_path: perform,
      click: perform,
      double_click: perform,
      hover: perform,
      drag: perform,
      press: perform,
      scroll: perform,
      back: perform,
    },
    takeNotices: (next) => next.takeNotices().map(redact),
    redact,
  };
  if (!mask) return interceptor;
  return {
    ...interceptor,
    async snapshot(next, scope, details) {
      // The mask must be read from the same tab as the snapshot, so start again if another came to the front.
      for (;;) {
        const { page } = next;
        const before = await mask.read(page);
        const snapshot = await next.snapshot(scope, details);
        if (next.page !== page) continue;
        await mask.read(page);
        return redactSnapshot(snapshot, next, mask.redactor(before));
      }
    },
    async match(next, selector, controls) {
      if (PARTIAL_MATCH.test(selector))
        throw new ActionFailure(
          'On this site a selector may not use ^=, $= or *=; copy one from the description.',
        );
      return next.match(selector, controls).catch(rethrowRedacted);
    },
    screenshot: (next) => mask.screenshot(next.page, () => next.screenshot()),
  };
}

/** Checks where a `goto` leads, and where the tabs and frames are whenever the agent looks or acts. */
export function siteLimitsInterceptor(driver: AttachedDriver, blocker?: NavigationBlocker): Interceptor {
  async function leaveOtherSites(): Promise<boolean> {
    if (!(await blocker?.leaveOtherSites())) return false;
    await driver.settle();
    return true;
  }
  /** Another site may arrive at any moment, so what was read counts only if none was showing afterwards. */
  async function read<T>(capture: () => Promise<T>): Promise<T> {
    for (let tries = 1; tries <= READ_TRIES; tries++) {
      const result = await capture();
      if (!(await leaveOtherSites())) return result;
    }
    throw new Error('The page keeps going to a site that is not allowed.');
  }
  const perform: ActionHandler = async (action, next) => {
    if (await leaveOtherSites()) throw new ActionFailure('The page has changed, so nothing was done.');
    blocker?.beforeAction();
    await next.perform(action);
  };
  return {
    actions: {
      async goto(action, next) {
        const url = URL.parse(action.url, driver.address) ?? URL.parse(action.url);
        if (!url || !isWebAddress(url.href))
          throw new ActionFailure('goto takes a path such as "/help", or an http or https address.');
        if (!(blocker ? blocker.allows(url.href) : driver.visitedOrigins.has(url.origin))) {
          const advice = blocker?.rule ?? 'Give a path such as "/help", or follow a link.';
          throw new ActionFailure(`That address is on another site. ${advice}`);
        }
        await next.perform({ ...action, url: url.href });
      },
      click: perform,
      double_click: perform,
      hover: perform,
      drag: perform,
      drag_by: perform,
      drag_path: perform,
      right_click: perform,
      find: perform,
      answer_prompt: perform,
      type: perform,
      select: perform,
      press: perform,
      scroll: perform,
      back: perform,
      wait: perform,
    },
    settle: (next) => read(() => next.settle()),
    snapshot: (next, scope, details) => read(() => next.snapshot(scope, details)),
    screenshot: (next) => read(() => next.screenshot()),
    takeNotices: (next) => [...(blocker?.takeNotices() ?? []), ...next.takeNotices()],
  };
}
