import type { Reading, Thing } from './solution.js';

/** Finds what a solution names in one kind of observation. */
export interface Reader {
  /** The targets that fit, best first, as they are written in an action. A `field` takes typing or a choice. */
  locate(thing: Thing, kind: 'field' | 'any'): Promise<string[]>;
  read(reading: Reading): Promise<string | undefined>;
  sees(words: string): Promise<boolean>;
}
