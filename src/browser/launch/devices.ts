import { distance } from 'fastest-levenshtein';
import type { BrowserContextOptions } from 'playwright';
import { UsageError } from '../../base/errors.js';
import type { Size } from '../../base/geometry.js';
import { devices } from './playwright.js';

export interface Device {
  name: string;
  viewport: Size;
  screen?: Size;
  userAgent: string;
  deviceScaleFactor: number;
  isMobile: boolean;
  hasTouch: boolean;
}

const SUGGESTIONS = 4;

const normalize = (name: string): string => name.toLowerCase().replace(/[\s_()-]/g, '');

export function allDevices(): Device[] {
  return Object.entries(devices).map(([name, device]) => ({ name, ...device }));
}

/** One of Playwright's devices, whatever the case and spacing of its name. */
export function findDevice(given: string): Device {
  const [wanted, known] = [normalize(given), allDevices()];
  const found = known.find(({ name }) => normalize(name) === wanted);
  if (found) return found;
  const dissimilarity = (name: string): number =>
    distance(wanted, normalize(name)) / (normalize(name).includes(wanted) ? 10 : 1);
  const near = known
    .map(({ name }) => name)
    .filter((name) => dissimilarity(name) <= Math.max(2, wanted.length / 2))
    .sort((a, b) => dissimilarity(a) - dissimilarity(b))
    .slice(0, SUGGESTIONS)
    .map((name) => `"${name}"`);
  const hint = near.length > 0 ? `try ${near.join(', ')}, or see` : 'see';
  throw new UsageError(`Unknown device ${JSON.stringify(given)}; ${hint} routebench list devices.`);
}

/** What makes a context show pages as a device does, in a window of the given size. */
export function contextOptions(wanted: {
  viewport: Size;
  locale: string;
  device?: string;
}): BrowserContextOptions {
  const { viewport, locale } = wanted;
  if (wanted.device === undefined) return { viewport, locale };
  const device = findDevice(wanted.device);
  const { userAgent, deviceScaleFactor, isMobile, hasTouch } = device;
  const isOwnSize = viewport.width === device.viewport.width && viewport.height === device.viewport.height;
  const screen = isOwnSize ? device.screen : undefined;
  return { viewport, locale, screen, userAgent, deviceScaleFactor, isMobile, hasTouch };
}
