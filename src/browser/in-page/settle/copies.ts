// Records what a document copies, by the keys or by a button of its own, for a later paste (input/keys.ts).
import { listen, patch } from './patch.js';
import type { CopiedData } from './types.js';

let latest: CopiedData | undefined;
/** `type` reads an editor by sending it a copy event. That is not a copy, and must reach no clipboard. */
let simulated: Event | undefined;
const isSimulating = (): boolean => simulated !== undefined && simulated.eventPhase !== Event.NONE;

function recordCopy(event: Event): void {
  if (!event.isTrusted) return void (simulated = event);
  // Selections in fields count too. A cut removes its selection, so it is read before the page's own listeners run.
  const selected = String(getSelection());
  if (selected) latest = { 'text/plain': selected };
  const last = (): void => {
    const data = (event as ClipboardEvent).clipboardData;
    if (event.defaultPrevented && data?.types.length)
      latest = Object.fromEntries(data.types.map((type) => [type, data.getData(type)]));
  };
  window.addEventListener(event.type, last, { once: true });
}

export function trackCopies(): void {
  listen(window, ['copy', 'cut'], recordCopy);
  patch(Document.prototype, 'execCommand', (call, [name]) => (name === 'copy' && isSimulating()) || call());
  // It does not exist on a page that is not secure.
  const clipboard = (window as Partial<typeof globalThis>).Clipboard?.prototype;
  patch(clipboard, 'writeText', (call, [text]) => {
    if (isSimulating()) return Promise.resolve();
    latest = { 'text/plain': String(text) };
    return call();
  });
  patch(clipboard, 'write', (call, [items]) => {
    if (isSimulating()) return Promise.resolve();
    const keep = async (item?: ClipboardItem): Promise<void> => {
      const types = item?.types.filter((type) => type.startsWith('text/')) ?? [];
      const texts = types.map(async (type) => [type, await (await item!.getType(type)).text()] as const);
      latest = Object.fromEntries(await Promise.all(texts));
    };
    keep((items as ClipboardItem[] | undefined)?.[0]).catch(() => {});
    return call();
  });
}

export function takeCopy(): CopiedData | undefined {
  const taken = latest;
  latest = undefined;
  return taken;
}
