// A long list may hold only the rows near its window, with a blank where the others would be.
import type { Driver } from '../../../browser/driver-types.js';
import { liveFrames } from '../../../browser/settle/tracker.js';

/** Runs in a frame: scrolls to each large blank. Gives the function that scrolls back, and says whether one filled. */
function visitBlanks(): (() => boolean) | undefined {
  const [LEAST_BLANK, LEAST_TEXTS] = [200, 3];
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
    .filter((each) => each.clientHeight > 0 && each.scrollHeight - each.clientHeight >= LEAST_BLANK)
    .filter((each) => isRoot(each) || /auto|scroll/.test(getComputedStyle(each).overflowY))
    .flatMap((pane) => {
      const content = contentOf(pane).sort((a, b) => a.top - b.top);
      let [reached, from, to] = [0, 0, 0];
      for (const { top, bottom } of [...content, { top: pane.scrollHeight, bottom: 0 }]) {
        if (top - reached > to - from) [from, to] = [reached, top];
        reached = Math.max(reached, bottom);
      }
      const known = new Set(content.map(({ text }) => text));
      return to - from >= LEAST_BLANK ? { pane, from, to, known, place: pane.scrollTop } : [];
    });
  for (const { pane, from, to } of visits)
    pane.scrollTo({ top: (from + to - pane.clientHeight) / 2, behavior: 'instant' });
  if (visits.length === 0) return undefined;
  return () =>
    visits.filter(({ pane, from, to, known, place }) => {
      const filled = contentOf(pane).filter(({ text, top }) => top >= from && top < to && !known.has(text));
      pane.scrollTo({ top: place, behavior: 'instant' });
      return filled.length >= LEAST_TEXTS;
    }).length > 0;
}

/** Whether the page has rows that exist only while they are scrolled to. */
export async function isWindowed(driver: Driver): Promise<boolean> {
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
