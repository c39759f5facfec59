import { patch } from './patch.js';
import { REQUEST_PATIENCE_MS } from './types.js';
import { begin, end, resume, type Work, workOf } from './work.js';

/** What a round trip adds to its chain, so that polling without a pause drops out too. */
const REQUEST_COST = 100;
const READ_COST = 4;

/** A message to a socket or a worker may have no answer at all. */
const REPLY_PATIENCE_MS = 500;

const BODY_READERS = ['json', 'text', 'blob', 'arrayBuffer', 'bytes', 'formData'];

export function watchRequests(): void {
  watchPromise(window, 'fetch', REQUEST_COST);
  for (const name of BODY_READERS) {
    watchPromise(Response.prototype, name, READ_COST);
    watchPromise(Blob.prototype, name, READ_COST);
  }
  watchPromise(ReadableStreamDefaultReader.prototype, 'read', READ_COST);
  watchPromise(HTMLImageElement.prototype, 'decode', READ_COST);
  watchPromise(Reflect.get(window, 'scheduler'), 'postTask', READ_COST);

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
    watchResult(FileReader.prototype, name, ['loadend']);
  }
  watchResult(IDBFactory.prototype, 'open', ['success', 'error']);
  watchResult(IDBDatabase.prototype, 'transaction', ['complete', 'abort']);
  watchReply(WebSocket.prototype, 'send');
  watchReply(Worker.prototype, 'postMessage');
}

function watchPromise(owner: object | undefined, name: string, cost: number): void {
  patch(owner, name, (call: () => Promise<unknown>) => {
    const promise = call();
    const work = begin(cost, REQUEST_PATIENCE_MS);
    // The page gets the derived promise, so a rejection that it ignores is still reported as unhandled.
    return promise.finally(() => resume(work));
  });
}

/** For a method whose result, or else its own object, reports the outcome with one of `events`. */
function watchResult(owner: object, name: string, events: string[]): void {
  patch(owner, name, (call: () => EventTarget | undefined, _, self: EventTarget) => {
    const result = call();
    awaitEvent(result ?? self, events, READ_COST);
    return result;
  });
}

function awaitEvent(target: EventTarget, events: string[], cost: number): Work {
  const work = begin(cost, REQUEST_PATIENCE_MS);
  workOf.set(target, work);
  for (const type of events) target.addEventListener(type, () => end(work), { once: true });
  return work;
}

/** The next message counts as the answer; later ones are pushed by the other side, and are background. */
function watchReply(owner: object, name: string): void {
  patch(owner, name, (call, _, peer: EventTarget) => {
    const result = call();
    const work = begin(REQUEST_COST, REPLY_PATIENCE_MS);
    workOf.set(peer, work);
    const answered = (): void => {
      end(work);
      if (workOf.get(peer) === work) workOf.delete(peer);
    };
    peer.addEventListener('message', answered, { once: true });
    return result;
  });
}
