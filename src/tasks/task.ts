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

/** A task set up for one episode: its first page, its goal and its check. */
export interface Scene extends FirstPage {
  /** A function reads the goal from the settled page. */
  goal: string | ((page: Page) => Promise<string>);
  /** Says why the episode cannot be scored, if an earlier one has left the task done. */
  leftoverState?(page: Page, onCopy: OnCopy): Promise<string | undefined>;
  /** Asked after each action. */
  isOver?(page: Page): Promise<boolean>;
  /** Whether an episode that a limit stopped is checked too, and passes if its work was done by then. */
  checksWhenStopped?: boolean;
  /** `page` is the tab in front at the end. */
  check(ending: TaskEnd, page: Page): Promise<CheckResult>;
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
  /** Episodes of tasks that name the same back end here run one at a time. */
  backendKey?: string;
  /** Whether a hook undoes what an episode did to that back end. */
  resets?: boolean;
  /** The file and line of a task that a user wrote. */
  writtenAt?: string;
  /** Whether it has secrets or masks, which hold only for a player that looks through our driver. */
  hasPrivateData?: boolean;
  /** Says that an episode was cut short in another process, so that the next one here resets its back end first. */
  markDirty?(seed: number): void;
  open(seed: number): Promise<Scene>;
}
