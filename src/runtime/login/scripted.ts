// Signs in with a task's `login` script, and keeps the session for later episodes.
//
// A session can end at any time: a restore drops it, or an agent signs out. So it is used again only on proof. The
// first page must show the task's `signedIn` words or, with none, exactly the text that it showed just after signing
// in and did not show before. In any doubt the script runs again, which costs time and never a score.
import type { Browser, Page } from 'playwright';
import { messageOf } from '../../base/errors.js';
import { SHORTEST_SECRET } from '../../base/redaction.js';
import { mentions } from '../../base/text.js';
import { Secrets } from '../privacy/secrets.js';
import { type FirstPage, visit, type VisitOptions } from '../visit.js';
import { type Auth, sessionStorageOf } from './auth.js';
import { shownText, shows } from './shown.js';
import { signedOutEvidence } from './signed-out.js';

/** After this many sessions in a row could not be used again, it is quicker to sign in without looking. */
const MOST_MISSES = 2;
const PLAIN_WORD = /^\p{L}+$/u;

export interface LoginRequest {
  browser: Pick<Browser, 'newContext'>;
  options: VisitOptions;
  /** Where the script starts. */
  firstPage: Pick<FirstPage, 'url' | 'context' | 'onContext'>;
  /** Words that the first page shows only when signed in. */
  signedIn?: string;
  script(page: Page): Promise<unknown>;
  /** Each secret's value, and its name. The passwords that the script types are added. */
  hidden: Map<string, string>;
}

interface Session {
  auth: Auth;
  /** A page, and the text that it shows only with this session. */
  proof?: { url: string; text: string };
}

async function authOf(page: Page): Promise<Auth> {
  const state = await page.context().storageState({ indexedDB: true });
  return { ...state, sessionStorage: (await sessionStorageOf(page.context())) ?? [] };
}

/** What a field last held. */
interface Typed {
  value: string;
  isPassword: boolean;
}

/** Fills the map with what is typed, by field. */
async function watchTyping(page: Page, fields: Map<string, Typed>): Promise<void> {
  await page
    .context()
    .exposeFunction('routebenchTyped', (field: string, typed: Typed) => fields.set(field, typed));
  const listen = `addEventListener('input', (event) => {
    const [field] = event.composedPath();
    const typed = { value: field.value ?? '', isPassword: field.type === 'password' };
    routebenchTyped(location.href + field.type + field.name + field.id, typed);
  }, true)`;
  await page.context().addInitScript(listen);
  await Promise.allSettled(page.frames().map((frame) => frame.evaluate(listen)));
}

/**
 * The passwords to hide. One word that is also the user name, or on the signed-out page, is left alone: the site shows
 * "admin" or "password" for other things, so hiding it would garble its pages and give the word away.
 */
function passwordsAmong(fields: Typed[], signedOutText: string): string[] {
  const otherValues = fields.filter(({ isPassword }) => !isPassword).map(({ value }) => value);
  const publicText = [signedOutText, ...otherValues].join('\n');
  return fields
    .filter(({ value, isPassword }) => isPassword && value.length >= SHORTEST_SECRET)
    .map(({ value }) => value)
    .filter((value) => !(PLAIN_WORD.test(value) && mentions(publicText, value)));
}

/** Opens a page in a new context, with only what `auth` holds. */
function visitWith<T>(
  request: LoginRequest,
  url: string,
  auth: Auth | undefined,
  use: (page: Page, settle: () => Promise<void>) => Promise<T>,
): Promise<T> {
  const { browser, firstPage, options } = request;
  const context = { ...firstPage.context, baseURL: new URL(url).origin };
  const scene = { ...firstPage, url, context, login: auth && (() => Promise.resolve(auth)) };
  return visit(browser, scene, { ...options, auth: undefined }, (runtime) =>
    use(runtime.page, () => runtime.settle()),
  );
}

async function signIn(request: LoginRequest): Promise<Session> {
  const { firstPage, signedIn, hidden } = request;
  const { url } = firstPage;
  const fields = new Map<string, Typed>();
  let before = '';
  const hidePasswords = (): void => {
    for (const value of passwordsAmong([...fields.values()], before))
      if (!hidden.has(value)) hidden.set(value, 'LOGIN_PASSWORD');
  };
  try {
    const auth = await visitWith(request, url, undefined, async (page, settle) => {
      before = await shownText(page);
      await watchTyping(page, fields);
      await request.script(page);
      await settle();
      return authOf(page);
    }).finally(hidePasswords);
    return await visitWith(request, url, auth, async (page) => {
      const evidence = await signedOutEvidence(page, url, signedIn);
      if (evidence)
        throw new Error(
          `it ran, but ${evidence}; mend it, or set signedIn to words that show only when signed in, with no menu open.`,
        );
      const text = await shownText(page);
      return { auth: await authOf(page), proof: text === before ? undefined : { url, text } };
    });
  } catch (error) {
    // eslint-disable-next-line preserve-caught-error -- the cause may hold the password
    throw new Error(new Secrets({}, hidden).hide(`login failed: ${messageOf(error)}`));
  }
}

/** The session of one script on one backend. */
export class ScriptedLogin {
  private session?: Session;
  private misses = 0;
  private turn: Promise<unknown> = Promise.resolve();

  /** A login that works now. Episodes that share a backend take turns, since a new session may end the last. */
  auth(request: LoginRequest): Promise<Auth> {
    const auth = this.turn.then(async () => {
      if (!(await this.isStillSignedIn(request))) this.session = await signIn(request);
      return this.session!.auth;
    });
    this.turn = auth.catch(() => undefined);
    return auth;
  }

  private async isStillSignedIn(request: LoginRequest): Promise<boolean> {
    const { session } = this;
    const { signedIn } = request;
    const url = signedIn === undefined ? session?.proof?.url : request.firstPage.url;
    if (!session || url === undefined || this.misses >= MOST_MISSES) return false;
    const holds = await visitWith(request, url, session.auth, async (page) => {
      // The site may have replaced a single-use token during this visit.
      session.auth = await authOf(page);
      return signedIn === undefined ? (await shownText(page)) === session.proof?.text : shows(page, signedIn);
    }).catch(() => false);
    this.misses = holds ? 0 : this.misses + 1;
    return holds;
  }
}
