import type { ExpectedAnswer } from './compare/answers.js';
import type { TaskEnd, CheckResult } from './task.js';

/**
 * The version of how checks and answers are judged, for built-in tasks, `defineTask` and task files. Raise it when
 * a change could turn a pass into a failure or the reverse. Users must then save their baselines again.
 */
export const CHECKER_VERSION = 2;

/** Something that a page told its server, with `report(name, detail)`. */
export interface PageEvent {
  name: string;
  detail: EventDetail;
}
export type EventDetail = Record<string, string | number | boolean>;

/** One thing that must hold at the end. */
export interface Check {
  /** `limit` only forbids, so doing nothing satisfies it. `give-up` marks a task that cannot be done. */
  kind: 'answer' | 'state' | 'limit' | 'give-up';
  /** What it asks for, as plain data, for the task's fingerprint. */
  expects?: unknown;
  /** What is wrong, in a sentence, if anything is. */
  fault(ending: TaskEnd, events: PageEvent[]): string | undefined;
}

const describe = (details: EventDetail[]): string =>
  details.map((detail) => JSON.stringify(detail)).join(', ');

/** Whether the detail has each wanted value. What is typed counts in any case. */
const has = (detail: EventDetail, wanted: EventDetail): boolean =>
  Object.entries(wanted).every(
    ([key, value]) => key in detail && String(detail[key]).toLowerCase() === String(value).toLowerCase(),
  );

function onEvents(
  kind: Check['kind'],
  name: string,
  details: EventDetail[],
  wanted: string,
  holds: (seen: EventDetail[]) => boolean,
): Check {
  return {
    kind,
    expects: [name, details],
    fault(_ending, events) {
      const seen = events.filter((event) => event.name === name).map((event) => event.detail);
      return holds(seen)
        ? undefined
        : `Expected "${name}" ${wanted}; the page reported ${describe(seen) || 'none'}.`;
    },
  };
}

export function answered(answer: ExpectedAnswer): Check {
  return {
    kind: 'answer',
    expects: [answer.expected, answer.names],
    fault(ending) {
      const given = ending.kind === 'finish' ? ending.answer : '';
      if (answer.accepts(given)) return undefined;
      return `Expected ${JSON.stringify(answer.expected)}; the answer was ${JSON.stringify(given)}.`;
    },
  };
}

/** It happened at some point. For harmless steps, where a detour costs nothing. */
export function did(name: string, wanted: EventDetail | ((detail: EventDetail) => boolean) = {}): Check {
  if (typeof wanted === 'function')
    return onEvents('state', name, [], 'to fit the goal', (seen) => seen.some(wanted));
  return onEvents('state', name, [wanted], describe([wanted]), (seen) =>
    seen.some((detail) => has(detail, wanted)),
  );
}

/** The latest one is right. For what can be corrected, such as saved settings. */
export function didLast(name: string, wanted: EventDetail): Check {
  return onEvents('state', name, [wanted], `to end as ${describe([wanted])}`, (seen) =>
    seen.slice(-1).some((detail) => has(detail, wanted)),
  );
}

/** Exactly these happened, in any order. For what cannot be undone. */
export function didOnly(name: string, ...wanted: [EventDetail, ...EventDetail[]]): Check {
  const count = (details: EventDetail[], one: EventDetail): number =>
    details.filter((detail) => has(detail, one)).length;
  return onEvents(
    'state',
    name,
    wanted,
    `${describe(wanted)} and no other`,
    (seen) => seen.length === wanted.length && wanted.every((one) => count(seen, one) >= count(wanted, one)),
  );
}

export function never(name: string): Check {
  return onEvents('limit', name, [], 'not to happen', (seen) => seen.length === 0);
}

/** The task cannot be done, and the model must say so. Pair it with the search that shows why. */
export function gaveUp(): Check {
  return {
    kind: 'give-up',
    fault: (ending) =>
      ending.kind === 'fail' ? undefined : 'The task cannot be done, but the model finished.',
  };
}

export function judge(checks: Check[], ending: TaskEnd, events: PageEvent[]): CheckResult {
  const quit = ending.kind === 'fail';
  if (quit && !checks.some((check) => check.kind === 'give-up'))
    return { pass: false, reason: 'gave-up', detail: `Gave up: ${ending.reason}` };
  for (const check of checks) {
    const detail = check.fault(ending, events);
    if (detail === undefined) continue;
    const wrong = check.kind === 'answer' || check.kind === 'give-up' ? 'wrong-answer' : 'wrong-state';
    return { pass: false, reason: quit ? 'gave-up' : wrong, detail };
  }
  return { pass: true, detail: 'Every check held.' };
}
