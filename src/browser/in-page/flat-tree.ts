// The page as it is drawn: shadow roots in place of their hosts' children, and slots filled.

/** A form's fields shadow its properties (`<input name="children">`), in every world, so ask the prototype. */
function getter<T>(prototype: object, name: string): (node: Node) => T {
  // eslint-disable-next-line @typescript-eslint/unbound-method
  const get = Object.getOwnPropertyDescriptor(prototype, name)!.get!;
  return (node) => get.call(node) as T;
}

export const tagOf = getter<string>(Element.prototype, 'localName');
export const firstChildOf = getter<Node | null>(Node.prototype, 'firstChild');
export const nextOf = getter<Node | null>(Node.prototype, 'nextSibling');
export const firstElementOf = getter<Element | null>(Element.prototype, 'firstElementChild');
export const nextElementOf = getter<Element | null>(Element.prototype, 'nextElementSibling');
const parentNodeOf = getter<Node | null>(Node.prototype, 'parentNode');
const openRootOf = getter<ShadowRoot | null>(Element.prototype, 'shadowRoot');

export function attribute(element: Element, name: string): string | null {
  return Element.prototype.getAttribute.call(element, name);
}

export function rectOf(element: Element): DOMRect {
  return Element.prototype.getBoundingClientRect.call(element);
}

export function matches(element: Element, selector: string): boolean {
  return Element.prototype.matches.call(element, selector);
}

const closedRoots = new WeakMap<Element, ShadowRoot>();

export function addRoots(...roots: ShadowRoot[]): void {
  for (const root of roots) closedRoots.set(root.host, root);
}

export function rootOf(element: Element): ShadowRoot | undefined {
  return openRootOf(element) ?? closedRoots.get(element);
}

export function childrenOf(element: Element): Node[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  for (let node = firstChildOf(rootOf(element) ?? element); node; node = nextOf(node)) assigned.push(node);
  return assigned;
}

export function parentOf(node: Node): Element | undefined {
  const parent = parentNodeOf(node);
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return undefined;
  // `assignedSlot` keeps a closed root's slots secret.
  const slots = rootOf(parent)?.querySelectorAll('slot') ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** The nearest of `start` and its ancestors that passes `test`. */
export function closest(start: Element | undefined, test: (element: Element) => boolean): Element | undefined {
  let element = start;
  while (element && !test(element)) element = parentOf(element);
  return element;
}

export function isWithin(element: Element, ancestor: Element): boolean {
  return closest(element, (each) => each === ancestor) !== undefined;
}
