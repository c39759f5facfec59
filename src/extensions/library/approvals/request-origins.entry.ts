// Runs in the page's own world while `act` does, and reports what set each request going: an input event, or not.
// A timer or a response inherits the origin of the code that asked for it. So a payment sent a second after a click
// is still the click's, and a poll that began when the page loaded never is.
//
// The browser cannot hold a WebSocket message as it holds a request, so that is done here too.
import {
  CallbackContext,
  listen,
  native,
  patch,
  undoPatches,
} from '../../../browser/in-page/settle/patch.js';
import { ORIGINS_KEY, type RequestReport } from './request-report.js';

const INPUT_EVENTS =
  /^((pointer|mouse|key)(down|up)|touch(start|end)|(dbl)?click|input|change|submit|drop|dragend)$/;

/** Frameworks run a handler's effects a little after the event, by ways that cannot be followed. */
const AFTER_INPUT_MS = 1000;
/** A call does not end while an input's timer of up to this length is pending. */
const LONGEST_AWAITED_TIMER_MS = 2000;
const POLL_MS = 50;

interface Origin {
  at: number;
  isInput: boolean;
}

const globals = window as unknown as Record<string | symbol, unknown>;
const sendReport = globals[ORIGINS_KEY] as ((report: string) => void) | undefined;
delete globals[ORIGINS_KEY];

const running = new CallbackContext<Origin>();
let lastInputAt = -Infinity;
/** For an `XMLHttpRequest`, what sent it. For a field, the latest typing in it. */
const originOf = new WeakMap<EventTarget, Origin>();
const awaitedTimers = new Set<unknown>();

function currentOrigin(): Origin {
  if (running.value) return running.value;
  const { type = '', target } = window.event ?? {};
  // A field that saves itself when it loses the focus does so because of the typing, not the click elsewhere.
  const inherits = /^(change|blur|focusout)$/.test(type) || target instanceof XMLHttpRequest;
  const inherited = inherits && target ? originOf.get(target) : undefined;
  return inherited ?? { at: native.now(), isInput: INPUT_EVENTS.test(type) };
}

/** Times are given as ages, since the page's clock need not agree with ours. */
function report(method: string, address: unknown, socket?: RequestReport['socket']): void {
  const { at, isInput } = currentOrigin();
  const url = URL.parse(String(address), document.baseURI)?.href.split('#')[0] ?? '';
  const now = native.now();
  const fields: RequestReport = { method, url, isInput, originAge: now - at, documentAge: now, socket };
  if (!/^(GET|HEAD)$/.test(method)) sendReport?.(JSON.stringify(fields));
}

function followTimers(): void {
  for (const name of ['setTimeout', 'setInterval'])
    patch(window, name, (call, args) => {
      const [callback, delay] = args;
      if (typeof callback !== 'function') return call();
      const origin = currentOrigin();
      args[0] = function (this: unknown, ...given: unknown[]): unknown {
        awaitedTimers.delete(id);
        running.enter(origin);
        return Reflect.apply(callback, this, given) as unknown;
      };
      const id = call();
      if (origin.isInput && name === 'setTimeout' && Number(delay) <= LONGEST_AWAITED_TIMER_MS)
        awaitedTimers.add(id);
      return id;
    });
  patch(window, 'clearTimeout', (call, [id]) => {
    awaitedTimers.delete(id);
    return call();
  });
}

function followPromise(call: () => Promise<unknown>): Promise<unknown> {
  const origin = currentOrigin();
  return call().finally(() => running.enter(origin));
}

function followRequests(): void {
  patch(window, 'fetch', (call: () => Promise<unknown>, [input, init]) => {
    const request = input instanceof Request ? input : { method: 'GET', url: input };
    report(String((init as RequestInit | undefined)?.method ?? request.method).toUpperCase(), request.url);
    return followPromise(call);
  });
  for (const name of ['json', 'text']) patch(Response.prototype, name, followPromise);
  patch(Navigator.prototype, 'sendBeacon', (call, [url]) => {
    report('POST', url);
    return call();
  });
  const opened = new WeakMap<XMLHttpRequest, unknown[]>();
  patch(XMLHttpRequest.prototype, 'open', (call, args, request: XMLHttpRequest) => {
    opened.set(request, args);
    return call();
  });
  patch(XMLHttpRequest.prototype, 'send', (call, _, request: XMLHttpRequest) => {
    const [method = 'GET', url] = opened.get(request) ?? [];
    report(String(method).toUpperCase(), url);
    originOf.set(request, currentOrigin());
    return call();
  });
}

/** A message that may come from an input waits for its answer, and later ones wait behind it to keep their order. */
function holdSocketMessages(): void {
  const queues = new WeakMap<WebSocket, Promise<unknown>>();
  function enqueue(socket: WebSocket, call: () => unknown, isAllowed: boolean | Promise<boolean>): void {
    const queue = native.Promise.all([isAllowed, queues.get(socket)]).then(([allowed]) => {
      if (queues.get(socket) === queue) queues.delete(socket);
      if (allowed) call();
    });
    queues.set(socket, queue);
  }
  const inOrder = (call: () => unknown, _: unknown, socket: WebSocket): unknown =>
    queues.has(socket) ? enqueue(socket, call, true) : call();

  patch(WebSocket.prototype, 'close', inOrder);
  patch(WebSocket.prototype, 'send', (call, args, socket: WebSocket) => {
    // The page may reuse its buffer as soon as `send` returns.
    const data = (args[0] =
      ArrayBuffer.isView(args[0]) || args[0] instanceof ArrayBuffer ? structuredClone(args[0]) : args[0]);
    const { at, isInput } = currentOrigin();
    const followsInput = isInput || (at >= lastInputAt && at < lastInputAt + AFTER_INPUT_MS);
    if (!followsInput || socket.readyState !== WebSocket.OPEN) return inOrder(call, args, socket);
    const answerEvent = `${ORIGINS_KEY}-${Math.random()}`;
    const answer = new native.Promise<boolean>((resolve) =>
      addEventListener(answerEvent, (event) => resolve((event as CustomEvent<boolean>).detail), {
        once: true,
      }),
    );
    report('WebSocket', socket.url, { answerEvent, message: typeof data === 'string' ? data : undefined });
    return enqueue(socket, call, answer);
  });
}

/** Waits for the timers that inputs have set, then puts everything back. Says whether it had to wait. */
async function remove(): Promise<boolean> {
  const hadTimers = awaitedTimers.size > 0;
  const deadline = native.now() + LONGEST_AWAITED_TIMER_MS;
  while (awaitedTimers.size > 0 && native.now() < deadline)
    await new native.Promise((resolve) => native.setTimeout(resolve, POLL_MS));
  undoPatches();
  delete globals[Symbol.for(ORIGINS_KEY)];
  return hadTimers;
}

if (sendReport && !(Symbol.for(ORIGINS_KEY) in window)) {
  Object.defineProperty(window, Symbol.for(ORIGINS_KEY), { value: remove, configurable: true });
  listen(window, ['pointerdown', 'pointerup', 'keydown', 'input'], (event) => {
    lastInputAt = native.now();
    if (event instanceof InputEvent && event.target)
      originOf.set(event.target, { at: lastInputAt, isInput: true });
  });
  followTimers();
  followRequests();
  holdSocketMessages();
}
