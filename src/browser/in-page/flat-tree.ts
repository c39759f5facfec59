// The page as it is drawn: shadow roots in place of their hosts' children, and slots filled.

// A walk tests every node against these, and a global of the window is slow to look up.
const {
  Element: ElementClass,
  HTMLFormElement: FormClass,
  HTMLSlotElement: SlotClass,
  Text: TextClass,
} = globalThis;

export const isElement = (node: Node): node is Element => node instanceof ElementClass;
export const isTextNode = (node: Node): node is Text => node instanceof TextClass;

const FROM_PROTOTYPE: ProxyHandler<Node> = {
  get(form, key) {
    const value: unknown = Reflect.get(HTMLFormElement.prototype, key, form);
    return typeof value === 'function' ? (value.bind(form) as unknown) : value;
  },
};

/**
 * Guards against DOM clobbering: a field such as `<input name="children">` hides its form's property of that name, in
 * every world. The node that this returns always gives the real property.
 */
export function unclobbered<T extends Node>(node: T): T {
  return node instanceof FormClass ? new Proxy<T>(node, FROM_PROTOTYPE) : node;
}

export function tagOf(element: Element): string {
  return unclobbered(element).localName;
}

export function attribute(element: Element, name: string): string | null {
  return unclobbered(element).getAttribute(name);
}

export function rectOf(element: Element): DOMRect {
  return unclobbered(element).getBoundingClientRect();
}

export function matches(element: Element, selector: string): boolean {
  return unclobbered(element).matches(selector);
}

/** A computed style is live, and making one costs more than reading it. */
const styles = new WeakMap<Element, CSSStyleDeclaration>();

export function styleOf(element: Element): CSSStyleDeclaration {
  let style = styles.get(element);
  if (!style) styles.set(element, (style = getComputedStyle(element)));
  return style;
}

export let closedRoots = new WeakMap<Element, ShadowRoot>();

export function shareClosedRoots(roots: typeof closedRoots): void {
  closedRoots = roots;
}

export function addRoots(...roots: ShadowRoot[]): void {
  for (const root of roots) closedRoots.set(root.host, root);
}

export function rootOf(element: Element): ShadowRoot | undefined {
  return unclobbered(element).shadowRoot ?? closedRoots.get(element);
}

/** The element that has the focus, inside shadow roots too. */
export function activeElement(): Element | null {
  let focused = document.activeElement;
  for (let inner; (inner = focused && rootOf(focused)?.activeElement);) focused = inner;
  return focused;
}

export function childrenOf(element: Element): Node[] {
  const assigned = element instanceof SlotClass ? element.assignedNodes() : [];
  if (assigned.length > 0) return assigned;
  const first = unclobbered(rootOf(element) ?? element).firstChild;
  for (let node = first; node; node = unclobbered(node).nextSibling) assigned.push(node);
  return assigned;
}

export function parentOf(node: Node): Element | undefined {
  const parent = unclobbered(node).parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return undefined;
  // `assignedSlot` is null for a slot in a closed shadow root, so the slots are searched instead.
  const slots = rootOf(parent)?.querySelectorAll('slot') ?? [];
  return [...slots].find((slot) => slot.assignedNodes().includes(node)) ?? parent;
}

/** The nearest of `start` and its ancestors that passes `test`. */
export function closest(
  start: Element | undefined,
  test: (element: Element) => boolean,
): Element | undefined {
  let element = start;
  while (element && !test(element)) element = parentOf(element);
  return element;
}

export function isWithin(element: Element, ancestor: Element): boolean {
  return closest(element, (each) => each === ancestor) !== undefined;
}

/** Positions among siblings during one capture. Counting afresh for each row of a list would be quadratic. */
export class Siblings {
  private readonly indexes = new Map<Element, number>();

  indexOf(element: Element): number {
    if (!this.indexes.has(element)) {
      const { children } = unclobbered(unclobbered(element).parentNode!);
      [...children].forEach((child, index) => this.indexes.set(child, index));
    }
    return this.indexes.get(element)!;
  }
}
