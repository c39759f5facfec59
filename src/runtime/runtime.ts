// The one way to put the agent on a page, for `run`, `observe`, `do` and the library:
//
//   const runtime = await openRuntime(page, { sites: ['https://shop.example'], secrets }, [approvals]);
//   await runtime.perform({ verb: 'type', target, text: '${password}' });
//   await runtime.close();
//
// An action passes through the check for stale targets, the caller's interceptors in order, secrets, and then site
// limits. What is read from the page comes back the other way, so the caller's interceptors never see a secret.
import type { Page } from 'playwright';
import { type PageAction, performAction } from '../actions/index.js';
import type { Driver, DriverOptions } from '../browser/driver-types.js';
import { attachDriver } from '../browser/driver.js';
import { ifInTime } from '../browser/timeouts.js';
import { isWebAddress } from '../browser/tabs.js';
import { staleTargetInterceptor } from './control-identity/stale-targets.js';
import { intercept, type Interceptor, type Runtime } from './interceptor.js';
import { promptsInterceptor } from './prompts.js';
import { secretsInterceptor, siteLimitsInterceptor } from './site-policy.js';
import { PageMask } from './privacy/masking.js';
import { Secrets } from './privacy/secrets.js';
import { NavigationBlocker } from './site-limits.js';

/** A hung page cannot be cleaned up, and that must not hide the error that led here. */
const CLEAN_UP_MS = 5000;

/** These have done their job even if the page stays as it was, so they are never said to have changed nothing. */
const isMeantToChange = (action: PageAction): boolean =>
  action.verb === 'wait' ? !action.text : !['hover', 'find', 'answer_prompt'].includes(action.verb);

export interface RuntimeOptions extends Omit<DriverOptions, 'withSecrets'> {
  /**
   * Addresses of the sites that the agent must stay on, its own first. The site that `load` ends on is added.
   * Without this, links may lead anywhere, and `goto` only to where a tab has been.
   */
  sites?: readonly string[];
  /** CSS selectors of what no model may see. */
  mask?: readonly string[];
  secrets?: Secrets;
  /**
   * Whether the page's browser context is the caller's to close afterwards. If not, the guards cover only the page
   * and the tabs that it opens, and `close` leaves the page as it was found.
   */
  ownsContext?: boolean;
  /** Opens the first page. Masks are in place by then, and site limits are not: signing in may pass another site. */
  load?(driver: Driver): Promise<void>;
}

export interface OpenRuntime extends Runtime {
  /** Lets go of the page so that another program can drive it. Site limits stay until `close`. */
  detach(): Promise<void>;
  close(): Promise<void>;
}

export async function openRuntime(
  page: Page,
  options: RuntimeOptions = {},
  interceptors: Interceptor[] = [],
): Promise<OpenRuntime> {
  const { sites, mask = [], secrets = new Secrets(), ownsContext = false } = options;
  const cleanUps: (() => unknown)[] = [];
  // Masking and the driver patch the same functions in the page, so the last in must be the first out.
  async function close(): Promise<void> {
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  }

  try {
    const driver = await attachDriver(page, {
      ...options,
      withSecrets: async (tab, read) => (pageMask ? pageMask.withSecrets(tab, read) : [await read()]),
    });
    if (!ownsContext) cleanUps.push(() => driver.detach());
    const isMasked = mask.length > 0 || secrets.any;
    const pageMask: PageMask | undefined = isMasked
      ? await PageMask.install(ownsContext ? page.context() : page, [...mask], secrets)
      : undefined;
    if (pageMask && !ownsContext) cleanUps.push(() => ifInTime(CLEAN_UP_MS, pageMask.remove()));
    if (options.load) {
      await options.load(driver);
      await pageMask?.read(page);
    }

    const origins = sites && [...sites, page.url()].filter(isWebAddress).map((site) => new URL(site).origin);
    const blocker =
      origins && (await NavigationBlocker.install(page, origins, ownsContext ? 'context' : 'page'));
    if (blocker) cleanUps.push(blocker.remove);

    let runtime: Runtime = Object.assign(driver, {
      perform: (action: PageAction) =>
        driver.act((input) => performAction(input, action), { isMeasured: isMeantToChange(action) }),
      redact: (message: string) => message,
    });
    const all = [
      promptsInterceptor(),
      staleTargetInterceptor(),
      ...interceptors,
      secretsInterceptor(secrets, pageMask),
      siteLimitsInterceptor(driver, blocker),
    ];
    for (const interceptor of all.reverse()) {
      if (interceptor.install) cleanUps.push(await interceptor.install(runtime));
      runtime = intercept(runtime, interceptor);
    }
    return Object.assign(runtime, { detach: () => driver.detach(), close });
  } catch (error) {
    await close();
    throw error;
  }
}
