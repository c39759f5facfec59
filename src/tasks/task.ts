import type { Page } from 'playwright';
import type { Size } from '../base/geometry.js';
import type { Script } from '../mock/solution.js';
import type { Episode, FailReason } from '../records/episode.js';
import type { TaskInfo } from '../records/run.js';
import type { SitePolicy } from '../runtime/site-policy.js';

/** How play stopped: the model finished or gave up, or the task said that it was over. */
export type Ending = { kind: 'finish'; answer: string } | { kind: 'fail'; reason: string } | { kind: 'over' };

export type Verdict = (
  { pass: true } | { pass: false; reason: Extract<FailReason, 'wrong-answer' | 'wrong-state' | 'gave-up'> }
) &
  Pick<Episode, 'detail' | 'lenient'>;

/** A task set up for one episode, with server state of its own. */
export interface Scene {
  url: string;
  /** For pages that are made for a window of one size. */
  window?: { viewport: Size; deviceScaleFactor?: number };
  /** For pages that are not ours: keeps the agent on their site, and what is private from the model. */
  guard?: SitePolicy;
  /** Runs once the page has loaded, before it settles. */
  prepare?(page: Page): Promise<void>;
  /** A function reads the goal from the settled page. */
  goal: string | ((page: Page) => Promise<string>);
  /**
   * Says why the episode cannot be scored, if an earlier one has left the task done. `onCopy` opens the same
   * page in a browser context of its own, for code that might change the page.
   */
  leftoverState?(
    page: Page,
    onCopy: <T>(use: (copy: Page) => Promise<T>) => Promise<T>,
  ): Promise<string | undefined>;
  /** Asked after each action. */
  isOver?(page: Page): Promise<boolean>;
  /** `page` is the tab in front at the end. */
  check(ending: Ending, page: Page): Promise<Verdict>;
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
