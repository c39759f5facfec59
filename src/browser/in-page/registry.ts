// Gives each element a numeric key by which Node can refer to it after a snapshot.
// Nothing is written to the page, and nothing keeps a removed element alive.
import type { Box } from '../../base/geometry.js';

export interface Registration {
  element: WeakRef<Element>;
  /** What is drawn for the element, if not itself: the label of a hidden checkbox. */
  rendered?: WeakRef<Element>;
  /** The part that was in view, as shares of the whole. */
  seen?: Box;
}

const keys = new WeakMap<Element, number>();
const registrations = new Map<number, Registration>();
const collected = new FinalizationRegistry<number>((key) => registrations.delete(key));
let lastKey = 0;

export function elementKey(element: Element): number {
  const known = keys.get(element);
  if (known) return known;
  keys.set(element, ++lastKey);
  registrations.set(lastKey, { element: new WeakRef(element) });
  collected.register(element, lastKey);
  return lastKey;
}

/** Keys start again in each document, so a node's name begins with its document's. */
export const documentName = Math.random().toString(36).slice(2);

export function nodeName(key: number): string {
  return `${documentName}:${key}`;
}

export function register(element: Element, rendered: Element, seen: Box): number {
  const key = elementKey(element);
  Object.assign(registrations.get(key)!, {
    rendered: rendered === element ? undefined : new WeakRef(rendered),
    seen,
  });
  return key;
}

export function lookUp(key: number): { element: Element; rendered: Element; seen?: Box } | undefined {
  const registration = registrations.get(key);
  const element = registration?.element.deref();
  return element?.isConnected
    ? { element, rendered: registration?.rendered?.deref() ?? element, seen: registration?.seen }
    : undefined;
}

/** Nodes with a click listener, as the protocol reports them. */
export let listening = new WeakSet<Node>();

export function shareListening(nodes: typeof listening): void {
  listening = nodes;
}

/** Nodes that listen for the mouse coming over them, and for its wheel. */
export const hoverListening = new WeakSet<Node>();
export const wheelListening = new WeakSet<Node>();
