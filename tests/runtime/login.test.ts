import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { visit } from '../../src/runtime/visit.js';
import { readAuth } from '../../src/runtime/login/auth.js';
import { recordLogin } from '../../src/runtime/login/login.js';
import { folderWith, options, sharedBrowser, site } from './stage.js';
import { linesOf } from '../../src/routes/text/page-text.js';

// No display is needed: the window is a headless one, and the page signs itself in.
vi.mock('../../src/browser/launch/launch.js', async (original) => {
  const real = await original<typeof import('../../src/browser/launch/launch.js')>();
  return { launchBrowser: () => real.launchBrowser() };
});
const browser = await sharedBrowser();

async function signedIn() {
  const session = { valid: true };
  const app = await site({
    '/enter': (_request, response) =>
      response
        .cookie('id', 'c1', { httpOnly: true })
        .send(`<script>localStorage.a = 'l1'; sessionStorage.b = 's1'; fetch('/in')</script>`),
    '/login': '<input type="password">',
    '/': (request, response) =>
      session.valid && request.headers.cookie === 'id=c1'
        ? response.send('<script>document.write(`Hello ${localStorage.a} ${sessionStorage.b}`)</script>')
        : response.redirect('/login'),
  });
  const auth = join(folderWith(), '.auth', 'login.json');
  const waitForEnter = () => vi.waitFor(() => expect(app.asked).toContain('/in'), 30_000);
  await recordLogin(`${app.url}/enter`, auth, { waitForEnter, signal: new AbortController().signal });
  return {
    auth,
    session,
    play: (use) => visit(browser, { url: app.url, policy: {} }, { ...options, auth }, use),
  };
}

test('a login is saved privately, and brings back cookies and both storages once', async () => {
  const { auth, play } = await signedIn();
  if (process.platform !== 'win32') expect(statSync(auth).mode & 0o777).toBe(0o600);
  expect(readFileSync(join(auth, '../.gitignore'), 'utf8')).toBe('*\n');
  await play(async (driver) => {
    expect(linesOf(await driver.snapshot('page'))).toEqual(['Hello l1 s1']);
    await expect(driver.perform({ verb: 'back' })).rejects.toThrow('no earlier page');
    await driver.page.evaluate('sessionStorage.clear()');
    await driver.page.reload();
    expect(linesOf(await driver.snapshot('page'))).toEqual(['Hello l1 undefined']);
  });
});

test('a login that expires during or before an episode is an error, and straying to the sign-in page is not', async () => {
  const { session, play } = await signedIn();
  await play((driver) => driver.page.goto(`${driver.page.url()}login`));
  const lapse = (driver) => ((session.valid = false), driver.page.reload());
  await expect(play(lapse)).rejects.toThrow('has expired during the episode');
  await expect(play(async () => {})).rejects.toThrow(/has expired.*went to its sign-in page/);
});

test.each(['token=abc123', '{"cookies":[{"value":"abc123"}]}', '{"cookies":[],"origins":[]}'])(
  '%s is refused, and not quoted',
  (text) => {
    const file = join(folderWith({ 'a.json': text }), 'a.json');
    expect(() => readAuth(file)).toThrow(/^(?!.*abc123).*is not a saved login/);
  },
);
