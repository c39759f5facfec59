// Turns a task file's `app` entry into the pool of its copies. Nothing starts until a task is opened.
import { realpathSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { FieldError } from '../../base/field-errors.js';
import { SHORTEST_SECRET } from '../../base/redaction.js';
import { SECRET_PLACEHOLDER, Secrets } from '../../runtime/privacy/secrets.js';
import { AppPool } from '../app/pool.js';
import { isInside } from '../public-files.js';
import { pathFrom } from './address.js';
import type { AppEntry } from './schema.js';
import type { TaskFileContext } from './task.js';
import { hideCredentials, secretsIn, valueOf } from './variables.js';

/** Anything shorter is a stand-in such as `none`, which other variables may hold by chance. */
const SHORTEST_KEY = 12;
const SET_FOR_EACH_COPY = ['PORT', 'ROUTEBENCH_DATA'];

/** This process's variables without routebench's keys, under any name. */
function withoutKeys(keyVariables: string[]): NodeJS.ProcessEnv {
  const isOurs = (name: string): boolean => /^ROUTEBENCH_\w*(KEY|PASSWORD)$/.test(name);
  const names = [...keyVariables, 'ROUTEBENCH_API_KEY', ...Object.keys(process.env).filter(isOurs)];
  const keys = names
    .map((name) => process.env[name]?.trim() ?? '')
    .filter((key) => key.length >= SHORTEST_KEY);
  const aliases = Object.keys(process.env).filter((name) =>
    keys.some((key) => process.env[name]!.includes(key)),
  );
  // Blank, not absent: libraries that load `.env` fill in only what is absent.
  return { ...process.env, ...Object.fromEntries([...names, ...aliases].map((name) => [name, ''])) };
}

function dataPath(typed: string, folder: string): string {
  const path = pathFrom(folder, typed, ['data']);
  if (!isInside(realpathSync(path), realpathSync(folder))) return path;
  throw new FieldError(
    ['data'],
    'it holds the task file; give the data a folder of its own, such as ./seed.',
  );
}

function readyPath(typed: string): string {
  // Playwright's `webServer` takes a whole address, whose port means nothing here.
  const path = typed.trim().replace(/^(GET +)?(https?:\/\/)?((localhost|127\.0\.0\.1)(:[^/]*)?)?/, '');
  if (!path.includes('//')) return path.replace(/^\/?/, '/');
  throw new FieldError(['ready'], 'give a path on the app, such as /health.');
}

export function loadApp(entry: AppEntry, context: TaskFileContext): AppPool {
  const { run, ready = '/', timeout = 60 } = entry;
  const { file, writtenAt, environment, hidden, keyVariables, withheld } = context;
  // A shell would take the whole line for the name of a program.
  if (/^\S+[\xa0\u3000]/.test(run))
    throw new FieldError(['run'], 'it has a wide or no-break space; type a plain one.');
  const folder = resolve(dirname(file));
  const data = entry.data === undefined ? undefined : dataPath(entry.data, folder);
  if (data) withheld.add(data);
  const env = Object.entries(entry.env ?? {}).map(([name, value]): [string, string] => [
    name,
    String(value).replace(SECRET_PLACEHOLDER, (slot, used: string) =>
      SET_FOR_EACH_COPY.includes(used) ? slot : valueOf(used, 'env', environment),
    ),
  ]);
  const given = secretsIn(JSON.stringify(entry.env ?? {}))
    .filter((name) => !SET_FOR_EACH_COPY.includes(name))
    .map((name): [string, string] => [valueOf(name, 'env', environment), name])
    .filter(([value]) => value.length >= SHORTEST_SECRET);
  const secrets = new Secrets({}, hidden);
  return new AppPool({
    writtenAt,
    folder,
    run,
    timeout,
    data,
    ready: readyPath(ready),
    inherited: withoutKeys(keyVariables),
    env: Object.fromEntries(env),
    secrets: { hide: (log) => hideCredentials(secrets.hide(log), folder, given) },
  });
}
