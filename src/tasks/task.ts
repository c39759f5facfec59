import type { Page } from 'playwright';
import type { Script } from '../mock/solution.js';
import type { FailReason } from '../records/episode.js';
import type { TaskInfo } from '../records/run.js';

/** How play stopped: the model finished or gave up, or the task said that it was over. */
export type Ending = { kind: 'finish'; answer: string } | { kind: 'fail'; reason: string } | { kind: 'over' };

export type Verdict =
  | { pass: true; detail: string }
  | { pass: false; reason: Extract<FailReason, 'wrong-answer' | 'wrong-state' | 'gave-up'>; detail: string };

/** A task set up for one episode, with server state of its own. */
export interface Scene {
  url: string;
  /** Asked once the page has loaded, so that a task may read its goal from it. */
  goal(page: Page): string | Promise<string>;
  /** Asked after each action. */
  isOver?(page: Page): Promise<boolean>;
  /** `page` is the tab in front at the end. */
  check(ending: Ending, page: Page): Promise<Verdict>;
  close(): Promise<void>;
}

export interface Task extends TaskInfo {
  /** One line on what it tests. */
  about: string;
  maxSteps: number;
  /** What lets the mock play it. */
  script?: Script;
  open(seed: number): Promise<Scene>;
}
