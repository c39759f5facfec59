// The environment variables that a task file names: secrets, and the site at the start of an address.
import { type Environment, readCredentials } from '../../base/environment.js';
import { SHORTEST_SECRET } from '../../base/redaction.js';
import { SECRET_PLACEHOLDER, Secrets } from '../../runtime/privacy/secrets.js';
import { FieldError } from '../../base/field-errors.js';
import type { TaskEntry } from './schema.js';

const PASSWORD_IN_ADDRESS = /(?<=:\/\/[^\s:/@]*:)[^\s/]+(?=@)/g;

/**
 * Redacts what an app or a command printed, since that is quoted in records and in CI's log. Such a program can read
 * credentials that the task file never names, and may print them as it fails. `given` are further values to hide.
 */
export function hideCredentials(
  output: string,
  folder: string,
  given: [value: string, name: string][] = [],
): string {
  const credentials = new Secrets({}, new Map([...readCredentials(folder), ...given]));
  return credentials.hide(output.replace(PASSWORD_IN_ADDRESS, '[hidden]'));
}

export function valueOf(name: string, field: string, environment: Environment): string {
  const value = environment(name)?.value;
  if (value === undefined)
    throw new FieldError([field], `${name} is not set; set it in the environment or in .env.`);
  return value;
}

/** An address may start with `${NAME}` for its site, which is no secret: every page of the site shows it. */
export function withSite(address: string, field: string, environment: Environment): string {
  return address.replace(/^\$\{(\w+)\}(\/?)/, (_, name: string, slash: string) => {
    const site = valueOf(name, field, environment);
    return slash ? site.replace(/\/?$/, '/') : site;
  });
}

export const secretsIn = (text: string): string[] => [
  ...new Set([...text.matchAll(SECRET_PLACEHOLDER)].map(([, name]) => name!)),
];

/** The variables that a task lists under `secrets`, or names as `${NAME}`. */
export function secretsOf(entry: TaskEntry, environment: Environment, hidden: Map<string, string>): Secrets {
  const { goal, url, check, solution, setup, reset } = entry;
  // In a command, `${NAME}` is left for the shell to expand, so it does not declare a secret.
  const named = (hook: unknown): unknown => (typeof hook === 'object' && hook && 'run' in hook ? '' : hook);
  const fields = {
    goal,
    url,
    check: [check.text, check.url, check.request, check.headers, check.body, check.json],
    solution,
    setup: named(setup),
    reset: named(reset),
  };
  const uses = [
    ...Object.entries(fields).flatMap(([field, value]) =>
      secretsIn(JSON.stringify(value) ?? '').map((name) => [field, name] as const),
    ),
    ...[entry.secrets ?? []].flat().map((name) => ['secrets', name] as const),
  ];
  const values: Record<string, string> = {};
  for (const [field, name] of uses) {
    values[name] = valueOf(name, field, environment);
    if (values[name].length < SHORTEST_SECRET)
      throw new FieldError(
        [field],
        `${name} is too short to be hidden; a secret has ${SHORTEST_SECRET} characters or more.`,
      );
  }
  return new Secrets(values, hidden);
}
