import type { BrowserContext, Page } from 'playwright';
import { z } from 'zod';
import { readText, writeFileAtomic } from '../../base/files.js';
import { UsageError, writeError } from '../../base/errors.js';
import { parseJson } from '../../base/values.js';

const items = z.array(z.object({ name: z.string(), value: z.string() }));
const origin = z.url({ protocol: /^https?$/ });

/** Playwright's storage state, so that a file of its making works too, plus what it leaves out. */
const authSchema = z.object({
  cookies: z.array(
    z.looseObject({
      name: z.string(),
      value: z.string(),
      domain: z.string(),
      path: z.string().default('/'),
      expires: z.number().default(-1),
      httpOnly: z.boolean().default(false),
      secure: z.boolean().default(false),
      sameSite: z.enum(['Strict', 'Lax', 'None']).default('Lax'),
    }),
  ),
  origins: z.array(z.looseObject({ origin, localStorage: items })),
  sessionStorage: z.array(z.object({ origin, items })).default([]),
});
export type Auth = z.infer<typeof authSchema>;

/** A saved login. No message quotes the file, since all of it is secret. */
export function readAuth(file: string): Auth {
  const data = parseJson(readText(file));
  const refuse = (why: string): UsageError =>
    new UsageError(`${file} is not a saved login (${why}); make one with: routebench login URL --out FILE`);
  if (data === undefined) throw refuse('it is not JSON');
  const parsed = authSchema.safeParse(data);
  if (!parsed.success)
    throw refuse(`${z.core.toDotPath(parsed.error.issues[0]!.path) || 'its shape'} is wrong or missing`);
  if (isEmptyAuth(parsed.data)) throw refuse('it has no cookies and no storage');
  return parsed.data;
}

export const isEmptyAuth = ({ cookies, origins, sessionStorage }: Auth): boolean =>
  cookies.length + origins.length + sessionStorage.length === 0;

/** Whether a login holds anything for the site of an address. */
export function coversSite({ cookies, origins, sessionStorage }: Auth, address: string): boolean {
  const url = new URL(address);
  return (
    cookies.some(({ domain }) => `.${url.hostname}`.endsWith(domain.replace(/^\.?/, '.'))) ||
    [...origins, ...sessionStorage].some(({ origin }) => origin === url.origin)
  );
}

/** Signs a blank tab and its context in, whoever made them. */
export async function applyAuth(page: Page, { cookies, origins, sessionStorage }: Auth): Promise<void> {
  await page.context().setStorageState({ cookies, origins });
  if (sessionStorage.length === 0) return;
  // Session storage is a tab's own, and is set once, from empty stand-in pages, so that signing out still works.
  await page.route('**', (route) => route.fulfill({ contentType: 'text/html', body: '' }));
  for (const { origin, items } of sessionStorage) {
    await page.goto(origin);
    await page.evaluate(
      (saved) => saved.forEach(({ name, value }) => window.sessionStorage.setItem(name, value)),
      items,
    );
  }
  await page.goto('about:blank');
  await page.unroute('**');
}

/** That of every open tab. Nothing, if none could be read. */
export async function sessionStorageOf(context: BrowserContext): Promise<Auth['sessionStorage'] | undefined> {
  const frames = context.pages().flatMap((page) => page.frames());
  const read = await Promise.allSettled(
    frames.map((frame) =>
      frame.evaluate(() => ({
        origin: location.origin,
        items: Object.keys(sessionStorage).map((name) => ({ name, value: sessionStorage.getItem(name)! })),
      })),
    ),
  );
  const tabs = read.flatMap((each) => (each.status === 'fulfilled' ? each.value : []));
  const kept = tabs.filter(({ origin, items }) => origin.startsWith('http') && items.length > 0);
  return tabs.length > 0 ? kept : undefined;
}

/** Only its owner can read the file, from its first byte, and an older one is replaced whole. */
export function saveAuth(file: string, auth: Auth): void {
  try {
    writeFileAtomic(file, JSON.stringify(auth, null, 2), { mode: 0o600 });
  } catch (error) {
    throw writeError(file, error);
  }
}
