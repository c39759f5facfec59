// Tells whether anything is still scrolling or animating, such as a menu that slides open, so that a screenshot
// is not taken halfway. A spinner or a carousel never stops, and is not waited for.
import { listen, patch } from './patch.js';
import { LONGEST_CHAIN_MS, currentChainMs } from './work.js';

/** A smooth scroll shows nothing for its first few frames. */
const SCROLL_START_FRAMES = 5;
const SCROLL_GAP_FRAMES = 3;
const SCROLL_KEYS = /^(Page|Arrow|Home$|End$| $)/;

/** Whatever moves for more frames than this in one wait is a ticker or a carousel, and is ignored for good. */
const ENDLESS_FRAMES = 120;

const endless = new WeakSet<object>();
const shadowRoots = new Set<WeakRef<ShadowRoot>>();
const known = new WeakSet<ShadowRoot>();
/** Scrolling elements, each with the frames to go before it counts as still. */
const scrolling = new Map<object, number>();

export function trackMotion(): void {
  listen(window, ['scroll'], scrolled);
  listen(window, ['wheel', 'hashchange'], () => expectScroll());
  listen(window, ['keydown'], (event) => SCROLL_KEYS.test((event as KeyboardEvent).key) && expectScroll());
  // Roots that are declared in markup never pass through attachShadow.
  listen(window, ['pointerover', 'focusin'], (event) => event.composedPath().forEach(addRoot));
  for (const name of ['scroll', 'scrollTo', 'scrollBy', 'scrollIntoView']) {
    for (const owner of [window, Element.prototype]) {
      patch(owner, name, (call) => {
        if (currentChainMs() < Infinity) expectScroll();
        return call();
      });
    }
  }
  patch(Element.prototype, 'attachShadow', (call) => {
    const root = call();
    addRoot(root);
    return root;
  });
  addRootsUnder(document);
}

/** Returns a check, to call once a frame, of whether anything is moving and will soon stop. */
export function motionCheck(skipAnimations: boolean): () => boolean {
  const framesMoved = new Map<object, number>();
  return () => {
    const moving = [...new Set([...stillScrolling(), ...(skipAnimations ? [] : animated())])].filter(
      (it) => !endless.has(it),
    );
    for (const it of moving) {
      const frames = (framesMoved.get(it) ?? 0) + 1;
      framesMoved.set(it, frames);
      if (frames > ENDLESS_FRAMES) endless.add(it);
    }
    return moving.length > 0;
  };
}

function expectScroll(): void {
  scrolling.set(window, SCROLL_START_FRAMES);
}

function scrolled({ target }: Event): void {
  if (target) scrolling.set(target, SCROLL_GAP_FRAMES);
}

function stillScrolling(): object[] {
  for (const [target, frames] of scrolling) {
    if (frames > 1) scrolling.set(target, frames - 1);
    else scrolling.delete(target);
  }
  return [...scrolling.keys()];
}

/** The targets of running animations and transitions that end soon. */
function animated(): object[] {
  const animations = [document, ...liveShadowRoots()].flatMap((root) => root.getAnimations());
  return animations.flatMap(({ playState, effect }) => {
    // The end of a scroll-driven animation is a percentage, and so no number.
    const endsSoon = Number(effect?.getComputedTiming().endTime) <= LONGEST_CHAIN_MS;
    return playState === 'running' && endsSoon ? ((effect as KeyframeEffect).target ?? []) : [];
  });
}

/** The shadow roots that are in the document, closed ones included. */
export function liveShadowRoots(): ShadowRoot[] {
  return [...shadowRoots].flatMap((reference) => {
    const root = reference.deref();
    if (!root) shadowRoots.delete(reference);
    return root?.isConnected ? root : [];
  });
}

function addRoot(root: unknown): void {
  if (!(root instanceof ShadowRoot) || known.has(root)) return;
  known.add(root);
  shadowRoots.add(new WeakRef(root));
  // Scroll events do not leave a shadow tree.
  listen(root, ['scroll'], scrolled);
}

function addRootsUnder(parent: ParentNode): void {
  for (const { shadowRoot } of parent.querySelectorAll('*')) {
    if (!shadowRoot) continue;
    addRoot(shadowRoot);
    addRootsUnder(shadowRoot);
  }
}
