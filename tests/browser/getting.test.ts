import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { chosenBrowser, installedBrowsers } from '../../src/browser/launch/find.js';
import { downloadBrowser, installCommand } from '../../src/browser/launch/install.js';
import { launchBrowser } from '../../src/browser/launch/launch.js';
import { UsageError } from '../../src/base/errors.js';

let home;
beforeEach(() => void (home = mkdtempSync(join(tmpdir(), 'routebench-'))));
afterEach(() => {
  vi.restoreAllMocks();
  rmSync(home, { recursive: true, force: true, maxRetries: 5 });
});

function touch(file) {
  const path = join(home, file);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, '');
  return path;
}

const machine = (platform, env = {}) => ({
  platform,
  env: { PATH: join(home, 'bin'), ...env },
  playwrightChromium: join(home, 'cache', 'chromium-7', 'linux', 'chrome'),
});

test('headless shells come first, except for a window', () => {
  const shells = [
    'cache/chromium_headless_shell-7/linux/chrome-headless-shell',
    'bin/chromium-headless-shell',
  ].map(touch);
  const whole = [
    'cache/chromium-7/linux/chrome',
    'bin/google-chrome',
    'bin/microsoft-edge',
    'bin/chromium',
  ].map(touch);
  touch('cache/chromium_headless_shell-7/INSTALLATION_COMPLETE');
  touch('cache/chromium-7/INSTALLATION_COMPLETE');
  expect(installedBrowsers(false, machine('linux'))).toEqual([...shells, ...whole]);
  expect(installedBrowsers(true, machine('linux'))).toEqual(whole);
});

test('a download that did not finish is not a browser', () => {
  touch('cache/chromium_headless_shell-7/linux/chrome-headless-shell');
  touch('cache/chromium-7/linux/chrome');
  expect(installedBrowsers(false, machine('linux'))).toEqual([]);
});

test('browsers are found where Windows and macOS keep them', () => {
  const edge = touch('x86/Microsoft/Edge/Application/msedge.exe');
  const chrome = touch('Applications/Google Chrome.app/Contents/MacOS/Google Chrome');
  expect(installedBrowsers(false, machine('win32', { 'PROGRAMFILES(X86)': join(home, 'x86') }))).toEqual([
    edge,
  ]);
  expect(installedBrowsers(false, machine('darwin', { HOME: home }))).toContain(chrome);
});

test('the option beats the variable, and a wrong one is an error rather than another browser', () => {
  const [brave, other] = ['bin/brave', 'my apps/other'].map(touch);
  const here = machine('linux', { ROUTEBENCH_BROWSER: `"${other}"` });
  expect([chosenBrowser('brave', here), chosenBrowser(undefined, here)]).toEqual([brave, other]);
  expect(() => chosenBrowser(home, here)).toThrow(/no program at .*--browser/);
});

test('a program that is not a browser is a usage error', async () => {
  await expect(launchBrowser({ browser: process.execPath })).rejects.toThrow(UsageError);
});

test.runIf(process.platform === 'linux')(
  'with no display, a window is refused before a browser is sought',
  async () => {
    const env = { DISPLAY: '', WAYLAND_DISPLAY: '', ROUTEBENCH_BROWSER: '', PATH: home };
    for (const [name, value] of Object.entries({ ...env, PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD: '1' }))
      vi.stubEnv(name, value);
    onTestFinished(() => void vi.unstubAllEnvs());
    await expect(launchBrowser({ headed: true })).rejects.toMatchObject({ code: 'no-display' });
  },
);

test('extra switches reach the browser', async () => {
  const browser = await launchBrowser({ args: ['--user-agent=switched'] });
  onTestFinished(() => browser.close());
  expect(await (await browser.newPage()).evaluate('navigator.userAgent')).toBe('switched');
});

test('the command to type fits the machine', () => {
  touch('bin/dnf');
  expect(installCommand(false, machine('linux'), false)).toBe('sudo dnf install -y chromium');
  expect(installCommand(false, machine('darwin'), false)).toMatch(
    /^npx playwright@\S+ install --only-shell chromium$/,
  );
});

/** Runs the real installer against a loopback server, and returns what was said. */
async function download(answer, patienceMs) {
  const server = createServer(answer).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const host = `http://127.0.0.1:${server.address().port}`;
  const env = {
    ...process.env,
    ...{
      PLAYWRIGHT_DOWNLOAD_HOST: host,
      PLAYWRIGHT_CHROMIUM_DOWNLOAD_HOST: host,
      PLAYWRIGHT_BROWSERS_PATH: home,
    },
    ...{ NO_PROXY: '127.0.0.1', no_proxy: '127.0.0.1', TMPDIR: home },
  };
  const said = vi.spyOn(console, 'error').mockImplementation(() => {});
  await downloadBrowser(false, { ...machine(process.platform), env }, patienceMs);
  return said.mock.calls.join('\n');
}

test('a refused download says why', async () => {
  expect(await download((_, response) => response.writeHead(403).end(), 50_000)).toMatch(
    /download failed: .*403/,
  );
});

test('a download that never starts is given up', async () => {
  expect(await download(() => {}, 1500)).toContain('the server did not answer');
});
