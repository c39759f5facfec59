// How a past step is written for the model. Models copy these lines into their replies, so the parser needs to
// recognise them too. Both sides are built here from the same words.
//
//   1. click(3) -> ok
//   2. (no action) -> Your reply held no action: …
import { escapeRegExp } from '../base/text.js';
import type { PageChange } from '../browser/driver-types.js';

const NO_ACTION = '(no action)';
const ARROW = ' -> ';
const FAILED = 'failed';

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

export const historyLine = (number: number, action: string | undefined, result: string): string =>
  `${number}. ${action ?? NO_ACTION}${ARROW}${result}`;

/** A copied line for a reply that held no action. The advice in it has an example call, which must not be run. */
export const COPIED_ADVICE = new RegExp(`^.{0,8}${escapeRegExp(NO_ACTION + ARROW)}.*$`, 'gm');

/** What follows a call that was copied from the history. */
export const COPIED_RESULT = new RegExp(`${ARROW}(?:${OK}|${FAILED})`, 'y');
