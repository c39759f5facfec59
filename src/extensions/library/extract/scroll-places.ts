import type { Page } from 'playwright';
import { liveFrames } from '../../../browser/settle/tracker.js';

/** Runs in a frame: notes where everything is scrolled to, and takes it to its top. */
function rewind(): () => void {
  const elementsOf = (root: Document | ShadowRoot): Element[] =>
    [...root.querySelectorAll('*')].flatMap((each) => [
      each,
      ...(each.shadowRoot ? elementsOf(each.shadowRoot) : []),
    ]);
  const scrolled = (): Element[] => elementsOf(document).filter((each) => each.scrollTop !== 0);
  const places = new Map(scrolled().map((each) => [each, each.scrollTop]));
  for (const each of places.keys()) each.scrollTo({ top: -each.scrollHeight, behavior: 'instant' });
  return () => {
    for (const each of [...scrolled(), ...places.keys()])
      each.scrollTo({ top: places.get(each) ?? 0, behavior: 'instant' });
  };
}

/** Runs `read` from the top of a page, and then scrolls everything back to where it was. */
export async function fromTheTop<T>(page: Page, read: () => Promise<T>): Promise<T> {
  const rewound = await Promise.allSettled(liveFrames(page).map((frame) => frame.evaluateHandle(rewind)));
  try {
    return await read();
  } finally {
    // A frame that has gone has nothing to put back.
    await Promise.allSettled(
      rewound.map(async (each) => {
        if (each.status === 'rejected') return;
        await each.value.evaluate((restore) => restore());
        await each.value.dispose();
      }),
    );
  }
}
