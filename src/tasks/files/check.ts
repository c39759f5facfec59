import { unescape } from 'node:querystring';
import { inspect } from 'node:util';
import { Script } from 'node:vm';
import type { Page } from 'playwright';
import { within } from '../../browser/deadline.js';
import { messageOf } from '../../base/errors.js';
import { escapeRegExp } from '../../base/text.js';
import { shows } from '../../runtime/login/shown.js';
import { answered } from '../checks.js';
import type { Ending, Verdict } from '../task.js';
import { asksForVersion, expectedAnswer, isPlainNumber } from './expected.js';
import { fill, runCommand, SLOT, type Stage } from './hooks.js';
import { type Field, FieldError } from '../../base/field-errors.js';
import type { CheckEntry, EndContext } from './schema.js';

const SCRIPT_MS = 30_000;

type Failure = Extract<Verdict, { pass: false }> & { detail: string };
type End = Stage & EndContext & { goal: string };

/** The source of a function that runs `js`, which is an expression, or statements with a `return`. */
export function compile(js: string, field: Field): string {
  const bodies = [`return (${js.trim().replace(/;$/, '')}\n)`, ...(/\breturn\b/.test(js) ? [js] : [])];
  let fault = '';
  for (const source of bodies.map((body) => `async (values) => {${body}\n}`))
    try {
      new Script(source);
      return source;
    } catch (error) {
      fault = messageOf(error);
    }
  const fix = /[“”‘’]/.test(js)
    ? 'type straight quotes'
    : 'write one expression, or statements with a return';
  throw new FieldError(field, `it does not parse (${fault}); ${fix}.`);
}

/** What the script gives or throws. Only a broken page makes this itself throw. */
function evaluate(
  js: string,
  { page, values }: End,
  convert = '',
): Promise<{ value?: unknown; thrown?: string }> {
  const call = `(${compile(js, [])})(${JSON.stringify(values)}).then((v) => typeof v === 'function' ? v() : v)`;
  return within(
    SCRIPT_MS,
    page.evaluate(`${call}.then((v) => ({ value: ${convert}(v) }), (e) => ({ thrown: String(e) }))`),
  );
}

async function rightAnswer(answer: NonNullable<CheckEntry['answer']>, end: End): Promise<unknown> {
  if (typeof answer === 'function') return answer(end);
  if (typeof answer === 'number') return answer;
  if (typeof answer === 'string') {
    const [slot, name = ''] = [...answer.matchAll(SLOT)][0] ?? [];
    return slot === answer ? (end.values[name] ?? answer) : fill(answer, end.values);
  }
  if ('number' in answer) return answer.number;
  if ('js' in answer) {
    const { value, thrown } = await evaluate(answer.js, end);
    return thrown === undefined ? value : new Error(thrown);
  }
  const printed = await runCommand(answer.run, end);
  return isPlainNumber(printed) && !asksForVersion(end.goal) ? Number(printed) : printed;
}

async function answerFault(
  answer: NonNullable<CheckEntry['answer']>,
  end: End,
): Promise<Failure | undefined> {
  const value = await rightAnswer(answer, end).catch((error: unknown) => {
    throw new Error(`check.answer could not be computed: ${messageOf(error)}`);
  });
  // An agent that ends on the wrong page, or never made the thing asked about, leaves nothing to compute.
  if (!(typeof value === 'string' && value.trim()) && !Number.isFinite(value)) {
    const got =
      value instanceof Error ? messageOf(value) : inspect(value, { depth: 0, breakLength: Infinity });
    return { pass: false, reason: 'wrong-state', detail: `check.answer gave no text or number, but ${got}.` };
  }
  const units = typeof answer === 'object' && 'unit' in answer ? [answer.unit].flat() : undefined;
  // The model knows a secret only by its name. Arithmetic leaves dust in a number's last digits.
  const right =
    typeof value === 'string' ? end.secrets.hide(value) : Number((value as number).toPrecision(15));
  const detail = answered(expectedAnswer(right, end.goal, units)).fault(
    { kind: 'finish', answer: end.answer },
    [],
  );
  return detail === undefined ? undefined : { pass: false, reason: 'wrong-answer', detail };
}

/** The path must match whole. A query or # part counts only if `wanted` has one. */
export function isAt(address: string, wanted: string, start: string): boolean {
  const typed = wanted.replaceAll('\\', '/').replace(/^\.\//, '');
  const [at, goal] = [new URL(address), new URL(typed, /^[?#]/.test(typed) ? address : new URL('/', start))];
  const fits = (text: string, pattern: string): boolean =>
    new RegExp(`^${pattern.split('*').map(escapeRegExp).join('.*')}$`, 's').test(text);
  const pathOf = ({ pathname }: URL): string => unescape(pathname).replace(/\/(index\.html)?$/, '');
  return (
    (!/^https?:/i.test(typed) || at.origin === goal.origin) &&
    (fits(pathOf(at), pathOf(goal)) || (typed.startsWith('*') && fits(pathOf(at), pathOf(goal).slice(1)))) &&
    [...goal.searchParams].every(([name, value]) =>
      at.searchParams.getAll(name).some((has) => fits(has, value)),
    ) &&
    (!goal.hash || fits(unescape(at.hash), unescape(goal.hash)))
  );
}

async function stateFaults({ text = [], url, js }: CheckEntry, end: End): Promise<string[]> {
  const { page, values, secrets } = end;
  const faults: string[] = [];
  for (const words of [text].flat().map((each) => fill(each, values)))
    if (!(await shows(page, secrets.reveal(words))))
      faults.push(`The final page does not show ${JSON.stringify(words)}.`);
  if (url && !isAt(page.url(), secrets.revealInAddress(fill(url, values, encodeURIComponent)), end.url))
    faults.push(
      `Expected to end at ${fill(url, values)}; it ended at ${page.url().replace(new URL(end.url).origin, '')}.`,
    );
  if (js) {
    const { value, thrown } =
      typeof js === 'string' ? await evaluate(js, end, 'Boolean') : { value: await js(end), thrown: '' };
    if (!value) faults.push(thrown ? `check.js threw ${messageOf(thrown)}.` : 'check.js was false.');
  }
  return faults;
}

export async function judgeEntry(
  check: CheckEntry,
  ending: Ending,
  page: Page,
  stage: Stage & { goal: string },
): Promise<Verdict> {
  if (ending.kind === 'fail') return { pass: false, reason: 'gave-up', detail: `Gave up: ${ending.reason}` };
  const end = { ...stage, page, answer: ending.kind === 'finish' ? ending.answer : '' };
  const faults = await stateFaults(check, end);
  if (faults.length > 0)
    return { pass: false, reason: 'wrong-state', detail: stage.secrets.hide(faults.join(' ')) };
  const fault = check.answer === undefined ? undefined : await answerFault(check.answer, end);
  if (fault) return { ...fault, detail: stage.secrets.hide(fault.detail) };
  return {
    pass: true,
    detail: `Every check held: ${Object.keys(check)
      .map((name) => `check.${name}`)
      .join(', ')}.`,
  };
}
