import { ifInTime } from '../timeouts.js';
import { ActionFailure } from '../driver-types.js';
import type { InputContext } from './context.js';
import { isWebAddress } from '../tabs.js';

export async function goto(input: InputContext, url: string): Promise<void> {
  const { observer, network } = input;
  const outcome = await ifInTime(input.timeLeft(), observer.session.send('Page.navigate', { url }));
  if (!outcome) {
    await network.stopNavigating();
    throw new ActionFailure('That address did not answer in time.');
  }
  if (outcome.isDownload) return network.expect('download');
  const { errorText } = outcome;
  // An error status is a page like any other, and an aborted navigation leaves the page where it was.
  if (!errorText || /ERR_ABORTED|ERR_HTTP_RESPONSE_CODE_FAILURE/.test(errorText)) return;
  await input.settle();
  await back(input);
  throw new ActionFailure('That address could not be loaded.');
}

/** Steps back in the tab's history, and says whether there was a web page to step back to. */
export async function back({ observer: { session }, network }: InputContext): Promise<boolean> {
  const { entries, currentIndex } = await session.send('Page.getNavigationHistory');
  const previous = entries[currentIndex - 1];
  if (!previous || !isWebAddress(previous.url)) return false;
  network.expect('navigation');
  await session.send('Page.navigateToHistoryEntry', { entryId: previous.id });
  return true;
}
