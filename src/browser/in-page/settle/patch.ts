// The tracker shares the page's world, so it keeps the built-ins that the page may later replace.
const { apply } = Reflect;
export const native = {
  setTimeout: setTimeout.bind(window) as Window['setTimeout'],
  clearTimeout: clearTimeout.bind(window) as Window['clearTimeout'],
  requestAnimationFrame: requestAnimationFrame.bind(window),
  queueMicrotask: queueMicrotask.bind(window),
  now: performance.now.bind(performance),
  Promise,
};

const undoSteps: (() => void)[] = [];
let removed = false;
const removal = new AbortController();
const { signal } = removal;

/** Routes calls of `owner[name]` through `around`. A proxy keeps the name, length and native look. */
export function patch<Self, Result>(
  owner: object | undefined,
  name: string,
  around: (call: () => Result, args: unknown[], self: Self) => Result,
): void {
  const methods = owner as Record<string, () => Result> | undefined;
  const original = methods?.[name];
  if (!methods || !original) return;
  const proxy = new Proxy(original, {
    apply(target, self: Self, args: unknown[]) {
      const call = (): Result => apply(target, self, args) as Result;
      // The page may have kept a reference to the proxy.
      return removed ? call() : around(call, args, self);
    },
  });
  methods[name] = proxy;
  undoSteps.push(() => {
    if (methods[name] === proxy) methods[name] = original;
  });
}

/** Listens to every event of these types under `target`, until the patches are undone. */
export function listen(target: EventTarget, types: string[], listener: (event: Event) => void): void {
  // Unlike an undo step, a signal does not keep a shadow root from being collected.
  for (const type of types) target.addEventListener(type, listener, { capture: true, passive: true, signal });
}

export function onUndo(undo: () => void): void {
  undoSteps.push(undo);
}

export function undoPatches(): void {
  removed = true;
  removal.abort();
  // A method may have been patched twice, so the last in is the first out.
  for (const undo of undoSteps.splice(0).reverse()) undo();
}

/** Microtasks after a callback that still count as part of it, such as the code after an `await`. */
const CONTINUATIONS = 32;

/** A value that lasts until the running callback and its continuations have ended, like Node's `AsyncLocalStorage`. */
export class CallbackContext<Value> {
  private current?: { value: Value };

  get value(): Value | undefined {
    return this.current?.value;
  }

  enter(value: Value): void {
    const entered = (this.current = { value });
    let left = CONTINUATIONS;
    const step = (): void => {
      if (this.current !== entered) return;
      if (left-- > 0) native.queueMicrotask(step);
      else this.current = undefined;
    };
    native.queueMicrotask(step);
  }
}

const channel = new MessageChannel();
const post = channel.port2.postMessage.bind(channel.port2);
const waiting: (() => void)[] = [];
channel.port1.onmessage = () => waiting.shift()?.();

/** Runs `callback` after the tasks that are already queued. Unlike a timer, it is never throttled. */
export function afterQueuedTasks(callback: () => void): void {
  waiting.push(callback);
  post(0);
}
