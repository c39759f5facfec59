// Tells whether the document has changed since the last capture, far more cheaply than another capture would.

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

export const hasChanged = (): boolean =>
  !isUnchanged || values.some(([field, value]) => valueOf(field) !== value);
