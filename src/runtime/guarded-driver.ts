import { ActionFailure, type Driver } from '../browser/driver-types.js';
import type { NavigationBlocker } from './site-limits.js';
import { redactSnapshot } from './privacy/redact-snapshot.js';
import type { Secrets } from './privacy/secrets.js';
import type { PageMask } from './privacy/masking.js';

/** With these, a model could spell out an attribute that it may not see, a letter at a time. */
const PARTIAL_MATCH = /[\^$*]=/;

/** A driver that puts secrets in on the way to the page, and takes all that is private out on the way back. */
export function guardDriver(
  driver: Driver,
  fence: NavigationBlocker,
  secrets: Secrets,
  veil?: PageMask,
): Driver {
  const guarded: Partial<Driver> = {
    takeNotices: () => [
      ...fence.takeNotices(),
      ...driver.takeNotices().map((notice) => secrets.hide(notice)),
    ],
    type: (spot, text) => driver.type(spot, secrets.reveal(text)),
    select: (spot, label) => driver.select(spot, secrets.reveal(label)),
    wait: (text) => driver.wait(text && secrets.reveal(text)),
    async goto(address) {
      const url = URL.parse(address, driver.page.url());
      if (url?.protocol.startsWith('http') && !fence.allows(url.href))
        throw new ActionFailure(`That address is on another site. ${fence.rule}`);
      await driver.goto(secrets.revealInAddress(address));
    },
    ...(veil && {
      async snapshot(scope, details) {
        const page = driver.page;
        const before = await veil.read(page);
        const snapshot = await driver.snapshot(scope, details);
        if (driver.page !== page) return guarded.snapshot!(scope, details);
        return redactSnapshot(snapshot, driver, secrets, [...before, ...(await veil.read(page))]);
      },
      async match(selector, controls) {
        if (PARTIAL_MATCH.test(selector))
          throw new ActionFailure(
            'On this site a selector may not use ^=, $= or *=; copy one from the description.',
          );
        return driver.match(selector, controls);
      },
      screenshot: () => veil.screenshot(driver.page, () => driver.screenshot()),
    }),
  };
  return new Proxy(driver, {
    get(target, name: keyof Driver) {
      const member: unknown = Reflect.get(name in guarded ? guarded : target, name);
      if (typeof member !== 'function') return member;
      return (...args: unknown[]): unknown => {
        const result: unknown = member.apply(target, args);
        return result instanceof Promise
          ? result.catch((error: unknown) => Promise.reject(secrets.hideIn(error)))
          : result;
      };
    },
  });
}
