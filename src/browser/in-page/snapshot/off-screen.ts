import { type Box, grow, intersect } from '../../../base/geometry.js';
import { rectOf, rootOf, styleOf, tagOf, unclobbered } from '../flat-tree.js';
import type { Ancestry } from './ancestry.js';
import type { PossibleHosts } from './possible-hosts.js';

/** How far outside the view a box may lie and still have its children looked at one by one. */
const MARGIN = 100;

export function isOffScreen(element: Element, box: Box, { reach, truncated }: Ancestry): boolean {
  const near = grow(reach, MARGIN);
  if (truncated || intersect(grow(box, 1), near)) return false;
  if (box.y > near.y + near.height || box.x > near.x + near.width) return true;
  // Contents may overflow a box that lies above or to the left.
  return !intersect({ ...box, width: element.scrollWidth + 1, height: element.scrollHeight + 1 }, near);
}

/** Finds what is positioned into view from inside off-screen subtrees, reading one property an element. */
export class OffScreenSearch {
  /** The elements that are positioned into view, and their ancestors. */
  readonly leads = new Set<Element>();

  constructor(
    private readonly view: Box,
    private readonly hosts: PossibleHosts,
    private readonly mayGoOn: (depth: number) => boolean,
  ) {}

  search(element: Element, depth: number): boolean {
    if (!this.mayGoOn(depth)) return false;
    const style = styleOf(element);
    const first = unclobbered(element).firstElementChild;
    if (first && style.display === 'none') return false;
    let found = style.position !== 'static' && intersect(rectOf(element), this.view) !== undefined;
    const root = rootOf(element);
    if (root) found = this.searchFrom(root.firstElementChild, depth) || found;
    else if (!first && !element.firstChild) {
      // A cookie banner often lives in a closed shadow root, on an empty element at the end of the page.
      const tag = tagOf(element);
      if (tag !== 'span' && element.clientHeight === 0) this.hosts.add(element, tag);
    }
    found = this.searchFrom(first, depth) || found;
    if (found) this.leads.add(element);
    return found;
  }

  private searchFrom(first: Element | null, depth: number): boolean {
    let found = false;
    for (let child = first; child; child = unclobbered(child).nextElementSibling)
      found = this.search(child, depth + 1) || found;
    return found;
  }
}
