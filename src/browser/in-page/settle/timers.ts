// Records timers, animation frames and posted messages as work (work.ts), so that settling waits for their callbacks.
import { afterQueuedTasks, patch } from './patch.js';
import { abandon, BACKGROUND, begin, end, resume, type Work, workOf } from './work.js';

/** A longer timer hides a toast, runs a clock or is a time-out, and is not waited for. */
export const LONGEST_TIMER_MS = 500;
const SHORTEST_TIMER_MS = 4;
const FRAME_MS = 16;

const timers = new Map<unknown, Work>();
const frames = new Map<unknown, Work>();
const idleCallbacks = new Map<unknown, Work>();

export function trackTimers(): void {
  const delay = ([, ms]: unknown[]): number => Math.max(Number(ms) || 0, SHORTEST_TIMER_MS);
  trackScheduler('setTimeout', timers, delay);
  trackScheduler('setInterval', timers, delay);
  trackScheduler('requestAnimationFrame', frames, () => FRAME_MS);
  trackScheduler('requestIdleCallback', idleCallbacks, () => 3 * FRAME_MS);
  trackCanceller('clearTimeout', timers);
  trackCanceller('clearInterval', timers);
  trackCanceller('cancelAnimationFrame', frames);
  trackCanceller('cancelIdleCallback', idleCallbacks);
  trackPorts();
}

/** For a document that is not being drawn, whose animation frames never come. */
export function abandonFrames(): void {
  frames.forEach(abandon);
  idleCallbacks.forEach(abandon);
}

function trackScheduler(name: string, byId: Map<unknown, Work>, costOf: (args: unknown[]) => number): void {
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

function trackCanceller(name: string, byId: Map<unknown, Work>): void {
  patch(window, name, (call, [given]) => {
    const id = typeof given === 'string' ? Number(given) : given;
    end(byId.get(id) ?? BACKGROUND);
    byId.delete(id);
    return call();
  });
}

/** React and others schedule their rendering by posting to a message port. */
function trackPorts(): void {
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
