// Checks what a user adds to every request: extra body fields (`--param`) and headers (`--header`).
// A header's value may be a secret, so no message quotes one.
import { type Environment, readCredentials } from '../base/environment.js';
import { UsageError } from '../base/errors.js';
import { Redactor } from '../base/redaction.js';
import { LIMIT_FIELDS } from './providers/request-body.js';

/** Fields that hold the request itself, or change the form of its reply. */
const OUR_FIELDS = ['model', 'messages', 'input', 'system', 'instructions', 'tools', 'stream', 'background'];
const OUR_HEADERS = /^(host|connection|content-(length|type)|transfer-encoding|keep-alive|upgrade|expect)$/i;
const VARIABLE = /\$\{(\w+)\}/g;

export function checkParams(params: Record<string, unknown> = {}): void {
  for (const key of Object.keys(params)) {
    const [field = ''] = key.split('.');
    const refuse = (problem: string): UsageError =>
      new UsageError((option) => `${option} cannot set ${JSON.stringify(key)}: ${problem}.`, {
        option: '--param',
      });
    if (!/^[\w-]+(\.[\w-]+)*$/.test(key)) throw refuse('name a field, such as top_p or provider.order');
    if (OUR_FIELDS.includes(field)) throw refuse('routebench writes that field itself');
    if (LIMIT_FIELDS.includes(field))
      throw new UsageError((option) => `Set the limit on a reply with ${option}, not as ${key}.`, {
        option: '--max-output',
      });
  }
}

/** A field's value goes into `run.json`, baselines, reports and the queue, so it may not be a key or a password. */
export function refuseCredentials(params: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(params)) {
    const text = JSON.stringify({ [key]: value });
    const isNamedSo = /(api_?key|secret|password|authorization|access_?token)":"/i.test(text);
    if (isNamedSo || new Redactor(readCredentials()).find(JSON.stringify(value)).length > 0)
      throw new UsageError(
        `--param ${key} holds a key or a password, which the run would store; send it with --header, whose values are never stored.`,
      );
  }
}

/** The headers with each `${NAME}` filled in from the environment, and the values that were filled in. */
export function resolveHeaders(
  written: Record<string, string> = {},
  environment: Environment,
): { headers: Record<string, string>; secrets: string[] } {
  const secrets: string[] = [];
  const refuse = (problem: string): UsageError =>
    new UsageError((option) => `In ${option}, ${problem}.`, { option: '--header' });
  const headers = Object.entries(written).map(([name, template]) => {
    if (!/^[\w.-]+$/.test(name)) throw refuse('a name may hold only letters, digits and hyphens');
    if (OUR_HEADERS.test(name)) throw refuse(`${name} cannot be set`);
    const value = template.trim().replace(VARIABLE, (_, variable: string) => {
      const found = environment(variable);
      if (!found)
        throw refuse(`${name} needs the variable ${variable}; set it in the environment or in .env`);
      secrets.push(found.value);
      return found.value;
    });
    if (!/^[ -~]+$/.test(value))
      throw refuse(`the value of ${name} is empty, or is not plain ASCII on one line`);
    return [name, value] as const;
  });
  return { headers: Object.fromEntries(headers), secrets };
}
