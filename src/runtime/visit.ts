import type { Browser, BrowserContext, BrowserContextOptions, Page } from 'playwright';
import { contextOptions } from '../browser/launch/devices.js';
import type { Driver } from '../browser/driver-types.js';
import { attachDriver } from '../browser/driver.js';
import { CodedError, messageOf, type Wording } from '../base/errors.js';
import type { Settings } from '../records/run.js';
import { applyAuth, type Auth, coversSite, readAuth } from './login/auth.js';
import { Secrets } from './privacy/secrets.js';
import { signedOutEvidence, wentToSignIn } from './login/signed-out.js';
import { type OpenRuntime, openRuntime } from './runtime.js';
import type { Size } from '../base/geometry.js';
import type { SitePolicy } from './site-policy.js';

export type VisitOptions = Pick<Settings, 'viewport' | 'device' | 'locale' | 'auth'>;

/** The page that a task starts on. */
export interface FirstPage {
  url: string;
  /** For pages that are made for a window of one size. */
  window?: { viewport: Size; deviceScaleFactor?: number };
  /** For pages that are not ours: keeps the agent on their site, and what is private from the model. */
  policy?: SitePolicy;
  /** For pages that must reach only their own server, and tell the same time on every machine. */
  context?: Pick<BrowserContextOptions, 'proxy' | 'timezoneId' | 'baseURL'>;
  /** Called with each new browser context, before it loads anything. */
  onContext?(context: BrowserContext): unknown;
  /** Signs in by script, in place of `--auth`. Only the first call does the work. */
  login?(browser: Pick<Browser, 'newContext'>, options: VisitOptions): Promise<Auth>;
  /** Paths of the files that may be uploaded. */
  files?: string[];
  /** Runs in every tab and frame, before the page's own scripts. */
  initScript?: string;
  /** Runs once the page has loaded, before it settles. */
  prepare?(page: Page): Promise<void>;
}

/** A blinking caret would make two screenshots of one page differ. Only some versions of Chromium have a switch for it. */
const STEADY_CARET = `{
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(':root { caret-animation: manual }');
  document.adoptedStyleSheets.push(sheet);
}`;

/** `field` is the task file's name for the setting that the message mentions. */
const firstPageError = (wording: Wording, field: string): CodedError =>
  new CodedError(wording, { code: 'first-page', option: field });

/** Opens a scene's page with fresh storage, lets it settle, and hands it to `use`. */
export async function visit<T>(
  browser: Pick<Browser, 'newContext'>,
  scene: FirstPage,
  options: VisitOptions,
  use: (runtime: OpenRuntime) => Promise<T>,
): Promise<T> {
  const { policy } = scene;
  const secrets = policy?.secrets ?? new Secrets();
  const { page, auth, load } = await prepareVisit(browser, scene, options);
  try {
    const sites = policy && [scene.url, ...(policy.allow ?? [])];
    const runtime = await openRuntime(page, {
      sites,
      mask: policy?.mask,
      files: scene.files,
      secrets,
      ownsContext: true,
      load,
    });
    const result = await use(runtime);
    // Signing in may pass through another site, so the site limits go first.
    await runtime.close();
    if (auth && policy && !policy.passed) await refuseExpiredLogin(runtime.page, scene, auth, options);
    return result;
  } catch (error) {
    throw secrets.hideIn(error);
  } finally {
    await closeContext(page.context());
  }
}

/** A browser that died after the check must not cost an episode its score. */
const closeContext = (context: BrowserContext): Promise<void> => context.close().catch(() => undefined);

/** A blank page in a new context, and the `load` for `openRuntime` that opens the scene in it and checks the login. */
export async function prepareVisit(
  browser: Pick<Browser, 'newContext'>,
  scene: FirstPage,
  options: VisitOptions,
): Promise<{ page: Page; auth?: Auth; load: (driver: Driver) => Promise<void> }> {
  const { policy } = scene;
  const scripted = await scene.login?.(browser, options);
  const auth =
    scripted || options.auth === undefined || policy?.signedIn === false ? undefined : readAuth(options.auth);
  const context = await browser.newContext({
    ...contextOptions(options),
    // A page that is made for one window is laid out in it, and not at a phone's 980 px.
    ...(scene.window && { ...scene.window, isMobile: false }),
    ...scene.context,
  });
  scene.onContext?.(context);
  const page =
    context.pages()[0] ??
    (await context.newPage().catch(async (error: unknown) => {
      await closeContext(context);
      throw error;
    }));

  async function load(driver: Driver): Promise<void> {
    await context.addInitScript(STEADY_CARET + (scene.initScript ?? ''));
    const status = await openScene(driver, scene, scripted ?? auth);
    const needsLogin =
      typeof policy?.signedIn === 'string' || (auth && (policy ?? coversSite(auth, scene.url)));
    if (needsLogin || (policy?.cannotSignIn && wentToSignIn(page, scene.url)))
      await refuseSignedOut(page, scene, options);
    if (policy) checkLanding(page, scene, status);
  }
  return { page, auth, load };
}

/** Returns the HTTP status of the scene's page. */
async function openScene(driver: Driver, scene: FirstPage, auth?: Auth): Promise<number | undefined> {
  const { page } = driver;
  if (auth) await applyAuth(page, auth);
  const response = await page.goto(scene.url).catch((error: unknown) => {
    if (!scene.policy) throw error;
    const cause = messageOf(error).replace('page.goto: ', '');
    throw firstPageError((url) => `The page did not load (${cause}); start the site, or mend ${url}.`, 'url');
  });
  await scene.prepare?.(page);
  await driver.settle();
  return response?.status();
}

/** A first page may move to https, to or from www, or to an allowed site. */
function checkLanding(page: Page, { url, policy }: FirstPage, status = 200): void {
  if (status >= 400) {
    const fix = (url: string): string =>
      status === 401 || status === 403 ? 'give a saved login with --auth' : `mend ${url}`;
    throw firstPageError((url) => `The page did not load (status ${status}); ${fix(url)}.`, 'url');
  }
  const landed = new URL(page.url());
  const siteOf = ({ host }: URL): string => host.replace(/^www\./, '');
  if (siteOf(new URL(url)) !== siteOf(landed) && !policy?.allow?.includes(landed.origin))
    throw firstPageError(
      (allow) => `The page went to ${landed.origin}; add that to ${allow}, or sign in with login and --auth.`,
      'allow',
    );
}

async function refuseSignedOut(
  page: Page,
  { url, policy }: FirstPage,
  { auth }: VisitOptions,
  when = '',
): Promise<void> {
  const sign = await signedOutEvidence(page, url, policy?.signedIn || undefined);
  if (sign === undefined) return;
  const cause =
    auth === undefined
      ? 'Nobody is signed in'
      : `The login in ${auth} has expired${when}, or is not for this site`;
  // The setting has no name where it cannot be set, as in `do`.
  const guess = (signedIn: string): string =>
    signedIn && policy && !policy.signedIn
      ? ` If the page is as it should be, set ${signedIn} to words on it, or to false.`
      : '';
  throw firstPageError(
    (signedIn) =>
      `${cause}: ${sign}. Save one for --auth with routebench login${signedIn && policy ? ', or give the task a login script' : ''}.${guess(signedIn)}`,
    'signedIn',
  );
}

/** If an episode failed on a sign-in page, tries the saved login again. If it has expired, the episode is an error. */
async function refuseExpiredLogin(
  last: Page,
  scene: FirstPage,
  auth: Auth,
  options: VisitOptions,
): Promise<void> {
  if (last.isClosed() || !(await signedOutEvidence(last, scene.url, scene.policy?.signedIn || undefined)))
    return;
  const page = await last.context().newPage();
  await openScene(await attachDriver(page), scene, auth);
  await refuseSignedOut(page, scene, options, ' during the episode');
}
