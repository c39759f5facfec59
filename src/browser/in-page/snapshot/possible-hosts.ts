// No script can see a closed shadow root, so a walk notes where one could be and the protocol is asked.
import { rootOf, tagOf } from '../flat-tree.js';

const HOST_TAGS = new Set(
  'article aside blockquote body div footer h1 h2 h3 h4 h5 h6 header main nav p section span'.split(' '),
);

/** The size at which each element was last asked about. */
const asked = new WeakMap<Element, number>();

/** Whether an element could have a shadow root of the page's making that is not known yet. */
export function mayHideRoot(element: Element, tag = tagOf(element)): boolean {
  return (HOST_TAGS.has(tag) || tag.includes('-')) && !rootOf(element);
}

export class PossibleHosts {
  readonly elements = new Set<Element>();

  /** For an element that is empty or whose children are not drawn, which is how a host looks from outside. */
  add(element: Element, tag = tagOf(element)): void {
    if (mayHideRoot(element, tag)) this.elements.add(element);
  }

  /** For any other element, which is asked about once, and again when its size changes. */
  addIfResized(element: Element, tag: string, rect?: DOMRect): void {
    if (!HOST_TAGS.has(tag) && !tag.includes('-')) return;
    const size = rect ? Math.round(rect.width) * 1e7 + Math.round(rect.height) : 0;
    if (asked.get(element) === size) return;
    asked.set(element, size);
    this.add(element, tag);
  }
}
