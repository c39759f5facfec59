import { afterQueuedTasks, patch } from './patch.js';
import { abandon, BACKGROUND, begin, end, resume, type Work, workOf } from './work.js';

/** A longer timer is a toast's life, a time-out or a clock, and no part of the page's answer. */
const LONGEST_TIMER_MS = 500;
const SHORTEST_TIMER_MS = 4;
const FRAME_MS = 16;

const timers = new Map<unknown, Work>();
const frames = new Map<unknown, Work>();
const idlers = new Map<unknown, Work>();

export function watchTimers(): void {
  const delay = ([, ms]: unknown[]): number => Math.max(Number(ms) || 0, SHORTEST_TIMER_MS);
  watchScheduler('setTimeout', timers, delay);
  watchScheduler('setInterval', timers, delay);
  watchScheduler('requestAnimationFrame', frames, () => FRAME_MS);
  watchScheduler('requestIdleCallback', idlers, () => 3 * FRAME_MS);
  watchCanceller('clearTimeout', timers);
  watchCanceller('clearInterval', timers);
  watchCanceller('cancelAnimationFrame', frames);
  watchCanceller('cancelIdleCallback', idlers);
  watchPorts();
}

/** For a document that is not being drawn, whose animation frames never come. */
export function abandonFrames(): void {
  frames.forEach(abandon);
  idlers.forEach(abandon);
}

function watchScheduler(name: string, byId: Map<unknown, Work>, costOf: (args: unknown[]) => number): void {
  patch(window, name, (call, args) => {
    const [callback] = args;
    if (typeof callback !== 'function') return call();
    const cost = costOf(args);
    const next = (): Work => (cost > LONGEST_TIMER_MS ? BACKGROUND : begin(cost));
    args[0] = function (this: unknown, ...given: unknown[]): unknown {
      resume(byId.get(id) ?? BACKGROUND);
      if (name === 'setInterval') byId.set(id, next());
      else byId.delete(id);
      return Reflect.apply(callback, this, given) as unknown;
    };
    const id = call();
    byId.set(id, next());
    return id;
  });
}

function watchCanceller(name: string, byId: Map<unknown, Work>): void {
  patch(window, name, (call, [given]) => {
    const id = typeof given === 'string' ? Number(given) : given;
    end(byId.get(id) ?? BACKGROUND);
    byId.delete(id);
    return call();
  });
}

/** React and others schedule their rendering by posting to a message port. */
function watchPorts(): void {
  let inFlight = 0;
  patch(MessagePort.prototype, 'postMessage', (call) => {
    const result = call();
    const work = begin(SHORTEST_TIMER_MS);
    if (work !== BACKGROUND || inFlight === 0) workOf.set(MessagePort, work);
    if (work === BACKGROUND) return result;
    inFlight++;
    afterQueuedTasks(() => {
      inFlight--;
      end(work);
    });
    return result;
  });
}
