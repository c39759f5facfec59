import { type Answer, date, number, text, version } from '../answers.js';

const CURRENCIES = ['$', '€', '£', '¥'];

/** Whether text is a quantity. 007, 1e3 and a 20-digit id are codes, which a number would not keep whole. */
export function isPlainNumber(typed: string): boolean {
  return /^-?(0|[1-9]\d*)(\.\d+)?$/.test(typed) && typed.replace(/\D/g, '').length <= 15;
}

/** 1.10 is a number as a price, and text as a version. */
export const asksForVersion = (goal: string): boolean => /\b(version|release)\b|版本/i.test(goal);

/** What the goal calls the answer: "report the order total" lets it be given as "order total: 7". */
function namesIn(goal: string): string[] {
  const asked =
    /\b(?:report|what (?:is|was)|what's|give|find|read|tell me) (?:the|its|their) ((?:\p{L}+ ?){1,3})/giu;
  return [...goal.matchAll(asked)].flatMap(([, phrase = '']) => {
    const words = phrase
      .split(/ (?:of|for|in|on|at|to|and|that|from|with|by)\b/)[0]!
      .trim()
      .split(' ');
    return [words.join(' '), ...words.slice(-1)];
  });
}

/** How an answer is compared with a value from a task file. */
export function expectedAnswer(value: string | number, goal: string, units?: string[]): Answer {
  const names = namesIn(goal);
  if (typeof value === 'number') {
    const counted = /\bhow many (\p{L}+)/iu.exec(goal)?.[1];
    const things = counted
      ? [counted, counted.replace(/s$/, '')]
      : [...CURRENCIES, ...(/%|percent/i.test(goal) ? ['%'] : [])];
    return number(value, units ?? things, ...names);
  }
  if (/^\d{4}-(0[1-9]|1[0-2])-[0-3]\d$/.test(value)) return date(value, ...names);
  return /^\d+(\.\d+)+$/.test(value) && asksForVersion(goal)
    ? version(value, ...names)
    : text(value, ...names);
}
