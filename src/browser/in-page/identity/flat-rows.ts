// Rows with no element of their own: the cells of a CSS grid, or lines parted by <br>.
import { groupBy } from '../../../base/values.js';
import { childrenOf, matches, styleOf, tagOf, unclobbered } from '../flat-tree.js';
import { asText, isLegible, shownTexts } from './shown-texts.js';

const ACTION = 'a, button, [role=button], [type=button], [type=submit]';

function captionOf(node: Node): string | undefined {
  if (!(node instanceof Element)) return undefined;
  const { childElementCount, firstElementChild } = unclobbered(node);
  const action = matches(node, ACTION) || (childElementCount === 1 && matches(firstElementChild!, ACTION));
  return action ? `${tagOf(node)} ${node.textContent.trim().slice(0, 100)}` : undefined;
}

function textsIn(node: Node, parent: Element): string[] {
  if (node instanceof Element) return shownTexts(node);
  return node instanceof Text && isLegible(styleOf(parent)) ? asText(node.data) : [];
}

/** For each child that is one of several like buttons or links, the texts between it and the next. */
export function flatRowsIn(parent: Element): Map<Element, string[]> {
  const nodes = childrenOf(parent).filter((node) => !(node instanceof Text) || /\S/.test(node.data));
  const captions = nodes.map(captionOf);
  const captioned = [...captions.keys()].filter((index) => captions[index]);
  const twins = groupBy(captioned, (index) => captions[index]);
  const repeats = (index: number): boolean => (twins.get(captions[index])?.length ?? 0) > 1;
  const textsOf = (from: number, count: number): string[] =>
    Array.from({ length: count }, (_, step) => from + step)
      .filter((index) => nodes[index] && !repeats(index))
      .flatMap((index) => textsIn(nodes[index]!, parent));

  const rows = new Map<Element, string[]>();
  for (const indexes of twins.values()) {
    if (indexes.length < 2) continue;
    const gap = Math.min(indexes[1]! - indexes[0]! - 1, 12);
    // Text at an end of the run says on which side a row's words are. If both ends have some, both sides count.
    const leads = textsOf(indexes[0]! - gap, gap).length > 0;
    const trails = textsOf(indexes.at(-1)! + 1, gap).length > 0;
    for (const index of indexes) {
      const texts = [...(leads ? textsOf(index - gap, gap) : []), ...(trails ? textsOf(index + 1, gap) : [])];
      if (texts.length > 0) rows.set(nodes[index] as Element, texts);
    }
  }
  return rows;
}
