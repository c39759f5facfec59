import type { Browser, Page } from 'playwright';
import { contextOptions } from '../browser/launch/devices.js';
import type { Driver } from '../browser/driver-types.js';
import { attachDriver } from '../browser/driver.js';
import { messageOf } from '../base/errors.js';
import type { Settings } from '../records/run.js';
import { applyAuth, type Auth, covers, readAuth } from './login/auth.js';
import { NavigationBlocker } from './site-limits.js';
import { guardDriver } from './guarded-driver.js';
import { Secrets } from './privacy/secrets.js';
import { signOfSignIn, wentToSignIn } from './login/signed-out.js';
import { PageMask } from './privacy/masking.js';
import type { Scene } from '../tasks/task.js';

export type VisitOptions = Pick<Settings, 'viewport' | 'device' | 'locale' | 'auth'>;
type Visited = Pick<Scene, 'url'> & Partial<Scene>;

/** Opens a scene's page with fresh storage, lets it settle, and hands it to `use`. */
export async function visit<T>(
  browser: Pick<Browser, 'newContext'>,
  scene: Visited,
  options: VisitOptions,
  use: (driver: Driver) => Promise<T>,
): Promise<T> {
  const { guard } = scene;
  const secrets = guard?.secrets ?? new Secrets();
  const auth = options.auth === undefined || guard?.signedIn === false ? undefined : readAuth(options.auth);
  const context = await browser.newContext({
    ...contextOptions(options),
    // A page that is made for one window is laid out in it, and not at a phone's 980 px.
    ...(scene.window && { ...scene.window, isMobile: false }),
  });
  try {
    const page = context.pages()[0] ?? (await context.newPage());
    const mask = guard?.mask ?? [];
    const veil = mask.length > 0 || secrets.any ? await PageMask.install(context, mask, secrets) : undefined;
    const { driver, status } = await open(page, scene, auth);
    await veil?.read(page);
    const needsLogin = typeof guard?.signedIn === 'string' || (auth && (guard ?? covers(auth, scene.url)));
    if (needsLogin || (guard?.cannotSignIn && wentToSignIn(page, scene.url)))
      await refuseSignedOut(page, scene, options);
    if (!guard) return await use(driver);

    const fence = await NavigationBlocker.install(page, sitesOf(page, scene, status));
    const result = await use(guardDriver(driver, fence, secrets, veil));
    // Signing in may pass through another site.
    fence.remove();
    if (auth && !guard.passed) await refuseLapsed(driver.page, scene, auth, options);
    return result;
  } catch (error) {
    throw secrets.hideIn(error);
  } finally {
    // A browser that died after the check must not cost an episode its score.
    await context.close().catch(() => undefined);
  }
}

async function open(page: Page, scene: Visited, auth?: Auth): Promise<{ driver: Driver; status?: number }> {
  if (auth) await applyAuth(page, auth);
  const driver = await attachDriver(page, { allowedOrigins: scene.guard?.allow });
  const response = await page.goto(scene.url).catch((error: unknown) => {
    if (!scene.guard) throw error;
    const cause = messageOf(error).replace('page.goto: ', '');
    throw new Error(`The page did not load (${cause}); start the site, or mend url.`);
  });
  await scene.prepare?.(page);
  await driver.settle();
  return { driver, status: response?.status() };
}

/** The origins that the agent may visit, its own first. A first page may move to https, or to or from www. */
function sitesOf(page: Page, { url, guard }: Visited, status = 200): string[] {
  const [asked, landed, allowed] = [new URL(url), new URL(page.url()), guard?.allow ?? []];
  if (status >= 400) {
    const fix = status === 401 || status === 403 ? 'give a saved login with --auth' : 'mend url';
    throw new Error(`The page did not load (status ${status}); ${fix}.`);
  }
  const siteOf = ({ host }: URL): string => host.replace(/^www\./, '');
  if (siteOf(asked) === siteOf(landed) || allowed.includes(landed.origin))
    return [asked.origin, landed.origin, ...allowed];
  throw new Error(`The page went to ${landed.origin}; add that to allow, or sign in with login and --auth.`);
}

async function refuseSignedOut(
  page: Page,
  { url, guard }: Visited,
  { auth }: VisitOptions,
  when = '',
): Promise<void> {
  const sign = await signOfSignIn(page, url, guard?.signedIn || undefined);
  if (sign === undefined) return;
  const cause =
    auth === undefined
      ? 'Nobody is signed in'
      : `The login in ${auth} has expired${when}, or is not for this site`;
  const guess =
    guard && !guard.signedIn
      ? ' If the page is as it should be, set signedIn to words on it, or to false.'
      : '';
  throw new Error(`${cause}: ${sign}. Save one for --auth with routebench login.${guess}`);
}

/** An episode that failed on a sign-in page is no fault of the model's if the saved login no longer works. */
async function refuseLapsed(last: Page, scene: Visited, auth: Auth, options: VisitOptions): Promise<void> {
  if (last.isClosed() || !(await signOfSignIn(last, scene.url, scene.guard?.signedIn || undefined))) return;
  const page = await last.context().newPage();
  await open(page, scene, auth);
  await refuseSignedOut(page, scene, options, ' during the episode');
}
