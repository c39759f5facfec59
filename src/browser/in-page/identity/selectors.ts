// Writes a selector for each control, and tells which controls a model's selector fits.
import { type FrameItem, PIERCE } from '../../snapshot/frame-types.js';
import { matches, Siblings, tagOf, unclobbered } from '../flat-tree.js';
import { lookUp } from '../registry.js';
import { isControlOrFrame } from '../snapshot/grouping.js';
import { type Token, selectorTokensOf } from './selector-tokens.js';

type Root = Document | ShadowRoot;

/** A token, with the elements before and after this one that it also matches. */
interface TokenUse extends Token {
  element: Element;
  before?: Element;
  after?: Element;
}

const rootAround = (element: Element): Root => unclobbered(element).getRootNode() as Root;

/** The hosts of the shadow roots round an element, outermost first, and then itself. */
function hostsDownTo(element: Element): Element[] {
  const root = rootAround(element);
  return root instanceof ShadowRoot ? [...hostsDownTo(root.host), element] : [element];
}

/** The way from the top of an element's tree, by position. `above` may know a shorter way to its parent. */
function byPosition(element: Element, siblings: Siblings, above: (parent: Element) => string): string {
  const { parentElement: parent, parentNode } = unclobbered(element);
  if (parentNode instanceof Document) return ':root';
  const tag = CSS.escape(tagOf(element));
  const step = `${matches(element, tag) ? tag : ''}:nth-child(${siblings.indexOf(element) + 1})`;
  return `${parent ? above(parent) : ':host'} > ${step}`;
}

/** Indexes a tree once: asking it about each candidate selector would take quadratic time. */
class SelectorWriter {
  private readonly uses = new Map<Element, TokenUse[]>();
  private readonly written = new Map<Element, string>();
  private readonly siblings = new Siblings();

  constructor(root: Root) {
    const latest = new Map<string, TokenUse>();
    for (const element of root.querySelectorAll('*')) {
      const uses = selectorTokensOf(element).map((token): TokenUse => {
        // Case does not count in some attributes, nor in an old page's ids and classes.
        const key = token.text.toLowerCase();
        const before = latest.get(key);
        const use = { ...token, element, before: before?.element };
        if (before) before.after = element;
        latest.set(key, use);
        return use;
      });
      this.uses.set(element, uses);
    }
  }

  selectorOf(element: Element): string {
    if (!this.written.has(element)) this.written.set(element, this.write(element));
    return this.written.get(element)!;
  }

  /** The best token that no other element has, within `scope` or else in the whole tree. */
  private uniqueToken(element: Element, scope?: Element): TokenUse | undefined {
    const isRival = (other?: Element): boolean =>
      other !== undefined && (!scope || unclobbered(scope).contains(other));
    return this.uses
      .get(element)!
      .find(
        (use) => use.isUsable && !isRival(use.before) && !isRival(use.after) && matches(element, use.text),
      );
  }

  private write(element: Element): string {
    const own = this.uniqueToken(element);
    if (own?.isName) return own.text;
    let widest: { scope: Element; text: string } | undefined;
    let underToken: string | undefined;
    for (let scope = unclobbered(element).parentElement; scope; scope = unclobbered(scope).parentElement) {
      const text = this.uniqueToken(element, scope)?.text;
      if (!text) break;
      const scopeToken = this.uniqueToken(scope);
      if (scopeToken?.isName) return `${scopeToken.text} ${text}`;
      underToken ??= scopeToken && `${scopeToken.text} ${text}`;
      widest = { scope, text };
    }
    return (
      own?.text ??
      underToken ??
      (widest && `${this.selectorOf(widest.scope)} ${widest.text}`) ??
      byPosition(element, this.siblings, (parent) => this.selectorOf(parent))
    );
  }
}

export function addSelectors(items: FrameItem[]): void {
  const writers = new Map<Root, SelectorWriter>();
  const write = (element: Element): string => {
    const root = rootAround(element);
    if (!writers.has(root)) writers.set(root, new SelectorWriter(root));
    return writers.get(root)!.selectorOf(element);
  };
  for (const item of items.filter(isControlOrFrame))
    item.selector = hostsDownTo(lookUp(item.key)!.element).map(write).join(PIERCE);
}

export function pathOf(key: number): string {
  const siblings = new Siblings();
  const path = (element: Element): string => byPosition(element, siblings, path);
  const element = lookUp(key)?.element;
  return element ? hostsDownTo(element).map(path).join(PIERCE) : ':not(*)';
}

/** For each key, and each host down to its element, which of the selectors match. One that has gone fits none. */
export function fitsOf(keys: number[], selectors: string[]): Record<number, boolean[][]> | 'invalid' {
  try {
    for (const selector of selectors) document.createDocumentFragment().querySelector(selector);
  } catch {
    return 'invalid';
  }
  const fits = (key: number): boolean[][] => {
    const { element, rendered } = lookUp(key) ?? {};
    if (!element || !rendered) return [selectors.map(() => false)];
    return hostsDownTo(element).map((each) =>
      selectors.map(
        (selector) => matches(each, selector) || (each === element && matches(rendered, selector)),
      ),
    );
  };
  return Object.fromEntries(keys.map((key) => [key, fits(key)]));
}
