// Tells whether a page shows that nobody is signed in, so that an expired login is an error and not the model's failure.
import type { Page } from 'playwright';
import { shows } from './shown.js';

const SIGN_IN_ADDRESS = /\b(log[-_]?(in|on)|sign[-_]?in|sso|authorize)\b/i;

function isSignIn(address: string): boolean {
  const { hostname, pathname, hash } = new URL(address);
  return SIGN_IN_ADDRESS.test(hostname + pathname + hash);
}

export const wentToSignIn = (page: Page, asked: string): boolean => isSignIn(page.url()) && !isSignIn(asked);

/** How a page shows that nobody is signed in, if it does. `asked` is the address that was opened. */
export async function signedOutEvidence(
  page: Page,
  asked: string,
  signedIn?: string,
): Promise<string | undefined> {
  if (signedIn !== undefined)
    return (await shows(page, signedIn)) ? undefined : `the page does not show ${JSON.stringify(signedIn)}`;
  const status = await page.evaluate(
    () =>
      (performance.getEntriesByType('navigation')[0] as PerformanceNavigationTiming | undefined)
        ?.responseStatus,
  );
  if (status === 401 || status === 403) return `the site answered with status ${status}`;
  if (wentToSignIn(page, asked)) return 'the site went to its sign-in page';
  // A form that changes a password has two or three such fields.
  const passwords = await page
    .locator('input[type=password]:not([autocomplete=new-password]):visible')
    .count();
  return passwords === 1 ? 'the page asks for a password' : undefined;
}
