// Turns one entry of a task file into a `Task`. Whatever is wrong with it is thrown as a `FieldError`.
import { basename, dirname, parse, resolve } from 'node:path';
import type { Environment } from '../../base/environment.js';
import { taskFingerprint } from '../../base/fingerprint.js';
import type { AppPool } from '../app/pool.js';
import { CHECKER_VERSION } from '../checks.js';
import type { Task } from '../task.js';
import { allowedOrigin, pathFrom, type Start, startOf } from './address.js';
import { compile } from './check.js';
import { FieldError } from '../../base/field-errors.js';
import type { FileFingerprints } from './fingerprints.js';
import { scriptSource } from './page-scripts.js';
import { markDirty, openScene, type LoadedTask } from './scene.js';
import type { TaskEntry } from './schema.js';
import { secretsIn, secretsOf, withSite } from './variables.js';
import { isFile } from '../../base/files.js';

/** What the tasks of a suite have in common. */
export interface Suite {
  fingerprints: FileFingerprints;
  /** Every secret's value, and its name. */
  hidden: Map<string, string>;
  /** The task files, the scripts that they name and their apps' data. No page may read any of them. */
  withheld: Set<string>;
  /** The names of the variables that hold keys to models. */
  keyVariables: string[];
}

/** Where an entry was written, and what it may use there. */
export interface TaskFileContext extends Suite {
  file: string;
  writtenAt: string;
  environment: Environment;
  app?: AppPool;
}

/** The goal as the model gets it. Without the hint, a model takes a secret's name for a blank that it must fill. */
function goalText({ goal }: TaskEntry, files: string[]): string {
  const names = secretsIn(goal).map((name) => `\${${name}}`);
  const hint =
    names.length > 0 ? ` (Type ${names.join(' and ')} just so: the real value is put in for you.)` : '';
  const offer = files.map((name) => JSON.stringify(name)).join(', ');
  const upload = offer && ` (To upload a file, type its name into the file field or button: ${offer}.)`;
  return goal.trim().replace(/\s*\n\s*\n\s*/g, '\n') + hint + upload;
}

/** A model knows a file by its base name. */
function filesOf(entry: TaskEntry, folder: string): Record<string, string> {
  const paths = new Set([entry.files ?? []].flat().map((typed) => pathFrom(folder, typed, ['files'])));
  const files: Record<string, string> = {};
  for (const path of paths) {
    const name = basename(path);
    if (!isFile(path)) throw new FieldError(['files'], `${name} is a folder; list the files in it.`);
    if (Object.hasOwn(files, name))
      throw new FieldError(['files'], `two files are called ${name}; rename one.`);
    files[name] = path;
  }
  return files;
}

/** Names the state that this task's episodes share: a live site's, or whatever its hooks change. */
function backendKeyOf({ shares, setup, reset }: TaskEntry, start: Start, folder: string): string | undefined {
  if (shares !== undefined) return shares || undefined;
  if ('app' in start) return undefined;
  if ('live' in start)
    return new URL(start.live).host.replace(/^www\./, '').replace(/^(127\.0\.0\.1|\[::1\])/, 'localhost');
  return (setup ?? reset) && folder;
}

/** The scripts that a task's commands name. Their data files change as episodes run, and are left out. */
function scriptsOf({ setup, reset, check }: TaskEntry, folder: string): string[] {
  return [setup, reset, check.answer, check]
    .flatMap((hook) =>
      typeof hook === 'object' && 'run' in hook && hook.run
        ? (hook.run.match(/[^\s"']{1,200}\.([mc]?[jt]s|py|sh|rb|php|ps1|bat|cmd|sql)\b/g) ?? [])
        : [],
    )
    .map((name) => resolve(folder, name))
    .filter(isFile);
}

function loadEntry(given: TaskEntry, context: TaskFileContext): LoadedTask {
  const { file, environment, hidden, app } = context;
  if (given.url === undefined && !app)
    throw new FieldError(['url'], 'it is missing; give the page that the task starts on.');
  const folder = resolve(dirname(file));
  const url = withSite(given.url?.trim() ?? '/', 'url', environment);
  const files = filesOf(given, folder);
  const entry = { ...given, url, goal: goalText(given, Object.keys(files)) };
  const { js, answer } = entry.check;
  if (typeof js === 'string') compile(js, ['check', 'js']);
  if (typeof answer === 'object' && 'js' in answer) compile(answer.js, ['check', 'answer', 'js']);
  const start = startOf(url, folder, app);
  const login =
    entry.login && entry.signedIn !== false ? scriptSource(entry.login, 'login', folder) : undefined;
  const play = entry.play === undefined ? undefined : scriptSource(entry.play, 'play', folder);
  for (const source of [login, play]) if (typeof source === 'object') context.withheld.add(source.file);
  const signedIn = entry.login === false || ('page' in start && !login) ? (false as const) : entry.signedIn;
  const policy = {
    allow: [entry.allow ?? []].flat().map((site) => allowedOrigin(withSite(site, 'allow', environment))),
    mask: [entry.mask ?? []].flat(),
    secrets: secretsOf(entry, environment, hidden),
    // This only decides whether a run with no login is refused before it starts. It changes no score.
    cannotSignIn: signedIn !== false && !login && !/\$\{|password|(sign|log) ?in|登录/i.test(entry.goal),
    signedIn,
  };
  return {
    ...context,
    entry,
    folder,
    start,
    policy,
    files,
    login,
    play,
    backendKey: backendKeyOf(entry, start, folder),
    cleanStarts: new Set(),
  };
}

export function makeTask(given: TaskEntry, context: TaskFileContext): Task {
  const { file, fingerprints, writtenAt } = context;
  const loaded = loadEntry(given, context);
  const { entry, folder, start, policy, files, backendKey } = loaded;
  const scripts = scriptsOf(entry, folder);
  for (const script of scripts) context.withheld.add(script);
  const app = 'app' in start ? start.app : undefined;
  const { id, goal, solution, setup, maxSteps = 15, weight = 1, visual = false } = entry;
  let fingerprint: string | undefined;
  return {
    id,
    maxSteps,
    weight,
    visual,
    backendKey,
    writtenAt,
    app,
    resets: entry.reset !== undefined || (app && backendKey === undefined),
    category: entry.category ?? parse(file).name.replace(/\.tasks?$/, ''),
    about: entry.about ?? given.goal.trim().split('\n', 1)[0]!,
    get hasPrivateData() {
      return policy.secrets.any || Boolean(policy.mask?.length);
    },
    // Without `setup` there are no values for the mock to read out of the goal, so its braces are plain text.
    script: solution && { goal: setup ? goal : '{wholeGoal}', solution },
    get fingerprint() {
      // The address is as written, so that a secret, or a site that moves between machines, plays no part.
      // An app's code and data are left out too: like a live site's, they are what is being tested.
      const page = 'page' in start ? [start, fingerprints.ofPage(folder, start.page)] : given.url;
      // A function cannot be hashed alone, because it may use anything else in its file.
      const hasFunction = [setup, entry.reset, ...Object.values(entry.check)].some(
        (part) => typeof part === 'function',
      );
      const code = [...scripts, ...(hasFunction ? [file] : [])].map((path) => fingerprints.ofCode(path));
      const rules = [goal, entry.check, solution, maxSteps, setup, entry.reset, given.allow, given.mask];
      return (fingerprint ??= taskFingerprint(CHECKER_VERSION, Object.values(files), [page, code, rules]));
    },
    markDirty: (seed) => markDirty(loaded, seed),
    open: (seed) => openScene(loaded, seed),
  };
}
