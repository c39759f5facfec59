import { attribute, childrenOf, matches, styleOf, tagOf } from '../flat-tree.js';
import { shorten, normaliseSpace } from '../snapshot/names.js';
import { isClippedAway } from '../snapshot/ancestry.js';
import { isTransparent } from '../snapshot/runs.js';

const MAX = { texts: 12, characters: 100, elements: 200 };
const FIELDS = 'input, textarea, select, [contenteditable]:not([contenteditable=false])';

export function isLegible(style: CSSStyleDeclaration): boolean {
  return style.visibility === 'visible' && !isTransparent(style.color) && style.fontSize !== '0px';
}

/** Nothing, if it has no word in it. */
export function asText(written: string): string[] {
  const text = normaliseSpace(written);
  return /[\p{L}\p{N}]/u.test(text) ? [shorten(text, MAX.characters)] : [];
}

/**
 * The first blocks of text that an element draws, wherever the page is scrolled to. What is hidden, and so what
 * is masked, is left out; so are the contents of fields, and of elements that `skips` picks.
 */
export function shownTexts(root: Element, skips: (element: Element) => boolean = () => false): string[] {
  const texts: string[] = [];
  let [text, elements] = ['', 0];
  const end = (): void => {
    texts.push(...asText(text));
    text = '';
  };
  const read = (element: Element): void => {
    const style = styleOf(element);
    const isHidden = style.display === 'none' || style.opacity === '0' || isClippedAway(style);
    if (isHidden || matches(element, FIELDS) || (element !== root && skips(element))) return;
    const isBlock = style.display !== 'inline' || tagOf(element) === 'br';
    const shows = isLegible(style);
    if (isBlock) end();
    if (shows && tagOf(element) === 'img') text += ` ${attribute(element, 'alt') ?? ''} `;
    const isShut = matches(element, 'details:not([open])');
    for (const node of childrenOf(element)) {
      if (texts.length >= MAX.texts || elements > MAX.elements) break;
      if (node instanceof Text && shows && !isShut) text += node.data.slice(0, 20 * MAX.characters);
      if (!(node instanceof Element) || (isShut && tagOf(node) !== 'summary')) continue;
      elements++;
      read(node);
    }
    if (isBlock) end();
  };
  read(root);
  end();
  return texts;
}
