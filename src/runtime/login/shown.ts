import type { Page } from 'playwright';
import { textsOf } from '../../browser/snapshot/content.js';
import { Observer } from '../../browser/snapshot/observer.js';
import { mentions } from '../../base/text.js';
import { unmasked } from '../privacy/masking.js';

/**
 * Whether some words are drawn anywhere on a page, in its frames and shadow roots too, masked or not.
 * What is typed in a field does not count: an agent could put it there.
 */
export async function shows(page: Page, words: string): Promise<boolean> {
  const observer = await Observer.attach(page);
  try {
    const snapshot = await unmasked(page, () => observer.snapshot('page'));
    return mentions(textsOf(snapshot).join(' '), words);
  } finally {
    await observer.detach();
  }
}
