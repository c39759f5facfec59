// Records whether a document did anything between the start of an action and the end of settling.
//
// "Nothing changed" must never be said falsely, so anything that the page can be seen to do counts, in view or not:
// changed markup, a drawing, a request, a stored value, a scroll. Only one kind of change is set aside: one that
// background work (work.ts) makes to a node that was already changing between actions, as a clock's is.
import { liveShadowRoots } from './motion.js';
import { listen, onUndo, patch } from './patch.js';
import { LONGEST_TIMER_MS } from './timers.js';
import type { PageChange } from './types.js';
import { currentChainMs } from './work.js';

const EVENTS = [
  ...['input', 'change', 'invalid', 'submit', 'reset', 'select', 'toggle', 'close', 'copy', 'cut'],
  ...['scroll', 'play', 'pause', 'seeking', 'volumechange', 'ratechange', 'fullscreenchange'],
];

const DRAW_2D = ['clearRect', 'fillRect', 'strokeRect', 'fill', 'stroke', 'fillText', 'strokeText', 'reset'];
const DRAW_GL = ['clear', 'drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced'];

/** Methods that draw, by class. Any call counts, since a drawing loop shows the result of input too. */
const DRAWING: Record<string, string[]> = {
  CanvasRenderingContext2D: [...DRAW_2D, 'drawImage', 'putImageData'],
  OffscreenCanvasRenderingContext2D: [...DRAW_2D, 'drawImage', 'putImageData'],
  WebGLRenderingContext: DRAW_GL,
  WebGL2RenderingContext: DRAW_GL,
  ImageBitmapRenderingContext: ['transferFromImageBitmap'],
  GPUQueue: ['submit'],
};

/** Methods whose result the markup does not show, by class. A call counts unless background work made it. */
const SIDE_EFFECTS: Record<string, string[]> = {
  XMLHttpRequest: ['send'],
  WebSocket: ['send', 'close'],
  RTCDataChannel: ['send'],
  Navigator: ['sendBeacon', 'share'],
  Worker: ['postMessage'],
  ServiceWorker: ['postMessage'],
  MessagePort: ['postMessage'],
  BroadcastChannel: ['postMessage'],
  IDBFactory: ['open', 'deleteDatabase'],
  IDBDatabase: ['transaction'],
  Clipboard: ['write', 'writeText'],
  History: ['pushState', 'replaceState'],
  Element: ['animate'],
  Animation: ['play', 'pause', 'reverse', 'cancel', 'finish'],
  CSSStyleSheet: ['insertRule', 'deleteRule', 'replace', 'replaceSync'],
  CSSStyleDeclaration: ['setProperty'],
  Highlight: ['add', 'delete', 'clear'],
  HighlightRegistry: ['set', 'delete', 'clear'],
  HTMLMediaElement: ['play'],
  AudioScheduledSourceNode: ['start'],
  AudioBufferSourceNode: ['start'],
  SpeechSynthesis: ['speak'],
};
const WINDOW_SIDE_EFFECTS = ['fetch', 'open', 'print', 'postMessage', 'setInterval'];

const WATCHED = { subtree: true, childList: true, attributeOldValue: true, characterDataOldValue: true };

/** The action under way, with the state that it began in. */
let action: { state: unknown[]; focus: unknown[]; hasChanged: boolean } | undefined;
/** Nodes that background work has changed between actions. */
const selfChanging = new WeakSet<Node>();
/** Whether the page has changed by itself since the last action ended. */
let hasChangedItself = false;
let observer: MutationObserver | undefined;

const isBackground = (): boolean => currentChainMs() === Infinity;
const roots = (): (Document | ShadowRoot)[] => [document, ...liveShadowRoots()];

function noteChange(): void {
  if (action) action.hasChanged = true;
}

/** Pages often write what is there already, as when every click removes an `open` class from every menu. */
function isRewrite(record: MutationRecord): boolean {
  const { type, target, oldValue, attributeNamespace, attributeName } = record;
  if (type === 'characterData') return target.nodeValue === oldValue;
  if (type === 'attributes')
    return (target as Element).getAttributeNS(attributeNamespace, attributeName!) === oldValue;
  const onlyText = (nodes: NodeList): string | undefined =>
    nodes.length === 1 && nodes[0] instanceof Text ? nodes[0].data : undefined;
  const added = onlyText(record.addedNodes);
  return added !== undefined && added === onlyText(record.removedNodes);
}

function onMutations(records: MutationRecord[]): void {
  if (action?.hasChanged) return;
  const inBackground = isBackground();
  for (const record of records) {
    if (isRewrite(record)) continue;
    if (action && !(inBackground && selfChanging.has(record.target))) return noteChange();
    hasChangedItself = true;
    if (inBackground) selfChanging.add(record.target);
  }
}

/** Starts to learn which nodes change by themselves. Called once a page has settled, so that loading pays nothing. */
export function watchMarkup(): void {
  if (!observer) onUndo(() => observer?.disconnect());
  observer ??= new MutationObserver(onMutations);
  for (const root of roots()) observer.observe(root, WATCHED);
}

export function trackChanges(): void {
  const count = (owner: object | undefined, names: string[], counts: (args: unknown[]) => boolean): void => {
    for (const name of names) {
      patch(owner, name, (call, args) => {
        if (action && !action.hasChanged && counts(args)) noteChange();
        return call();
      });
    }
  };
  const prototypeOf = (name: string): object | undefined =>
    (Reflect.get(window, name) as { prototype: object } | undefined)?.prototype;
  const inForeground = (): boolean => !isBackground();
  for (const [name, methods] of Object.entries(DRAWING)) count(prototypeOf(name), methods, () => true);
  for (const [name, methods] of Object.entries(SIDE_EFFECTS)) count(prototypeOf(name), methods, inForeground);
  count(window, WINDOW_SIDE_EFFECTS, inForeground);
  count(window, ['clearInterval'], ([id]) => Boolean(id) && inForeground());
  // Settling does not wait for a long timer, so its result may be yet to come.
  count(window, ['setTimeout'], ([, ms]) => Number(ms) > LONGEST_TIMER_MS && inForeground());
  const navigation = Reflect.get(window, 'navigation') as unknown;
  if (navigation instanceof EventTarget) listen(navigation, ['navigate'], noteChange);
  listen(window, EVENTS, noteChange);
}

function storedValues(): unknown[] {
  try {
    return [
      document.cookie,
      ...[localStorage, sessionStorage].flatMap((store) => Object.entries<string>(store).flat()),
    ];
  } catch {
    // A sandboxed frame may not read them.
    return [];
  }
}

/** What can change with no mutation, event or call that is watched. */
function readState(): unknown[] {
  const state: unknown[] = [location.href, ...storedValues(), String(getSelection())];
  for (const root of roots()) {
    for (const field of root.querySelectorAll<HTMLInputElement>('input, textarea, option'))
      state.push(field.value, field.checked, field.indeterminate, Reflect.get(field, 'selected'));
    for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) state.push(sheet, sheet.disabled);
    // The browser shows the focus in a field, or after a key. A button that was clicked has it unseen.
    const focused = root.querySelector<HTMLInputElement>(':focus-visible');
    const caret = focused?.isContentEditable ? getSelection() : undefined;
    state.push(focused, focused?.selectionStart, focused?.selectionEnd, caret?.focusNode, caret?.focusOffset);
  }
  return state;
}

const readFocus = (): unknown[] => roots().map(({ activeElement }) => activeElement);

const differ = (before: unknown[], after: unknown[]): boolean =>
  before.length !== after.length || before.some((value, index) => value !== after[index]);

export function beginAction(): void {
  watchMarkup();
  // Most of these events do not leave a shadow tree.
  for (const root of liveShadowRoots()) listen(root, EVENTS, noteChange);
  action = { state: readState(), focus: readFocus(), hasChanged: false };
}

export const hasActionChanged = (): boolean => action?.hasChanged ?? false;

/** A document that saw no action begin was loaded since, which is a change. */
export function endAction(): PageChange {
  const [ended, wasChanging] = [action, hasChangedItself];
  [action, hasChangedItself] = [undefined, false];
  if (!ended || ended.hasChanged || differ(ended.state, readState())) return 'changed';
  if (wasChanging) return 'background-only';
  return differ(ended.focus, readFocus()) ? 'focus-only' : 'none';
}
