// Opens one episode of a task from a task file: leases a copy of its app or serves its folder, runs `setup`, and runs
// `reset` when it closes. If `reset` fails or the process is killed, the backend is marked dirty, and is restored
// before its next episode.
import type { Browser, Page } from 'playwright';
import { mapStrings } from '../../base/values.js';
import type { Auth } from '../../runtime/login/auth.js';
import { ScriptedLogin } from '../../runtime/login/scripted.js';
import type { Secrets } from '../../runtime/privacy/secrets.js';
import type { SitePolicy } from '../../runtime/site-policy.js';
import { type FirstPage, visit, type VisitOptions } from '../../runtime/visit.js';
import type { AppCopy } from '../app/copy.js';
import { APP_ORIGIN } from '../app/proxy.js';
import { seededRandom } from '../random.js';
import { type OnCopy, type Scene, SiteError } from '../task.js';
import type { Start } from './address.js';
import type { CheckContext } from './backend-check.js';
import { runCheck, stateFailures } from './check.js';
import { fill, type HookRun, runHook, usesSetupValues, VALUE_SLOT } from './hooks.js';
import { runPageScript, type ScriptSource } from './page-scripts.js';
import type { CheckEntry, TaskEntry, Values } from './schema.js';
import type { TaskFileContext } from './task.js';
import { valueOf } from './variables.js';

/** A task's entry, with what was worked out from it as it loaded. */
export interface LoadedTask extends TaskFileContext {
  entry: TaskEntry;
  folder: string;
  start: Start;
  policy: SitePolicy & { secrets: Secrets; allow: string[] };
  /** The path of each file that may be uploaded, by its name. */
  files: Record<string, string>;
  login?: ScriptSource;
  play?: ScriptSource;
  backendKey?: string;
  /** The values of each set-up, as JSON, for which an episode has begun with the check still false. */
  cleanStarts: Set<string>;
}

/** An episode that was not reset. Its values are unknown if another process played it. */
interface DirtyEpisode {
  seed: number;
  values?: Values;
}

/** For each task on a shared backend, an episode that must be undone before the next is played. */
const dirty = new WeakMap<LoadedTask, DirtyEpisode>();

/** Such a task needs no entry in `dirty`: each copy of its app has `isDirty`, and a new process starts fresh copies. */
const isPrivate = ({ start, backendKey }: LoadedTask): boolean => 'app' in start && backendKey === undefined;

export function markDirty(task: LoadedTask, seed: number): void {
  if (task.entry.reset && !isPrivate(task)) dirty.set(task, { seed });
}

/** Where an episode's pages come from. */
interface Site {
  url: string;
  copy?: AppCopy;
  close?(): unknown;
}

async function openSite({ start, folder, withheld }: LoadedTask): Promise<Site> {
  if ('live' in start) return { url: start.live };
  if ('app' in start) {
    const copy = start.app.lease();
    return { url: APP_ORIGIN + start.path, copy, close: () => start.app.release(copy) };
  }
  const { serveFolder } = await import('../server.js');
  const site = await serveFolder(folder, [...withheld]);
  return { ...site, url: site.url + start.page.split('/').map(encodeURIComponent).join('/') + start.rest };
}

/** For each backend, the session of each login script. */
const sessions = new WeakMap<object, Map<unknown, ScriptedLogin>>();

function sessionOf({ start, hidden }: LoadedTask, site: Site, login: ScriptSource): ScriptedLogin {
  // The tasks of a suite share `hidden`, so it stands for the suite.
  const owner = site.copy ?? ('live' in start ? hidden : site);
  const key = typeof login === 'function' ? login : JSON.stringify([login, new URL(site.url).origin]);
  const known = sessions.get(owner) ?? new Map<unknown, ScriptedLogin>();
  sessions.set(owner, known.set(key, known.get(key) ?? new ScriptedLogin()));
  return known.get(key)!;
}

async function leftoverState(
  { entry, start, backendKey, cleanStarts }: LoadedTask,
  context: CheckContext,
  onCopy: OnCopy,
): Promise<string | undefined> {
  const { answer, js, ...parts } = entry.check;
  const hasBackend = backendKey !== undefined || 'app' in start;
  if (!(parts.text ?? parts.url ?? parts.request ?? parts.run ?? js) || (answer !== undefined && !hasBackend))
    return undefined;
  const holds = async (check: CheckEntry, page: Page): Promise<boolean> =>
    (await stateFailures(check, { ...context, page })).length === 0;
  const isDone = (await holds(parts, context.page)) && (!js || (await onCopy((copy) => holds({ js }, copy))));
  const setup = JSON.stringify(context.values);
  if (!isDone) cleanStarts.add(setup);
  // When the check also has an answer, its other parts may be meant to hold from the start. They then show leftover
  // state only if an earlier episode with the same set-up began with them false.
  if (!isDone || (answer !== undefined && !cleanStarts.has(setup))) return undefined;
  const withoutReset = 'app' in start ? 'have the app keep all its state in ROUTEBENCH_DATA, or ' : '';
  const fix = entry.reset ? 'make reset undo it' : `${withoutReset}give the task a reset that undoes it`;
  return `The check already holds as the episode starts, as if an earlier one's work were still there; ${fix}.`;
}

function hookRunOf({ entry, folder, policy }: LoadedTask, { url, copy }: Site, seed: number): HookRun {
  const random = seededRandom(`${entry.id}:${seed}`);
  const app = copy && { url: copy.origin, data: copy.variables.ROUTEBENCH_DATA! };
  return { seed, random, values: {}, folder, url, secrets: policy.secrets, copy, app };
}

async function reset(task: LoadedTask, hookRun: HookRun): Promise<void> {
  if (!isPrivate(task)) dirty.set(task, hookRun);
  await runHook('reset', task.entry.reset, hookRun);
  dirty.delete(task);
}

/** Runs `reset` for an earlier episode. If it needs values that were lost, `setup` runs again to give them. */
async function undo(task: LoadedTask, site: Site, { seed, values }: DirtyEpisode): Promise<void> {
  const { entry } = task;
  const hookRun = { ...hookRunOf(task, site, seed), values: values ?? {} };
  if (values || !entry.setup) return reset(task, hookRun);
  if (!usesSetupValues(entry.reset)) await reset(task, hookRun).catch(() => undefined);
  if (!dirty.has(task)) return;
  hookRun.values = await runHook('setup', entry.setup, hookRun).catch(() => ({}));
  await reset(task, hookRun);
}

function refuseMissingValues({ goal, check, setup }: TaskEntry, address: string, values: Values): void {
  const { answer, text, url, request, json } = check;
  const answerText = typeof answer === 'object' && 'text' in answer ? answer.text : answer;
  const templates = [goal, address, answerText, text, url, request, JSON.stringify(json)]
    .flat()
    .filter((each) => typeof each === 'string');
  const slots = templates.join('\n').matchAll(VALUE_SLOT);
  const lacking = setup && [...slots].find(([, name]) => !Object.hasOwn(values, name!));
  if (lacking) throw new Error(`setup gave no value for ${lacking[0]}; have it give a JSON object with one.`);
}

/** The parts of a scene that use its pages. `onLeftover` is called if an earlier episode's work is found. */
function sceneOf(
  task: LoadedTask,
  site: Site,
  hookRun: HookRun,
  onLeftover: () => void,
): Omit<Scene, 'close'> {
  const { entry, files, file, login, play, hidden } = task;
  const { copy } = site;
  const { values, secrets, seed, random, app } = hookRun;
  const goal = secrets.hide(fill(entry.goal, values));
  const policy = { ...task.policy, passed: false };
  const authorizations = new Map<string, string>();
  const firstPage: FirstPage = {
    url: secrets.revealInAddress(fill(site.url, values, encodeURIComponent)),
    context: copy && { proxy: copy.proxy.options },
    onContext: (context) =>
      context.on('request', (request) => {
        const { authorization } = request.headers();
        if (authorization) authorizations.set(new URL(request.url()).origin, authorization);
      }),
  };
  const env = (name: string): string => valueOf(name, 'login', task.environment);
  const runScript = (source: ScriptSource, page: Page, values: Values): Promise<unknown> =>
    runPageScript(
      source,
      page,
      { seed, random, values, app, goal, files, env },
      { id: source === play ? entry.id : undefined, file, allow: policy.allow },
    );

  let signedIn: Promise<Auth> | undefined;
  let onSignedInPage: CheckContext['onSignedInPage'];
  function signIn(
    browser: Pick<Browser, 'newContext'>,
    options: VisitOptions,
    source: ScriptSource,
  ): Promise<Auth> {
    // The session outlives this episode, so the script gets none of its values.
    const script = (page: Page): Promise<unknown> => runScript(source, page, {});
    const request = { browser, options, firstPage, script, hidden, signedIn: policy.signedIn || undefined };
    const auth = (): Promise<Auth> => sessionOf(task, site, source).auth(request);
    onSignedInPage ??= (use) =>
      visit(browser, { ...firstPage, login: auth }, options, ({ page }) => use(page));
    return (signedIn ??= auth());
  }
  const contextOn = (page: Page): CheckContext => ({
    ...hookRun,
    page,
    answer: '',
    authorizations,
    onSignedInPage,
  });

  return {
    ...firstPage,
    goal,
    policy,
    directUrl: copy && firstPage.url.replace(APP_ORIGIN, copy.origin),
    files: Object.values(files),
    login: login && ((browser, options) => signIn(browser, options, login)),
    play: play && ((page) => runScript(play, page, values)),
    // Playing on against a dead app would only cost money.
    isOver: copy && (() => Promise.resolve(copy.hasDied)),
    async leftoverState(page, onCopy) {
      const leftover = await leftoverState(task, contextOn(page), onCopy);
      if (leftover) onLeftover();
      return leftover;
    },
    async check(ending, page) {
      const result = await runCheck(entry.check, goal, ending, contextOn(page));
      policy.passed = result.pass;
      return { ...result, detail: copy?.withoutPort(result.detail) ?? result.detail };
    },
  };
}

/** Begins an episode on a site that is already open. The site is closed with the scene, or if this throws. */
async function begin(task: LoadedTask, site: Site, seed: number): Promise<Scene> {
  const { entry } = task;
  const { copy } = site;
  let hookRun: HookRun | undefined;
  let canTrustReset = true;
  let isClosed = false;

  async function end(): Promise<void> {
    if (!hookRun) return;
    if (copy?.hasDied) {
      markDirty(task, seed);
      throw new SiteError(await copy.describeDeath());
    }
    if (!entry.reset) return;
    await reset(task, hookRun);
    if (copy && canTrustReset) copy.isDirty = false;
  }
  async function close(): Promise<void> {
    if (isClosed) return;
    isClosed = true;
    await end().finally(() => site.close?.());
  }
  async function reopen(nextSeed: number): Promise<Scene> {
    isClosed = true;
    await end().catch(async (error: unknown) => {
      await site.close?.();
      throw error;
    });
    return begin(task, site, nextSeed);
  }

  try {
    await copy?.prepare();
    if (copy) copy.isDirty = true;
    const earlier = dirty.get(task);
    if (earlier) await undo(task, site, earlier);
    hookRun = hookRunOf(task, site, seed);
    const values = await runHook('setup', entry.setup, hookRun);
    hookRun.values = mapStrings(values, (text) => copy?.withoutPort(text) ?? text);
    refuseMissingValues(entry, site.url, values);
    return { ...sceneOf(task, site, hookRun, () => (canTrustReset = false)), close, reopen };
  } catch (error) {
    // A set-up that failed may have done half its work.
    await close().catch(() => undefined);
    throw error;
  }
}

export async function openScene(task: LoadedTask, seed: number): Promise<Scene> {
  return begin(task, await openSite(task), seed);
}
