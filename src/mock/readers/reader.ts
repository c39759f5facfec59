import type { Reading, Thing } from '../solution.js';

/** An action before it is written. Targets are as a reader gives them: a number, an id, a selector or image pixels. */
export interface Move {
  verb: string;
  targets?: string[];
  /** The words for each target, on a route that asks for them. */
  called?: string[];
  direction?: string;
  text?: string;
}

/** Finds what a solution names in one kind of observation. */
export interface Reader {
  /** The targets that fit, best first. A `field` takes typing or a choice; a `place` is where something is dropped. */
  locate(thing: Thing, kind: 'field' | 'any' | 'place'): Promise<string[]>;
  read(reading: Reading): Promise<string | undefined>;
  sees(words: string): Promise<boolean>;
  /** What would bring a slider to a value. */
  slide?(thing: Thing, value: string): Promise<Move | undefined>;
}

/** A line of a page that was given as text. */
export interface Line {
  /** A control's name, or the line itself. */
  text: string;
  /** Lines of one row or card share a group. */
  group: number;
  control?: {
    /** Its number, id or selector. */
    id: string;
    role: string;
    /** Its role, or `textarea`. */
    kind: string;
    value?: string;
    disabled: boolean;
    /** On a pane: whether it scrolls further. */
    more?: { above: boolean; below: boolean };
  };
}

/** One way of writing a page as text. */
export interface PageFormat {
  /** The line of the prompt after which the page begins. */
  opening: string;
  lines(page: string): Line[];
}
