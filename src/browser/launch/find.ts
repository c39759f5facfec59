import { existsSync, readdirSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { UsageError } from '../../base/errors.js';
import { isFile } from '../../base/files.js';

/** What the search depends on. */
export interface Machine {
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  /** Where Playwright keeps its full Chromium, whether or not it has been downloaded. */
  playwrightChromium: string;
}

export function onPath(name: string, { platform, env }: Machine): string | undefined {
  const file = platform === 'win32' && !name.endsWith('.exe') ? `${name}.exe` : name;
  const folders = (env.PATH ?? '').split(delimiter).filter(Boolean);
  return folders.map((folder) => join(folder, file)).find(isFile);
}

/** The browser that the user asked for, by path or by command, if any. */
export function chosenBrowser(option: string | undefined, machine: Machine): string | undefined {
  // The Windows command prompt keeps the quotes of `set NAME="value"`.
  const given = (option || machine.env.ROUTEBENCH_BROWSER)?.trim().replace(/^"(.*)"$/, '$1');
  if (!given) return undefined;
  const path = isFile(given) ? resolve(given) : onPath(given, machine);
  if (path) return path;
  throw new UsageError(
    `There is no program at ${JSON.stringify(given)}: set ${option ? '--browser' : 'ROUTEBENCH_BROWSER'} to the executable of Chrome, Edge or Chromium, or leave it out.`,
  );
}

/** Playwright's finished downloads. It names only the full build; the shell of that revision lies beside it. */
export function playwrightBuilds({ playwrightChromium }: Machine): { shell?: string; full?: string } {
  const [, cache, revision] = /^(.*)chromium-(\d+)[\\/]/.exec(playwrightChromium) ?? [];
  if (cache === undefined) return {};
  const finished = (name: string): string | undefined => {
    const folder = join(cache, `${name}-${revision}`);
    return existsSync(join(folder, 'INSTALLATION_COMPLETE')) ? folder : undefined;
  };
  const folder = finished('chromium_headless_shell');
  const shell =
    folder &&
    readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .map((file) => join(folder, file))
      .find((path) => /^(chrome-headless-shell|headless_shell)(\.exe)?$/.test(basename(path)));
  return { shell, full: finished('chromium') && playwrightChromium };
}

function systemBrowsers(machine: Machine): (string | undefined)[] {
  const { platform, env } = machine;
  const under = (folders: (string | undefined)[], ...parts: string[]): string[] =>
    folders.flatMap((folder) => (folder ? join(folder, ...parts) : []));
  if (platform === 'win32') {
    const folders = [env.LOCALAPPDATA, env.PROGRAMFILES, env['PROGRAMFILES(X86)']];
    return [
      ...under(folders, 'Google', 'Chrome', 'Application', 'chrome.exe'),
      ...under(folders, 'Microsoft', 'Edge', 'Application', 'msedge.exe'),
      ...under(folders, 'Chromium', 'Application', 'chrome.exe'),
    ];
  }
  if (platform === 'darwin') {
    const folders = ['/Applications', ...under([env.HOME], 'Applications')];
    return ['Google Chrome', 'Microsoft Edge', 'Chromium'].flatMap((app) =>
      under(folders, `${app}.app`, 'Contents', 'MacOS', app),
    );
  }
  const names = ['google-chrome-stable', 'google-chrome', 'microsoft-edge', 'chromium', 'chromium-browser'];
  return names.map((name) => onPath(name, machine));
}

/** Best first. A headless shell starts and draws faster than a whole browser, but cannot show a window. */
export function installedBrowsers(headed: boolean, machine: Machine): string[] {
  const { shell, full } = playwrightBuilds(machine);
  const shells = [
    shell,
    onPath('chromium-headless-shell', machine),
    onPath('chrome-headless-shell', machine),
  ];
  return [...(headed ? [] : shells), full, ...systemBrowsers(machine)].flatMap((path) =>
    path && isFile(path) ? path : [],
  );
}
