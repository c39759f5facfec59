// The scrolling that reading a page takes. Each function puts every scroll position back afterwards.
import type { Page } from 'playwright';
import type { Driver } from '../../../browser/driver-types.js';
import { liveFrames } from '../../../browser/settle/tracker.js';

/** Runs in a frame: notes where everything is scrolled to, and takes it to its top. */
function rewind(): () => void {
  const elementsOf = (root: Document | ShadowRoot): Element[] =>
    [...root.querySelectorAll('*')].flatMap((each) => [
      each,
      ...(each.shadowRoot ? elementsOf(each.shadowRoot) : []),
    ]);
  const scrolled = (): Element[] => elementsOf(document).filter((each) => each.scrollTop !== 0);
  const positions = new Map(scrolled().map((each) => [each, each.scrollTop]));
  for (const each of positions.keys()) each.scrollTo({ top: -each.scrollHeight, behavior: 'instant' });
  return () => {
    for (const each of [...scrolled(), ...positions.keys()])
      each.scrollTo({ top: positions.get(each) ?? 0, behavior: 'instant' });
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

/**
 * A virtual list holds only the rows near its window, with a blank where the others would be. This runs in a frame, and
 * scrolls to each large blank. It returns a function that scrolls back and says whether any blank has filled.
 */
function visitBlanks(): (() => boolean) | undefined {
  const [MIN_BLANK, MIN_TEXTS] = [200, 3];
  const elementsOf = (root: ParentNode): Element[] =>
    [...root.children, ...(root instanceof Element ? (root.shadowRoot?.children ?? []) : [])].flatMap(
      (each) => [each, ...elementsOf(each)],
    );
  const textOf = (element: Element): string =>
    [...element.childNodes].map((node) => (node instanceof Text ? node.data.trim() : '')).join('');
  const isRoot = (pane: Element): boolean => pane === document.scrollingElement;
  const contentOf = (pane: Element): { text: string; top: number; bottom: number }[] => {
    const origin = (isRoot(pane) ? 0 : pane.getBoundingClientRect().top) - pane.scrollTop;
    return elementsOf(pane).flatMap((each) => {
      const text = textOf(each);
      if (!text && !each.matches('img, svg, canvas, video, iframe, input, textarea')) return [];
      const { top, bottom } = each.getBoundingClientRect();
      return bottom > top ? { text, top: top - origin, bottom: bottom - origin } : [];
    });
  };

  const visits = elementsOf(document)
    .filter((each) => each.clientHeight > 0 && each.scrollHeight - each.clientHeight >= MIN_BLANK)
    .filter((each) => isRoot(each) || /auto|scroll/.test(getComputedStyle(each).overflowY))
    .flatMap((pane) => {
      const content = contentOf(pane).sort((a, b) => a.top - b.top);
      let [reached, from, to] = [0, 0, 0];
      for (const { top, bottom } of [...content, { top: pane.scrollHeight, bottom: 0 }]) {
        if (top - reached > to - from) [from, to] = [reached, top];
        reached = Math.max(reached, bottom);
      }
      const known = new Set(content.map(({ text }) => text));
      return to - from >= MIN_BLANK ? { pane, from, to, known, position: pane.scrollTop } : [];
    });
  for (const { pane, from, to } of visits)
    pane.scrollTo({ top: (from + to - pane.clientHeight) / 2, behavior: 'instant' });
  if (visits.length === 0) return undefined;
  return () =>
    visits.filter(({ pane, from, to, known, position }) => {
      const filled = contentOf(pane).filter(({ text, top }) => top >= from && top < to && !known.has(text));
      pane.scrollTo({ top: position, behavior: 'instant' });
      return filled.length >= MIN_TEXTS;
    }).length > 0;
}

/** Whether the page has rows that exist only while they are scrolled to. */
export async function hasVirtualList(driver: Driver): Promise<boolean> {
  const verdicts = await Promise.allSettled(
    liveFrames(driver.page).map(async (frame) => {
      const visit = await frame.evaluateHandle(visitBlanks);
      const hasBlanks = await visit.evaluate((end) => end !== undefined);
      if (hasBlanks) await driver.settle();
      const isFilled = await visit.evaluate((end) => end?.());
      await visit.dispose();
      if (hasBlanks) await driver.settle();
      return isFilled;
    }),
  );
  // A frame that has gone has no rows.
  return verdicts.some((each) => each.status === 'fulfilled' && each.value);
}
