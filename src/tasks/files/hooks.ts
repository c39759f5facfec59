// Runs a task's `setup` and `reset`. Each is a command, a request or a function. For example,
// `setup: { run: node seed.js }` may print {"order": "A-17"}, which then fills `{order}` in the goal.
import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { messageOf } from '../../base/errors.js';
import type { Secrets } from '../../runtime/privacy/secrets.js';
import type { AppCopy } from '../app/copy.js';
import { APP_ORIGIN } from '../app/proxy.js';
import type { Hook, HookContext, Values } from './schema.js';
import { hideCredentials } from './variables.js';
import { parseJson } from '../../base/values.js';

const TIMEOUT_S = 120;
/** A `{name}` that a value from `setup` fills. `${NAME}` is a secret, and does not match. */
export const VALUE_SLOT = /(?<!\$)\{([A-Za-z_]\w*)\}/g;

/** What an episode's hooks and checks run with. */
export interface HookRun extends HookContext {
  folder: string;
  /** The task's first page, as the browser knows it. */
  url: string;
  secrets: Secrets;
  copy?: AppCopy;
}

/** The address at which a program other than the browser reaches a page. */
const direct = (address: string, copy?: AppCopy): string =>
  copy && address.startsWith(`${APP_ORIGIN}/`) ? address.replace(APP_ORIGIN, copy.origin) : address;

/** The text with the values that `setup` gave, each written by `write`. */
export function fill(
  text: string,
  values: Values,
  write: (value: string | number) => string = String,
): string {
  return text.replace(VALUE_SLOT, (slot, name: string) =>
    Object.hasOwn(values, name) ? write(values[name]!) : slot,
  );
}

/** Whether a hook's own text asks for a value from `setup`. A script or a function may use one without showing it. */
export function usesSetupValues(hook: Hook | undefined): boolean {
  if (typeof hook !== 'object') return false;
  return 'run' in hook
    ? /ROUTEBENCH_(?!(SEED|URL|DATA)\b)/.test(hook.run)
    : JSON.stringify(hook).search(VALUE_SLOT) >= 0;
}

/** What a command prints. Values and secrets reach it as variables, so that none is read as shell code. */
export async function runShellCommand(
  command: string,
  { folder, seed, url, values, secrets, copy }: HookRun,
): Promise<string> {
  const given = Object.entries({ ...values, seed, url: direct(url, copy) }).map(
    ([name, value]) => [`ROUTEBENCH_${name.toUpperCase()}`, String(value)] as const,
  );
  const env = { ...process.env, ...secrets.values, ...Object.fromEntries(given), ...copy?.variables };
  const line = process.platform === 'win32' ? command.replace(/\$\{(\w+)\}/g, '%$1%') : command;
  const running = promisify(exec)(line, { cwd: folder, env, timeout: TIMEOUT_S * 1000, maxBuffer: 2 ** 26 });
  running.child.stdin?.end();
  try {
    return (await running).stdout.trim();
  } catch (error) {
    const { killed, code, stderr } = error as { killed: boolean; code: unknown; stderr: string };
    const lines = hideCredentials(secrets.hide(stderr), folder).trim().split(/\r?\n/);
    const said = (lines.find((each) => /^\w*error\b/i.test(each)) ?? lines.at(-1))?.slice(0, 300);
    const how = killed ? `was stopped after ${TIMEOUT_S} s` : `exited with ${String(code)}`;
    throw new Error(`the command ${how}${said ? `: ${said}` : ''}`, { cause: error });
  }
}

type RequestEntry = Extract<Hook, { request: string }>;

/** `loginFor` gives the headers that the browser would add for an address. The entry's own outrank them. */
export async function sendRequest(
  hook: RequestEntry,
  { url, values, secrets, copy }: HookRun,
  loginFor?: (url: URL) => Promise<Record<string, string>>,
): Promise<Response> {
  const expand = (text: string): string => secrets.reveal(fill(text, values));
  const [, method = 'GET', address = ''] = /^(?:(\w+)\s+)?(.*)$/s.exec(hook.request) ?? [];
  const isJson = hook.body !== undefined && typeof hook.body !== 'string';
  const target = new URL(secrets.revealInAddress(fill(address, values, encodeURIComponent)), url);
  const headers = new Headers({
    ...(isJson && { 'content-type': 'application/json' }),
    ...(await loginFor?.(target)),
  });
  for (const [name, value] of Object.entries(hook.headers ?? {})) headers.set(name, expand(value));
  const body = isJson
    ? JSON.stringify(hook.body, (_, value: unknown) => (typeof value === 'string' ? expand(value) : value))
    : hook.body && expand(hook.body as string);
  // A redirect may lead to a sign-in page, which would pass for success, or take the headers to another site.
  return fetch(direct(target.href, copy), {
    method: method.toUpperCase(),
    headers,
    body: body as string | undefined,
    redirect: 'manual',
    signal: AbortSignal.timeout(TIMEOUT_S * 1000),
  }).catch((error: Error) => {
    const reason =
      error.name === 'TimeoutError' ? `no answer in ${TIMEOUT_S} s` : messageOf(error.cause ?? error);
    throw new Error(`${hook.request}: ${reason}`);
  });
}

async function send(hook: RequestEntry, hookRun: HookRun): Promise<string> {
  const response = await sendRequest(hook, hookRun);
  const reply = await response.text();
  if (!response.ok) throw new Error(`${hook.request} was answered with status ${response.status}`);
  return reply;
}

/** The JSON object that is all of an output, or its last line. Anything else is a log. */
function objectIn(output: string): unknown {
  return parseJson(output) ?? parseJson(output.slice(output.lastIndexOf('\n') + 1));
}

/** Runs `setup` or `reset`, and returns the values that it gave. */
export async function runHook(name: string, hook: Hook | undefined, hookRun: HookRun): Promise<Values> {
  if (!hook) return {};
  try {
    const result =
      typeof hook === 'function'
        ? await hook(hookRun)
        : objectIn(await ('run' in hook ? runShellCommand(hook.run, hookRun) : send(hook, hookRun)));
    const entries = typeof result === 'object' && result !== null ? Object.entries(result) : [];
    return Object.fromEntries(entries.filter(([, value]) => /^(string|number)$/.test(typeof value)));
  } catch (error) {
    // eslint-disable-next-line preserve-caught-error -- the cause may hold a secret
    throw new Error(
      hideCredentials(hookRun.secrets.hide(`${name} failed: ${messageOf(error)}`), hookRun.folder),
    );
  }
}
