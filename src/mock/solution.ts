// What a person would look for to do a task, written once for all routes. Plain data: it never holds
// an answer, an element number, a selector or a position. In any string, `{name}` stands for a
// parameter of the goal or a remembered value.

export type Colour = 'red' | 'amber' | 'green' | 'blue' | 'purple' | 'grey';
export type Role = 'button' | 'checkbox' | 'radio' | 'textbox' | 'textarea';

/**
 * Something on the page. A reader uses whichever of `text`, `icon` and `colour` its observation
 * carries: text has words and labels; an image has drawn words, icons and colours.
 */
export interface Thing {
  /** The words on it, or its label. */
  text?: string;
  /** Whether `text` is all that it says, capitals and punctuation included. */
  exact?: boolean;
  /** What it looks like, as a name in the Lucide set. */
  icon?: string;
  colour?: Colour;
  /** What it shares a row or card with: some words, or a patch of colour. */
  near?: string | { colour: Colour };
  /** The kind of control. */
  role?: Role;
  /** Which of those that fit, in reading order, as a goal would say it: `2nd`. */
  nth?: string;
}

export type Reading =
  /** The value that follows a label, on its line or under it; a field's content follows its label. */
  | { after: string }
  /** A table's cell, by other words on its row (or a patch of colour there) and its column's heading. */
  | { row: string | { colour: Colour }; column: string }
  /** The label under a bar of a chart. */
  | { bar: 'tallest' | 'shortest' }
  /** The value written above the bar with this label. */
  | { aboveBar: string };

export type Step = (
  | { click: Thing }
  | { hover: Thing }
  | { type: string; into: Thing }
  | { select: string; in: Thing }
  | { drag: Thing; to: Thing }
  /** Moves a slider to a value. */
  | { slide: Thing; to: string }
  | { press: string }
  /** Scrolls a pane, or failing that the page, as far as it goes. */
  | { scroll: 'up' | 'down' }
  /** Goes on once these words are in view. */
  | { see: string }
  | { remember: Reading; as: string }
  /** Ends the episode with a reading, or with a template of remembered values. */
  | { answer: Reading | string }
  /** Ends the episode by saying that the task cannot be done. */
  | { giveUp: string }
) & {
  /** Skip it if the thing is not in view. */
  optional?: boolean;
  /** Do it again and again, and go on once these words are in view. */
  until?: string;
};

/** Steps for each item of a list in the goal, which they call `{item}`. Commas part the items. */
export interface Loop {
  each: string;
  do: Step[];
}

/** A solution that ends with neither `answer` nor `giveUp` finishes with no answer. */
export interface Script {
  /** The goal sentence, with `{name}` for each parameter. */
  goal: string;
  solution: (Step | Loop)[];
  /** For a task with several kinds of goal: the scripts to try, in order, when `goal` does not fit. */
  or?: Script[];
}

/** Task id → script. */
export type Playbook = Record<string, Script>;
