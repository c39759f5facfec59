import { join } from 'node:path';
import type { Browser, BrowserContext, BrowserContextOptions } from 'playwright';
import { messageOf, UsageError } from '../../base/errors.js';
import { packageRoot } from '../../base/paths.js';
import { chosenBrowser, installedBrowsers, type Machine, playwrightBuilds } from './find.js';
import { downloadBrowser, installCommand, installSystemBrowser } from './install.js';
import { chromium } from './playwright.js';

export interface LaunchOptions {
  /** The path of a Chromium-based browser. ROUTEBENCH_BROWSER is the default. */
  browser?: string;
  headed?: boolean;
  /** More switches for Chromium. */
  args?: string[];
}

const SWITCHES = [
  // With this feature, an element that the page moves in the DOM on `mouseover` gets a new `mouseover` just before a
  // press, moves again, and loses the press to its parent. SVG menus and charts do that to bring a shape to the front.
  '--disable-blink-features=BoundaryEventDispatchTracksNodeRemoval',
  // Text is drawn as alike on every machine as switches can make it.
  '--disable-lcd-text',
  '--font-render-hinting=none',
  // The same page gives the same screenshot, whenever it is taken and whatever was drawn before.
  '--disable-partial-raster',
  // Playwright already turns off background networking, sync and updates; these are what is left.
  '--disable-domain-reliability',
  '--disable-client-side-phishing-detection',
  '--no-pings',
];

/** Adds a font for Chinese after the machine's own. Only Linux reads it; other systems come with such a font. */
const FONT_CONFIG = join(packageRoot, 'dist', 'fonts', 'fallback.conf');

/** What a browser prints when it cannot start until something else is installed. */
const MISSING_LIBRARIES =
  /error while loading shared libraries[^\n]*|missing dependencies|requires the chromium snap/;

const thisMachine = (): Machine => ({
  platform: process.platform,
  env: process.env,
  playwrightChromium: chromium.executablePath(),
});

type Launch<T> = (options: Parameters<typeof chromium.launch>[0]) => Promise<T>;

const noDisplay = (): UsageError =>
  new UsageError('There is no display to show a window on: leave out --headed.', {
    code: 'no-display',
    option: '--headed',
  });

function launchError(path: string, error: unknown): UsageError {
  if (/XServer|Missing X server/.test(String(error))) return noDisplay();
  const cause = MISSING_LIBRARIES.exec(String(error))?.[0] ?? messageOf(error);
  return new UsageError(
    `${path} did not start (${cause}): name a working Chrome, Edge or Chromium with --browser.`,
  );
}

/** Starts a browser, getting one first if there is none. The caller closes it, on a signal too. */
export function launchBrowser(options: LaunchOptions = {}): Promise<Browser> {
  return findAndLaunch(options, (launchOptions) => chromium.launch(launchOptions));
}

/** Starts a browser whose only storage is a fresh, temporary profile, which may load extensions. Closing the context ends it. */
export function launchProfile(
  options: LaunchOptions,
  settings: BrowserContextOptions,
): Promise<BrowserContext> {
  return findAndLaunch(options, (launchOptions) =>
    chromium.launchPersistentContext('', {
      ...settings,
      ...launchOptions,
      ignoreDefaultArgs: ['--disable-extensions'],
    }),
  );
}

async function findAndLaunch<T>(options: LaunchOptions, launch: Launch<T>): Promise<T> {
  const { headed = false, args = [] } = options;
  const signals = { handleSIGINT: false, handleSIGTERM: false, handleSIGHUP: false };
  const env = { FONTCONFIG_FILE: FONT_CONFIG, ...process.env };
  const start = (executablePath: string): Promise<T> =>
    launch({ executablePath, headless: !headed, args: [...SWITCHES, ...args], env, ...signals });
  const machine = thisMachine();
  const chosen = chosenBrowser(options.browser, machine);
  if (chosen) return start(chosen).catch((error) => Promise.reject(launchError(chosen, error)));

  // Otherwise a whole browser would be installed only to find this out.
  if (headed && machine.platform === 'linux' && !machine.env.DISPLAY && !machine.env.WAYLAND_DISPLAY)
    throw noDisplay();

  const root = process.getuid?.() === 0;
  const { shell, full } = playwrightBuilds(machine);
  const skipDownload = (headed ? full : (shell ?? full)) ?? machine.env.PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD;
  const remedies = [
    undefined,
    ...(skipDownload ? [] : [downloadBrowser]),
    ...(root ? [installSystemBrowser] : []),
  ];
  for (const remedy of remedies) {
    await remedy?.(headed, machine);
    let failure: UsageError | undefined;
    for (const path of installedBrowsers(headed, machine)) {
      try {
        return await start(path);
      } catch (error) {
        if (!MISSING_LIBRARIES.test(String(error))) failure ??= launchError(path, error);
      }
    }
    if (failure) throw failure;
  }
  throw new UsageError(
    `There is no working browser: install Chrome, name one with --browser or ROUTEBENCH_BROWSER, or run: ${installCommand(headed, machine, root)}`,
  );
}

/** Gets a browser if there is none. Only starting one shows that it has the libraries it needs. */
export async function ensureBrowser(): Promise<void> {
  await (await launchBrowser()).close();
}
