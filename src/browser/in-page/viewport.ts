// On a phone the screen may show only a part of the window: a page that is wider than its viewport tag
// says, or one that is zoomed in. The DOM measures from the window's corner, and input from the screen's.
import type { Box, Point } from '../../base/geometry.js';
import type { Overflow } from '../snapshot-types.js';

/** Only a mobile browser has `orientation`. Elsewhere the visual viewport would leave out the scroll bars. */
function screenView(): VisualViewport | null {
  return window === top && ('orientation' in window || visualViewport?.scale !== 1) ? visualViewport : null;
}

/** The part of the window that is on the screen. */
export function viewportBox(): Box {
  const view = screenView();
  if (!view) return { x: 0, y: 0, width: innerWidth, height: innerHeight };
  return {
    x: view.offsetLeft,
    y: view.offsetTop,
    width: Math.round(view.width),
    height: Math.round(view.height),
  };
}

export function toScreen({ x, y }: Point): Point {
  const view = viewportBox();
  return { x: x - view.x, y: y - view.y };
}

export function fromScreen({ x, y }: Point): Point {
  const view = viewportBox();
  return { x: x + view.x, y: y + view.y };
}

/** How much of the window is off the screen. */
export function offScreen(): Overflow {
  const { x, y, width, height } = viewportBox();
  return { above: y, below: innerHeight - y - height, left: x, right: innerWidth - x - width };
}

/** For the document's scroller on a phone: where the screen is in the page, and its size. */
export function screenScroll(
  element: Element,
): Pick<Element, 'scrollTop' | 'scrollLeft' | 'clientWidth' | 'clientHeight'> | undefined {
  const view = element === document.scrollingElement && screenView();
  if (!view) return undefined;
  return {
    scrollTop: view.pageTop,
    scrollLeft: view.pageLeft,
    clientWidth: view.width,
    clientHeight: view.height,
  };
}
