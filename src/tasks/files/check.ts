// Runs the `check` of a task file. A check that finds the page wrong fails the model. A check that cannot run
// throws, which makes the episode an error:
//
//   js: document.querySelector('#done').checked   // no such element: the model failed
//   js: documnet.title == 'Done'                  // cannot run: the task file is at fault
import { unescape } from 'node:querystring';
import { inspect } from 'node:util';
import { Script } from 'node:vm';
import { messageOf } from '../../base/errors.js';
import { type FieldPath, FieldError } from '../../base/field-errors.js';
import { escapeRegExp } from '../../base/text.js';
import { within } from '../../browser/timeouts.js';
import { shownText } from '../../runtime/login/shown.js';
import { maskedTexts } from '../../runtime/privacy/masking.js';
import { answered } from '../checks.js';
import { answerToGoal } from '../compare/answers.js';
import { isPlainNumber } from '../compare/numbers.js';
import { containsText } from '../compare/text.js';
import type { TaskEnd, CheckResult } from '../task.js';
import { backendFailures, type CheckContext } from './backend-check.js';
import { fill, runShellCommand, VALUE_SLOT } from './hooks.js';
import type { CheckEntry } from './schema.js';

const SCRIPT_TIMEOUT_MS = 30_000;

type AnswerEntry = NonNullable<CheckEntry['answer']>;

/** The source of a function that runs `js`, which is an expression, or statements with a `return`. */
export function compile(js: string, field: FieldPath): string {
  const bodies = [`return (${js.trim().replace(/;$/, '')}\n)`, ...(/\breturn\b/.test(js) ? [js] : [])];
  let problem = '';
  for (const source of bodies.map((body) => `async (values) => {${body}\n}`))
    try {
      new Script(source);
      return source;
    } catch (error) {
      problem = messageOf(error);
    }
  const fix = /[“”‘’]/.test(js)
    ? 'type straight quotes'
    : 'write one expression, or statements with a return';
  throw new FieldError(field, `it does not parse (${problem}); ${fix}.`);
}

/** What a script returned, or the error that shows that the page lacks what it looked for. */
interface ScriptResult {
  value?: unknown;
  missing?: string;
}

/** What JavaScript says when a script uses an element or a stored value that is not there, and Playwright when it waits for one. */
const MISSING =
  /^TypeError: .*(\bnull\b|\bundefined\b|is not iterable|is not of type '\w*(Element|Node)')|^SyntaxError: "undefined" is not valid JSON|^TimeoutError: /;

function missingOrThrow(part: string, thrown: string): ScriptResult {
  if (MISSING.test(thrown)) return { missing: messageOf(thrown) };
  const fix = thrown.startsWith('ReferenceError')
    ? 'mend the name, or write window.NAME if only some pages define it'
    : 'mend it, so that it gives a value on any page';
  throw new Error(`${part} cannot run (${messageOf(thrown)}); ${fix}.`);
}

async function runScript(
  part: string,
  script: string | ((context: CheckContext) => unknown),
  context: CheckContext,
  convert = '',
): Promise<ScriptResult> {
  const { page, values } = context;
  if (!/^https?:/.test(page.url())) return { missing: `the last page is ${page.url()}` };
  if (typeof script === 'function')
    try {
      return { value: await script(context) };
    } catch (error) {
      // Playwright wraps what the page threw in an error of its own.
      return missingOrThrow(part, String(error).replace(/^Error: [\w.$]+: (?=\w+Error: )/, ''));
    }
  const call = `(${compile(script, [])})(${JSON.stringify(values)}).then((v) => typeof v === 'function' ? v() : v)`;
  const { value, thrown } = await within(
    SCRIPT_TIMEOUT_MS,
    page.evaluate<{ value?: unknown; thrown?: string }>(
      `${call}.then((v) => ({ value: ${convert}(v) }), (e) => ({ thrown: String(e) }))`,
    ),
  );
  if (thrown === undefined) return { value };
  // A plain Error comes from the script's own `throw`, which is its way to say no.
  return thrown.startsWith('Error: ') ? { missing: messageOf(thrown) } : missingOrThrow(part, thrown);
}

async function computeAnswer(answer: AnswerEntry, context: CheckContext): Promise<ScriptResult> {
  if (typeof answer === 'number') return { value: answer };
  if (typeof answer === 'string') return { value: fill(answer, context.values) };
  if (typeof answer === 'function') return runScript('check.answer', answer, context);
  if ('js' in answer) return runScript('check.answer', answer.js, context);
  if ('number' in answer) return { value: answer.number };
  if ('text' in answer) return { value: fill(answer.text, context.values) };
  const value = await runShellCommand(answer.run, context).catch((error: unknown) => {
    throw new Error(`check.answer could not be computed: ${messageOf(error)}`);
  });
  return { value };
}

/** Digits that the author put in quotes are text. Digits that were computed are a number, unless marked as text. */
function keepsDigits(answer: AnswerEntry): boolean {
  if (typeof answer === 'string') return answer.replace(VALUE_SLOT, '') !== '';
  return typeof answer === 'object' && ('text' in answer || ('as' in answer && answer.as === 'text'));
}

async function checkAnswer(answer: AnswerEntry, goal: string, context: CheckContext): Promise<CheckResult> {
  const { value, missing } = await computeAnswer(answer, context);
  // An agent that ends on the wrong page, or never made the thing asked about, leaves nothing to compute.
  if (!(typeof value === 'string' && value.trim()) && !Number.isFinite(value)) {
    const got = missing ?? inspect(value, { depth: 0, breakLength: Infinity });
    return { pass: false, reason: 'wrong-state', detail: `check.answer gave no text or number, but ${got}.` };
  }
  // The model knows a secret only by its name.
  const written = context.secrets.hide(String(value).trim());
  const isNumber = typeof value === 'number' || (isPlainNumber(written) && !keepsDigits(answer));
  // Arithmetic leaves rounding errors in a fraction's last digits.
  const rounded = Number.isInteger(Number(value)) ? Number(value) : Number(Number(value).toPrecision(15));
  const units = typeof answer === 'object' && 'unit' in answer ? [answer.unit].flat() : undefined;
  const expected = answerToGoal(isNumber ? rounded : written, goal, units);
  const detail = answered(expected).fault({ kind: 'finish', answer: context.answer }, []);
  if (detail === undefined) return { pass: true, detail: '' };
  const isMasked = containsText(maskedTexts(context.page).join('\n'), written);
  const unquoted = `Expected a value from a masked part; the answer was ${JSON.stringify(context.answer)}.`;
  return { pass: false, reason: 'wrong-answer', detail: isMasked ? unquoted : detail };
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

/** A sentence for each part but `answer` that does not hold. */
export async function stateFailures(check: CheckEntry, context: CheckContext): Promise<string[]> {
  const { text = [], url, js } = check;
  const { page, values, secrets } = context;
  const wanted = [text].flat().map((words) => fill(words, values));
  const shown = wanted.length > 0 ? await shownText(page) : '';
  const failures = wanted
    .filter((words) => !containsText(shown, secrets.reveal(words)))
    .map((words) => `The final page does not show ${JSON.stringify(words)}.`);
  if (url && !isAt(page.url(), secrets.revealInAddress(fill(url, values, encodeURIComponent)), context.url))
    failures.push(
      `Expected to end at ${fill(url, values)}; it ended at ${page.url().replace(new URL(context.url).origin, '')}.`,
    );
  if (js) {
    const { value, missing } = await runScript('check.js', js, context, 'Boolean');
    if (!value) failures.push(missing ? `check.js was false (${missing}).` : 'check.js was false.');
  }
  return [...failures, ...(await backendFailures(check, context))];
}

export async function runCheck(
  check: CheckEntry,
  goal: string,
  ending: TaskEnd,
  hookRun: CheckContext,
): Promise<CheckResult> {
  if (ending.kind === 'fail') return { pass: false, reason: 'gave-up', detail: `Gave up: ${ending.reason}` };
  const context = { ...hookRun, answer: ending.kind === 'finish' ? ending.answer : '' };
  const { answer } = check;
  const failures = await stateFailures(check, context);
  if (failures.length > 0) {
    // Run only for its errors, so that the trial before a run finds a script that cannot run.
    if (typeof answer === 'object' && 'js' in answer) await computeAnswer(answer, context);
    return { pass: false, reason: 'wrong-state', detail: hookRun.secrets.hide(failures.join(' ')) };
  }
  const result = answer === undefined ? undefined : await checkAnswer(answer, goal, context);
  if (result && !result.pass) return { ...result, detail: hookRun.secrets.hide(result.detail) };
  const parts = Object.keys(check).map((name) => `check.${name}`);
  return { pass: true, detail: `Every check held: ${parts.join(', ')}.` };
}
