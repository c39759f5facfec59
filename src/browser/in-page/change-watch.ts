// Tells whether the document has changed since the last capture, far more cheaply than another capture would.
import { isElement } from './flat-tree.js';

let isUnchanged = false;
/** Setting a field's value is no mutation, so the values are kept and compared. */
let values: [field: Element, value: unknown][] = [];
/** The first change is all that matters, so a busy page pays for one record only. */
const observer = new MutationObserver(stopWatching);

const valueOf = (field: Element): unknown => (field as Partial<HTMLInputElement>).value;

/** `shadowRoots` and `fields` are those that the capture read. */
export function watchForChange(shadowRoots: ShadowRoot[], fields: Element[]): void {
  observer.disconnect();
  isUnchanged = true;
  values = fields.map((field) => [field, valueOf(field)]);
  for (const root of [document, ...shadowRoots])
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
}

export function stopWatching(): void {
  observer.disconnect();
  isUnchanged = false;
  values = [];
}

let hasGrown = true;
const growth = new MutationObserver((records) => {
  if (records.some(({ addedNodes }) => [...addedNodes].some(isElement))) stopWatchingGrowth();
});

export function stopWatchingGrowth(): void {
  growth.disconnect();
  hasGrown = true;
}

/** Whether elements, which may have listeners, have been added to the document since this was last asked. */
export function takeHasGrown(): boolean {
  const answer = hasGrown;
  hasGrown = false;
  growth.observe(document, { subtree: true, childList: true });
  return answer;
}

export const hasChanged = (): boolean =>
  !isUnchanged || values.some(([field, value]) => valueOf(field) !== value);
