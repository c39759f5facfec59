// Records as work (work.ts) whatever a page asks for and is answered later: requests, reads and steps through history.
import { listen, patch } from './patch.js';
import { REQUEST_TIMEOUT_MS } from './types.js';
import { BACKGROUND, begin, end, resume, type Work, workOf } from './work.js';

/** What a request adds to its chain, in milliseconds, so that polling with no pause also becomes background. */
const REQUEST_COST = 100;
const READ_COST = 4;

/** A message to a socket or a worker may have no answer at all. */
const REPLY_TIMEOUT_MS = 500;

const BODY_READERS = ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData'];

export function trackRequests(): void {
  trackPromise(window, 'fetch', REQUEST_COST);
  for (const name of BODY_READERS) {
    trackPromise(Response.prototype, name, READ_COST);
    trackPromise(Blob.prototype, name, READ_COST);
  }
  trackPromise(ReadableStreamDefaultReader.prototype, 'read', READ_COST);
  trackPromise(HTMLImageElement.prototype, 'decode', READ_COST);
  trackPromise(Reflect.get(window, 'scheduler'), 'postTask', READ_COST);

  patch(XMLHttpRequest.prototype, 'send', (call, _, request: XMLHttpRequest) => {
    const work = awaitEvent(request, ['loadend'], REQUEST_COST);
    try {
      return call();
    } catch (error) {
      end(work);
      throw error;
    }
  });
  for (const name of ['readAsText', 'readAsDataURL', 'readAsArrayBuffer']) {
    trackResult(FileReader.prototype, name, ['loadend']);
  }
  trackResult(IDBFactory.prototype, 'open', ['success', 'error']);
  trackResult(IDBDatabase.prototype, 'transaction', ['complete', 'abort']);
  trackReply(WebSocket.prototype, 'send');
  trackReply(Worker.prototype, 'postMessage');
}

function trackPromise(owner: object | undefined, name: string, cost: number): void {
  patch(owner, name, (call: () => Promise<unknown>) => {
    const promise = call();
    const work = begin(cost, REQUEST_TIMEOUT_MS);
    // The page gets the derived promise, so a rejection that it ignores is still reported as unhandled.
    return promise.finally(() => resume(work));
  });
}

/** For a method whose result, or else its own object, reports the outcome with one of `events`. */
function trackResult(owner: object, name: string, events: string[]): void {
  patch(owner, name, (call: () => EventTarget | undefined, _, self: EventTarget) => {
    const result = call();
    awaitEvent(result ?? self, events, READ_COST);
    return result;
  });
}

function awaitEvent(target: EventTarget, events: string[], cost: number): Work {
  const work = begin(cost, REQUEST_TIMEOUT_MS);
  workOf.set(target, work);
  for (const type of events) target.addEventListener(type, () => end(work), { once: true });
  return work;
}

/** The next message counts as the answer; later ones are pushed by the other side, and are background. */
function trackReply(owner: object, name: string): void {
  patch(owner, name, (call, _, peer: EventTarget) => {
    const result = call();
    const work = begin(REQUEST_COST, REPLY_TIMEOUT_MS);
    workOf.set(peer, work);
    const answered = (): void => {
      end(work);
      if (workOf.get(peer) === work) workOf.delete(peer);
    };
    peer.addEventListener('message', answered, { once: true });
    return result;
  });
}

/** A step through history may lead nowhere, and then no event ever ends it. */
const HISTORY_TIMEOUT_MS = 500;

let hasDownloaded = false;

export function trackNavigation(): void {
  let traversal = BACKGROUND;
  for (const name of ['back', 'forward', 'go']) {
    patch(History.prototype, name, (call) => {
      traversal = begin(0, HISTORY_TIMEOUT_MS);
      return call();
    });
  }
  listen(window, ['popstate'], () => end(traversal));
  const navigation = Reflect.get(window, 'navigation') as unknown;
  if (!(navigation instanceof EventTarget)) return;
  listen(navigation, ['navigate'], (event) => {
    hasDownloaded ||= typeof Reflect.get(event, 'downloadRequest') === 'string';
  });
}

export function takeDownload(): boolean {
  const taken = hasDownloaded;
  hasDownloaded = false;
  return taken;
}
