// How a past step is written for the model. Models copy these lines into their replies, so the parser needs to
// recognise them too. Both sides are built here from the same words.
//
//   1. click(3) -> ok
//   2. (no action) -> Your reply held no action: …
//   - type(4, "tea") -> not run: the page had changed
import { escapeRegExp } from '../base/text.js';
import type { PageChange } from '../browser/driver-types.js';

const NO_ACTION = '(no action)';
const ARROW = ' -> ';
const FAILED = 'failed';
const NOT_RUN = 'not run';

/** The result of an action that did what was asked. */
export const OK = 'ok';

const NO_CHANGE = `${OK}, but nothing changed`;
const RESULTS: Record<PageChange, string> = {
  changed: OK,
  none: NO_CHANGE,
  'focus-only': `${NO_CHANGE} except the focus`,
  'background-only': `${NO_CHANGE} except the focus or what was changing anyway`,
};

/** The result of an action that was done, by what it did to the page. */
export const resultOf = (change: PageChange): string => RESULTS[change];

/** The result of one that could not be done. */
export const failed = (why: string): string => `${FAILED}: ${why}`;

export const isFailure = (result: string): boolean => result.startsWith(failed(''));

/** The result of one that was skipped, because its reply's actions were stopped before it. */
export const notRun = (why: string): string => `${NOT_RUN}: ${why}`;

interface HistoryEntry {
  action?: string;
  result: string;
  skipped?: boolean;
}

/** The lines of each reply's actions. Those that count towards the step limit are numbered. */
export function historyLines(replies: HistoryEntry[][]): string[][] {
  let number = 0;
  const line = ({ action, result, skipped }: HistoryEntry): string =>
    `${skipped ? '-' : `${++number}.`} ${action ?? NO_ACTION}${ARROW}${result}`;
  return replies.map((actions) => actions.map(line));
}

/** A copied line for a reply that held no action. The advice in it has an example call, which must not be run. */
export const COPIED_ADVICE = new RegExp(`^.{0,8}${escapeRegExp(NO_ACTION + ARROW)}.*$`, 'gm');

/** What follows a call that was copied from the history. */
export const COPIED_RESULT = new RegExp(`${ARROW}(?:${OK}|${FAILED}|${NOT_RUN})`, 'y');
