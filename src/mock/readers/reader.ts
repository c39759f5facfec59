import type { ElementQuery, ListQuery, ValueQuery } from '../solution.js';

/** An action before it is written in a reply. */
export interface PlannedAction {
  verb: string;
  /** As a reader gives them: a number, an id, a selector, or "x, y" in the image's pixels. */
  targets?: string[];
  /** The words for each target, on a route that asks for them. */
  descriptions?: string[];
  direction?: string;
  text?: string;
}

/**
 * What an element is wanted for: to type or choose in, to drop something on, or anything else. For `every`, all that
 * fit are wanted, one for each row and from the top.
 */
export type Purpose = 'field' | 'drop' | 'every' | 'any';

export interface VisibleValue {
  text: string;
  /** Present when the value seems to go on beyond what is drawn. */
  cutBy?: 'field' | 'ellipsis';
  /** How to point at a value that is cut off. */
  target?: string;
}

/** Finds what a solution names, in one kind of observation. */
export interface Reader {
  /**
   * The targets that fit, best first. None, if identical icons or colours leave nothing to choose by.
   * With `isAhead` the element may well not be there yet, and a reader may give up after a quick look.
   */
  locate(element: ElementQuery, purpose: Purpose, isAhead?: boolean): Promise<string[]>;
  /** The identical icons that `locate` would not choose between. */
  twins(element: ElementQuery): Promise<string[]>;
  read(query: ValueQuery): Promise<VisibleValue | undefined>;
  list(query: ListQuery): Promise<string[] | undefined>;
  sees(words: string): Promise<boolean>;
  /** The action that would bring a slider to a value. */
  slide(slider: ElementQuery, value: string): Promise<PlannedAction | undefined>;
}

/** Puts each question to the readers in turn, until one of them finds something. */
export function combineReaders(readers: Reader[]): Reader {
  async function first<T>(ask: (reader: Reader) => Promise<T>): Promise<T | undefined> {
    for (const reader of readers) {
      const answer = await ask(reader);
      if (Array.isArray(answer) ? answer.length > 0 : answer) return answer;
    }
    return undefined;
  }
  return {
    locate: async (...query) => (await first((reader) => reader.locate(...query))) ?? [],
    twins: async (element) => (await first((reader) => reader.twins(element))) ?? [],
    read: (query) => first((reader) => reader.read(query)),
    list: (query) => first((reader) => reader.list(query)),
    sees: async (words) => (await first((reader) => reader.sees(words))) ?? false,
    slide: (slider, value) => first((reader) => reader.slide(slider, value)),
  };
}
