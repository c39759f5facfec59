import type { Page } from 'playwright';
import type { Approvals } from './approvals.js';
import { type Request, riskOfRequest } from './risks.js';

/**
 * The last line of defence, for a control whose markup tells nothing: a request that deletes, pays or sends is
 * held until it is approved. Returns the function that stops this.
 */
export async function holdRequests(page: Page, approvals: Approvals): Promise<() => Promise<void>> {
  const session = await page.context().newCDPSession(page);
  const answers = new Set<Promise<unknown>>();
  async function answer(requestId: string, request: Request, isPage: boolean): Promise<void> {
    const { origin, pathname } = new URL(request.url);
    const kind = riskOfRequest(request, { isOwnSite: origin === URL.parse(page.url())?.origin, isPage });
    if (!kind || (await approvals.permits(kind, `let the page request ${request.method} ${pathname}`)))
      await session.send('Fetch.continueRequest', { requestId });
    else await session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  }
  session.on('Fetch.requestPaused', ({ requestId, request, resourceType }) => {
    // The request may be gone by the time that it is answered.
    const given: Promise<unknown> = answer(requestId, request, resourceType === 'Document')
      .catch(() => {})
      .then(() => answers.delete(given));
    answers.add(given);
  });
  const patterns = (['XHR', 'Fetch', 'Document'] as const).map((resourceType) => ({ resourceType }));
  await session.send('Fetch.enable', { patterns });
  return async () => {
    // Letting go would release whatever is still held.
    while (answers.size > 0) await Promise.all(answers);
    session.detach().catch(() => {});
  };
}
