// Keeps a stylesheet in the document and in every shadow root, open or closed. It adds no element, so
// the page's scripts and its content security policy have nothing to object to.
import { patch } from '../../../browser/in-page/settle/patch.js';

export const sheet = new CSSStyleSheet();
const roots = new Set<Document | ShadowRoot>();

export function adopt(root: Document | ShadowRoot): void {
  roots.add(root);
  // A root that was moved to another document cannot take this one's sheet.
  if ((root.ownerDocument ?? root) !== document || root.adoptedStyleSheets.includes(sheet)) return;
  root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
}

/** Gives the stylesheet to every root from now on. Returns the function that takes it away again. */
export function followRoots(): () => void {
  const undo: (() => unknown)[] = [];
  patch(Element.prototype, 'attachShadow', (call: () => ShadowRoot) => {
    const root = call();
    adopt(root);
    return root;
  });
  // Component libraries replace the whole list.
  for (const { prototype } of [Document, ShadowRoot]) {
    const native = Object.getOwnPropertyDescriptor(prototype, 'adoptedStyleSheets')!;
    undo.push(() => Object.defineProperty(prototype, 'adoptedStyleSheets', native));
    Object.defineProperty(prototype, 'adoptedStyleSheets', {
      ...native,
      set(this: Document | ShadowRoot, sheets: CSSStyleSheet[]) {
        const own = (this.ownerDocument ?? this) === document ? [sheet] : [];
        native.set!.call(this, [...[...sheets].filter((each) => each !== sheet), ...own]);
      },
    });
  }
  adopt(document);
  return () => {
    for (const each of undo) each();
    for (const root of roots)
      root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet);
  };
}

/** Every element and text node in the document, a root at a time. */
export function* allNodes(): Generator<Element | Text> {
  for (const root of roots) {
    if (!root.isConnected) continue;
    adopt(root);
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node instanceof Element && node.shadowRoot instanceof ShadowRoot) roots.add(node.shadowRoot);
      yield node as Element | Text;
    }
  }
}
