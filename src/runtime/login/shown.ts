import type { Page } from 'playwright';
import { textsOf } from '../../browser/snapshot/content.js';
import { Observer } from '../../browser/snapshot/observer.js';
import { mentions } from '../../base/text.js';
import { unmasked } from '../privacy/masking.js';

/**
 * All the text that is drawn on a page, in its frames and shadow roots too, masked or not.
 * What is typed in a field does not count: an agent could put it there.
 */
export async function shownText(page: Page): Promise<string> {
  const observer = await Observer.attach(page);
  try {
    const snapshot = await unmasked(page, () => observer.snapshot('page'));
    return textsOf(snapshot).join('\n');
  } finally {
    await observer.detach();
  }
}

export const shows = async (page: Page, words: string): Promise<boolean> =>
  mentions(await shownText(page), words);
