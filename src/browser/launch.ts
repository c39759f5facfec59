import { type Browser, chromium } from 'playwright';

export interface LaunchOptions {
  /** The path of a Chromium-based browser. */
  browser?: string;
  headed?: boolean;
}

/** Starts a browser. The caller closes it, on a signal too. */
export async function launchBrowser({ browser, headed }: LaunchOptions = {}): Promise<Browser> {
  return chromium.launch({
    executablePath: browser ?? '/usr/bin/chromium-headless-shell',
    headless: !headed,
    handleSIGINT: false,
    handleSIGTERM: false,
    handleSIGHUP: false,
  });
}
