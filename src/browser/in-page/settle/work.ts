// Tells the work that an action caused from the work that a page does for ever.
//
// Each timer or request belongs to a chain: it was started by the callback of another, back to some input. A chain's
// length is the sum of the delays asked for. A click that sets a 300 ms timer, which sends a fetch (counted as 100 ms),
// makes a chain of 400 ms, and settling waits for it. A clock that ticks every 200 ms passes the limit at its eighth
// tick. From then on it is background, with all that it starts, and is never waited for again.
import { CallbackContext, native } from './patch.js';

/** Counting the delays asked for, and not the clock, gives the same result on a busy machine. */
export const LONGEST_CHAIN_MS = 1500;

/** Something that the page has asked for and will be called back about. */
export interface Work {
  /** The length of the chain that leads here; `Infinity` for background work. */
  chainMs: number;
  /** When to stop waiting for it. */
  deadline: number;
}

export const BACKGROUND: Work = { chainMs: Infinity, deadline: 0 };

/** For objects that answer with events, such as an `XMLHttpRequest`: the work that those belong to. */
export const workOf = new WeakMap<object, Work>();

const pending = new Set<Work>();
const running = new CallbackContext<Work>();
let finished = 0;

/** The length of the chain that the running code is part of. Input, loading and unknown causes start a new one. */
export function currentChainMs(): number {
  if (running.value) return running.value.chainMs;
  const source = window.event?.target;
  if (!source) return 0;
  // Which port feeds which cannot be seen, so all ports share one entry.
  const work = workOf.get(source instanceof MessagePort ? MessagePort : source);
  const isPushed = source instanceof WebSocket || source instanceof EventSource || source instanceof Worker;
  return work?.chainMs ?? (isPushed ? Infinity : 0);
}

/** Records work that the running code starts, which adds `cost` to its chain. */
export function begin(cost: number, timeoutMs = Infinity, chainMs = currentChainMs()): Work {
  if (chainMs + cost > LONGEST_CHAIN_MS) return BACKGROUND;
  const work = { chainMs: chainMs + cost, deadline: native.now() + timeoutMs };
  pending.add(work);
  return work;
}

export function end(work: Work): void {
  if (native.now() > work.deadline) abandon(work);
  if (pending.delete(work)) finished++;
}

export function abandon(work: Work): void {
  pending.delete(work);
  work.chainMs = Infinity;
}

export function abandonAll(): void {
  pending.forEach(abandon);
}

/** Ends `work`, and makes it the cause of whatever the current task goes on to start. */
export function resume(work: Work): void {
  end(work);
  running.enter(work);
}

export function hasPendingWork(): boolean {
  const now = native.now();
  for (const work of pending) if (now > work.deadline) abandon(work);
  return pending.size > 0;
}

/** Changes whenever foreground work ends. */
export function finishedCount(): number {
  return finished;
}
