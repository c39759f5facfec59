import type { Browser } from 'playwright';
import type { Trial } from '../speed/timing.js';
import type { ScriptedAction } from './instant-model.js';

/** What the rows share. */
export interface Stage {
  /** A path in the scratch folder that nothing has used yet. */
  fresh(name: string): string;
  /** Makes something once, however many rows ask for it. */
  once<T>(name: string, make: () => T | Promise<T>): Promise<T>;
  browser(): Promise<Browser>;
  /** Serves a page on loopback, and gives its address. */
  serve(html: string): string;
  /** The address of the instant loopback model. */
  baseUrl: string;
  /** Serves a model that gives these replies in turn, and gives its address. */
  script(replies: ScriptedAction[][]): string;
  /** Sets every generated input. */
  seed: string;
}

/** One line of the table. */
export interface Row {
  /** For `--row`, which also takes the part before a colon. */
  name: string;
  what: string;
  /** The small input; the large one is ten times that. Absent where there is no input to grow. */
  size?: { small: number; unit: string };
  /** Whether a sample takes seconds, so that fewer are taken. */
  slow?: boolean;
  /** Makes the input, untimed. */
  prepare(size: number, stage: Stage): Trial | Promise<Trial>;
}

/** A time counts only if the work was done. */
export function mustHold(holds: boolean, what: string): void {
  if (!holds) throw new Error(`Expected ${what}.`);
}
