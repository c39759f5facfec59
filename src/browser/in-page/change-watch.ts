// Tells whether the document has changed since the last capture, far more cheaply than another capture would.

let roots: (Document | ShadowRoot)[] = [];
let values = '';
/** The first change is all that matters, so a busy page pays for one record only. */
const observer = new MutationObserver(stopWatching);

/** Setting a field's value is no mutation. */
const fieldValues = (): string =>
  roots
    .flatMap((root) => [...root.querySelectorAll<HTMLInputElement>('input, textarea, select')])
    .map(({ value }) => value)
    .join('\n');

/** `shadowRoots` are those that the capture read. */
export function watchForChange(shadowRoots: ShadowRoot[]): void {
  stopWatching();
  roots = [document, ...shadowRoots];
  values = fieldValues();
  for (const root of roots)
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
}

export function stopWatching(): void {
  observer.disconnect();
  roots = [];
}

export const hasChanged = (): boolean => roots.length === 0 || fieldValues() !== values;
