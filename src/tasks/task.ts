import type { Page } from 'playwright';
import type { Script } from '../mock/solution.js';
import type { Episode, FailReason } from '../records/episode.js';
import type { TaskInfo } from '../records/run.js';
import type { FirstPage } from '../runtime/visit.js';

/** How play stopped: the model finished or gave up, or the task said that it was over. */
export type TaskEnd =
  { kind: 'finish'; answer: string } | { kind: 'fail'; reason: string } | { kind: 'over' };

export type CheckResult = (
  { pass: true } | { pass: false; reason: Extract<FailReason, 'wrong-answer' | 'wrong-state' | 'gave-up'> }
) &
  Pick<Episode, 'detail' | 'lenient'>;

/** Opens the first page again in a browser context of its own, for code that might change the page. */
export type OnCopy = <T>(use: (copy: Page) => Promise<T>) => Promise<T>;

/** What an episode's server gives its pages. */
export interface Backend {
  /** What a page gets from `import data from '/data.js'`. */
  data?: unknown;
  /** Name → the reply to a page's `ask(name, fields)`. */
  api?: Record<string, (fields: Record<string, string>) => unknown>;
}

/** The task's site broke, which the model could not help. */
export class SiteError extends Error {}

/** A server that routebench starts for some tasks, with a copy for each episode under way. */
export interface App {
  /** Starts the first copy, so that a failure shows before anything else is done. */
  start(): Promise<void>;
  /** Gives up the starts that are under way, and allows no more. Copies that are up stay so, for their `reset`. */
  cancelStarts(): void;
  /** Ends every copy, for good. */
  stop(): Promise<void>;
}

/** A task set up for one episode: its first page, its goal and its check. */
export interface Scene extends FirstPage {
  /** A function reads the goal from the settled page. */
  goal: string | ((page: Page) => Promise<string>);
  /** Where a person's own browser finds the first page, if not at `url`. */
  directUrl?: string;
  /** The reference play. It returns the answer if there is one, or else a `TaskEnd`, or nothing. */
  play?(page: Page): Promise<unknown>;
  /** Says why the episode cannot be scored, if an earlier one has left the task done. */
  leftoverState?(page: Page, onCopy: OnCopy): Promise<string | undefined>;
  /** Asked after each action. */
  isOver?(page: Page): Promise<boolean>;
  /** The names under which the page keeps its score. An external agent's scripts may not use them. */
  scoreNames?: RegExp;
  /** Whether an episode that a limit stopped is checked too, and passes if its work was done by then. */
  checksWhenStopped?: boolean;
  /** `page` is the tab in front at the end. */
  check(ending: TaskEnd, page: Page): Promise<CheckResult>;
  /** Closes this scene, and opens the task again on the same backend, to show what its reset left. */
  reopen?(seed: number): Promise<Scene>;
  close(): Promise<void>;
}

export async function goalOf({ goal }: Scene, page: Page): Promise<string> {
  return typeof goal === 'string' ? goal : goal(page);
}

export interface Task extends TaskInfo {
  /** One line on what it tests. */
  about: string;
  maxSteps: number;
  /** What lets the mock play it. */
  script?: Script;
  app?: App;
  /** Episodes of tasks that name the same back end here run one at a time. */
  backendKey?: string;
  /** Whether a hook or a restore undoes what an episode did to that back end. */
  resets?: boolean;
  /** The file and line of a task that a user wrote. */
  writtenAt?: string;
  /** Whether it has secrets or masks, which hold only for a player that looks through our driver. */
  hasPrivateData?: boolean;
  /** Says that an episode was cut short in another process, so that the next one here resets its back end first. */
  markDirty?(seed: number): void;
  /** `sealed` asks for the back end to be kept from a player's own scripts. Only built-in tasks can do that. */
  open(seed: number, options?: { sealed?: boolean }): Promise<Scene>;
}

const appsOf = (tasks: Task[]): App[] => [...new Set(tasks.flatMap(({ app }) => app ?? []))];

/** Once `signal` aborts, nothing waits for an app to start. */
export async function startApps(tasks: Task[], signal?: AbortSignal): Promise<void> {
  const apps = appsOf(tasks);
  signal?.throwIfAborted();
  signal?.addEventListener('abort', () => apps.forEach((app) => app.cancelStarts()));
  for (const app of apps) await app.start();
}

export async function stopApps(tasks: Task[]): Promise<void> {
  await Promise.all(appsOf(tasks).map((app) => app.stop()));
}
