import { unshadowed } from '../flat-tree.js';

const indexes = new Map<Node, Map<Element, HTMLLabelElement[]>>();

/** A control's own `labels` searches the whole tree, which for every control makes a walk quadratic. */
export function labelsOf(control: Element): HTMLLabelElement[] {
  if (!('labels' in control)) return [];
  const root = unshadowed(control).getRootNode() as Document | ShadowRoot;
  let index = indexes.get(root);
  if (!index) {
    indexes.set(root, (index = new Map<Element, HTMLLabelElement[]>()));
    for (const label of root.querySelectorAll('label')) {
      const target = label.control;
      if (target) index.set(target, [...(index.get(target) ?? []), label]);
    }
    // No script of the page can run before this, so the index is never stale.
    queueMicrotask(() => indexes.clear());
  }
  return index.get(control) ?? [];
}
