import { ActionFailure, type Driver } from '../browser/driver-types.js';
import type { Control, Snapshot } from '../browser/snapshot-types.js';
import { escapeRegExp } from '../mock/words.js';
import type { Fence } from './fence.js';
import type { Reading } from './in-page/veil.js';
import type { Secrets } from './secrets.js';
import type { Veil } from './veil.js';

const MASKED = '[hidden]';

/** Takes out of a control's name what it has from a masked label, child or option, unless the page shows it anyway. */
function maskRemover(readings: Reading[], controls: Control[]): (text: string) => string {
  const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();
  const said = controls
    .flatMap(({ name, value, options = [], hints = [] }) => [name, value, ...options, ...hints])
    .join('\n');
  const shown = oneLine(readings.flatMap((reading) => reading.shown).join(' '));
  // A long name is cut short, so its start is enough.
  const patterns = [...new Set(readings.flatMap(({ masked }) => masked.map(oneLine)))]
    .filter(
      (words) => /[\p{L}\p{N}]/u.test(words) && said.includes(words.slice(0, 20)) && !shown.includes(words),
    )
    .sort((a, b) => b.length - a.length)
    .map((words) => `${escapeRegExp(words)}|${escapeRegExp(words.slice(0, 20))}.*…`);
  const pattern = new RegExp(patterns.join('|'), 'g');
  return (text) => (patterns.length > 0 ? text.replace(pattern, MASKED) : text);
}

/** Controls are changed in place, since the driver knows them by identity. */
function scrub(snapshot: Snapshot, secrets: Secrets, readings: Reading[]): Snapshot {
  const unname = maskRemover(readings, snapshot.controls);
  const clean = (text: string): string => secrets.hide(unname(text));
  for (const control of snapshot.controls)
    for (const [key, value] of Object.entries(control)) {
      if (typeof value === 'string' && key !== 'role') Object.assign(control, { [key]: clean(value) });
      else if (Array.isArray(value)) Object.assign(control, { [key]: value.map(clean) });
    }
  const [, site = '', rest = ''] = /^(\w+:\/\/[^/]*\/)?(.*)$/s.exec(snapshot.url) ?? [];
  const lines = snapshot.lines.map((line) => (typeof line === 'string' ? secrets.hide(line) : line));
  return { ...snapshot, url: site + secrets.hide(rest), lines };
}

/** A driver that puts secrets in on the way to the page, and takes all that is private out on the way back. */
export function guardDriver(driver: Driver, fence: Fence, secrets: Secrets, veil?: Veil): Driver {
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
      async snapshot(scope) {
        const page = driver.page;
        const before = await veil.read(page);
        const snapshot = await driver.snapshot(scope);
        if (driver.page !== page) return guarded.snapshot!(scope);
        return scrub(snapshot, secrets, [...before, ...(await veil.read(page))]);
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
