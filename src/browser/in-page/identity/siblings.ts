import { unshadowed } from '../flat-tree.js';

/** Positions among siblings during one capture. Counting afresh for each row of a list would be quadratic. */
export class Siblings {
  private readonly indexes = new Map<Element, number>();

  indexOf(element: Element): number {
    if (!this.indexes.has(element)) {
      const { children } = unshadowed(unshadowed(element).parentNode!);
      [...children].forEach((child, index) => this.indexes.set(child, index));
    }
    return this.indexes.get(element)!;
  }
}
