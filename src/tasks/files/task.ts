import { statSync } from 'node:fs';
import { dirname, parse, resolve } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { taskFingerprint } from '../../base/fingerprint.js';
import { CHECKER_VERSION } from '../checks.js';
import type { Task } from '../task.js';
import { allowedOrigin, type Start, startOf } from './address.js';
import { compile } from './check.js';
import { FieldError } from '../../base/field-errors.js';
import type { PageFiles } from './page-files.js';
import { markUnclean, openScene, type Prepared } from './scene.js';
import type { TaskEntry } from './schema.js';
import { secretsIn, secretsOf, withSite } from './variables.js';

/** What the tasks of a suite have in common. */
export interface Suite {
  pages: PageFiles;
  /** Every secret's value, and its name. */
  hidden: Map<string, string>;
}

/** Where an entry was written. */
export interface Home extends Suite {
  file: string;
  writtenAt: string;
  environment: Environment;
}

/** A model that is not told would take a secret's name for a blank that it must fill. */
function goalOf({ goal }: TaskEntry): string {
  const names = secretsIn(goal).map((name) => `\${${name}}`);
  const hint =
    names.length > 0 ? ` (Type ${names.join(' and ')} just so: the real value is put in for you.)` : '';
  return goal.trim().replace(/\s*\n\s*\n\s*/g, '\n') + hint;
}

/** A live site, or a hook, may hold state that episodes would otherwise change under each other. */
function backEndOf({ shares, setup, reset }: TaskEntry, start: Start, folder: string): string | undefined {
  if (shares !== undefined) return shares || undefined;
  if ('live' in start)
    return new URL(start.live).host.replace(/^www\./, '').replace(/^(127\.0\.0\.1|\[::1\])/, 'localhost');
  return (setup ?? reset) && folder;
}

/** The scripts that a task's commands name. Their data files change as episodes run, and are left out. */
function scriptsOf({ setup, reset, check }: TaskEntry, folder: string): string[] {
  return [setup, reset, check.answer]
    .flatMap((hook) =>
      typeof hook === 'object' && 'run' in hook
        ? (hook.run.match(/[^\s"']{1,200}\.([mc]?[jt]s|py|sh|rb|php|ps1|bat|cmd|sql)\b/g) ?? [])
        : [],
    )
    .map((name) => resolve(folder, name))
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
}

function prepare(given: TaskEntry, { file, environment, hidden }: Home): Prepared {
  if (given.url === undefined)
    throw new FieldError(['url'], 'it is missing; give the page that the task starts on.');
  const folder = resolve(dirname(file));
  const url = withSite(given.url.trim(), 'url', environment);
  const entry = { ...given, url, goal: goalOf(given) };
  const { js, answer } = entry.check;
  if (typeof js === 'string') compile(js, ['check', 'js']);
  if (typeof answer === 'object' && 'js' in answer) compile(answer.js, ['check', 'answer', 'js']);
  const start = startOf(url, folder);
  const guard = {
    allow: [entry.allow ?? []].flat().map((site) => allowedOrigin(withSite(site, 'allow', environment))),
    mask: [entry.mask ?? []].flat(),
    secrets: secretsOf(entry, environment, hidden),
    cannotSignIn:
      entry.signedIn !== false && 'live' in start && !/\$\{|password|(sign|log) ?in|登录/i.test(entry.goal),
    signedIn: 'live' in start ? entry.signedIn : (false as const),
  };
  return {
    entry,
    folder,
    start,
    guard,
    scripts: scriptsOf(entry, folder),
    shares: backEndOf(entry, start, folder),
    startedUndone: new Set(),
  };
}

export function makeTask(given: TaskEntry, home: Home): Task {
  const { file, pages, writtenAt } = home;
  const prepared = prepare(given, home);
  const { entry, folder, start, guard, scripts, shares } = prepared;
  const { id, goal, solution, setup, maxSteps = 15, weight = 1, visual = false } = entry;
  let fingerprint: string | undefined;
  return {
    ...{ id, maxSteps, weight, visual, backendKey: shares, writtenAt },
    resets: entry.reset !== undefined,
    category: entry.category ?? parse(file).name.replace(/\.tasks?$/, ''),
    about: entry.about ?? given.goal.trim().split('\n', 1)[0]!,
    get hasPrivateData() {
      return guard.secrets.any || Boolean(guard.mask?.length);
    },
    // With no values to read out of it, a goal is one slot, and braces in it mean nothing to the mock.
    script: solution && { goal: setup ? goal : '{wholeGoal}', solution },
    get fingerprint() {
      // The address is as written, so that a secret, or a site that moves between machines, plays no part.
      const page = 'live' in start ? given.url : [start, pages.ofPage(folder, start.page)];
      // A function cannot be hashed alone, because it may use anything else in its file.
      const hasFunction = [setup, entry.reset, ...Object.values(entry.check)].some(
        (part) => typeof part === 'function',
      );
      const code = [...scripts, ...(hasFunction ? [file] : [])].map((path) => pages.ofCode(path));
      const rules = [goal, entry.check, solution, maxSteps, setup, entry.reset, given.allow, given.mask];
      return (fingerprint ??= taskFingerprint(CHECKER_VERSION, [], [page, code, rules]));
    },
    markDirty: (seed) => markUnclean(prepared, seed),
    open: (seed) => openScene(prepared, seed),
  };
}
