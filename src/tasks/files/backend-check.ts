// The parts of a check that ask the backend: `request` with `json`, and `run`. As for the other parts, a backend in
// the wrong state fails the model, and a check that cannot run throws:
//
//   request: GET /api/orders/17   // 404: the order was not made, so the model failed
//                                 // 500, or a redirect to the sign-in page: nothing is known, so it is an error
import { stripVTControlCharacters } from 'node:util';
import type { Page } from 'playwright';
import { messageOf } from '../../base/errors.js';
import { oneLine } from '../../base/redaction.js';
import { truncate } from '../../base/text.js';
import { mapStrings, parseJson } from '../../base/values.js';
import { jsonDifferences } from '../compare/json.js';
import { fill, type HookRun, runShellCommand, sendRequest } from './hooks.js';
import type { CheckEntry, EndContext } from './schema.js';
import { hideCredentials } from './variables.js';

const LONGEST_QUOTE = 400;
const NOT_THERE = [404, 410];

export interface CheckContext extends HookRun, EndContext {
  /** The Authorization header that the episode's pages last sent to each origin. */
  authorizations: Map<string, string>;
  /** If the task has a `login`: opens the first page again, signed in. */
  onSignedInPage?<T>(use: (page: Page) => Promise<T>): Promise<T>;
}

const needsLogin = ({ status }: Response): boolean => status >= 300 && status < 404 && status !== 400;

async function ask(check: CheckEntry & { request: string }, context: CheckContext): Promise<Response> {
  const sendAs = (page: Page): Promise<Response> =>
    sendRequest(check, context, async (url) => {
      const cookies = await page.context().cookies(url.href);
      const cookie = cookies.map(({ name, value }) => `${name}=${value}`).join('; ');
      const authorization = context.authorizations.get(url.origin);
      return {
        accept: 'application/json, */*',
        ...(cookie && { cookie }),
        ...(authorization && { authorization }),
      };
    });
  const response = await sendAs(context.page);
  // An agent that signs out must still be scored.
  return needsLogin(response) && context.onSignedInPage ? context.onSignedInPage(sendAs) : response;
}

/** What a function makes of a reply. It may return false, or throw as `expect` does. */
async function functionFailure(test: () => unknown, quotedReply: string): Promise<string | undefined> {
  try {
    const result = await test();
    // Undefined fails the check, since `list.find(…)` returns it when there is no match.
    return result ? undefined : `check.json gave ${String(result)} for ${quotedReply}`;
  } catch (error) {
    const text = stripVTControlCharacters(String(error));
    // Reading a field of something that is not there shows that the reply lacks it.
    if (/^(Assertion)?Error\b|^TypeError: .*\b(null|undefined)\b/.test(text)) return oneLine(text);
    throw new Error(`its json function threw ${text}`, { cause: error });
  }
}

async function requestFailure(
  check: CheckEntry & { request: string },
  context: CheckContext,
): Promise<string | undefined> {
  const { json } = check;
  const { values, secrets, copy } = context;
  const name = fill(check.request, values);
  const response = await ask(check, context);
  const body = await response.text().then((text) => copy?.withoutPort(text) ?? text);
  if (NOT_THERE.includes(response.status)) return `${name}: expected status 200, found ${response.status}.`;
  if (!response.ok) {
    const remedy = context.onSignedInPage
      ? "; if it takes a token and not the login's cookies, add headers: { Authorization: 'Bearer ${API_TOKEN}' }"
      : '; give the task a login, an Authorization in headers, or the address that answers';
    const advice = needsLogin(response) ? remedy : '';
    throw new Error(`${name} was answered with status ${response.status}${advice}`);
  }
  if (json === undefined) return undefined;
  const quote = (text: string): string => truncate(oneLine(secrets.hide(text)), LONGEST_QUOTE);
  const found = parseJson(body);
  if (found === undefined)
    throw new Error(
      `the reply to ${name} is not JSON, but starts ${JSON.stringify(quote(body).slice(0, 60))}`,
    );
  if (typeof json === 'function') {
    const failure = await functionFailure(() => json(found, context), quote(body));
    return failure && `${name}: ${quote(failure)}.`;
  }
  const expected = mapStrings(json, (text) => secrets.reveal(fill(text, values)));
  const differences = jsonDifferences(expected, found, (text) => secrets.hide(text));
  return differences.length > 0 ? `${name}: ${differences.join('; ')}.` : undefined;
}

async function commandFailure(command: string, context: CheckContext): Promise<string | undefined> {
  // No variable can hold a zero byte.
  const values = { ...context.values, answer: context.answer.replaceAll('\0', '').slice(0, 10_000) };
  const output = stripVTControlCharacters(await runShellCommand(command, { ...context, values }));
  const last = hideCredentials(context.secrets.hide(output.split('\n').at(-1)!.trim()), context.folder);
  if (/^pass$/i.test(last)) return undefined;
  const failure = /^fail(?:$|\s*[:：]\s*(.*))/i.exec(last);
  if (failure) return `check.run failed: ${truncate(failure[1] || 'it gave no reason.', LONGEST_QUOTE)}`;
  throw new Error(
    `its last line must be "pass" or "fail: REASON", not ${JSON.stringify(truncate(last, 100))}`,
  );
}

/** A sentence for each of the parts `request` and `run` that does not hold. */
export async function backendFailures(check: CheckEntry, context: CheckContext): Promise<string[]> {
  const { request, run } = check;
  const cannotRun =
    (part: string) =>
    (error: unknown): never => {
      throw new Error(context.secrets.hide(`check.${part} cannot run: ${messageOf(error)}.`));
    };
  return [
    request && (await requestFailure({ ...check, request }, context).catch(cannotRun('request'))),
    run && (await commandFailure(run, context).catch(cannotRun('run'))),
  ].filter((failure) => typeof failure === 'string');
}
