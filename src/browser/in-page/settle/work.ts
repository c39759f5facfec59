import { native } from './patch.js';

/**
 * How far a chain of work is followed, in the milliseconds that its links asked for. Counting those, and
 * not the clock, gives the same result on a loaded machine. A chain that goes further is background for
 * good, with all that it starts: that is how clocks and polling drop out.
 */
export const CHAIN_MS = 1500;

/** Microtasks after a callback that still count as part of it, such as the code after an `await`. */
const CONTINUATIONS = 32;

/** Something that the page has asked for and will be called back about. */
export interface Work {
  /** The length of the chain that leads here; `Infinity` for background work. */
  spent: number;
  /** When to stop waiting for it. */
  deadline: number;
}

export const BACKGROUND: Work = { spent: Infinity, deadline: 0 };

/** For objects that answer with events, such as an `XMLHttpRequest`: the work that those belong to. */
export const workOf = new WeakMap<object, Work>();

const pending = new Set<Work>();
let running: { work: Work } | undefined;
let finished = 0;

/** The length of the chain that the running code is part of. Input, loading and unknown causes start anew. */
export function spentSoFar(): number {
  if (running) return running.work.spent;
  const source = window.event?.target;
  if (!source) return 0;
  // Which port feeds which cannot be seen, so all ports share one entry.
  const work = workOf.get(source instanceof MessagePort ? MessagePort : source);
  const pushed = source instanceof WebSocket || source instanceof EventSource || source instanceof Worker;
  return work?.spent ?? (pushed ? Infinity : 0);
}

/** Records work that the running code starts, which adds `cost` to its chain. */
export function begin(cost: number, patience = Infinity, spent = spentSoFar()): Work {
  if (spent + cost > CHAIN_MS) return BACKGROUND;
  const work = { spent: spent + cost, deadline: native.now() + patience };
  pending.add(work);
  return work;
}

export function end(work: Work): void {
  if (native.now() > work.deadline) abandon(work);
  if (pending.delete(work)) finished++;
}

export function abandon(work: Work): void {
  pending.delete(work);
  work.spent = Infinity;
}

export function abandonAll(): void {
  pending.forEach(abandon);
}

/** Ends `work`, and makes it the cause of whatever the current task goes on to start. */
export function resume(work: Work): void {
  end(work);
  const mine = (running = { work });
  let left = CONTINUATIONS;
  const step = (): void => {
    if (running !== mine) return;
    if (left-- > 0) native.queueMicrotask(step);
    else running = undefined;
  };
  native.queueMicrotask(step);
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
