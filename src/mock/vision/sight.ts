import type { Box, Size } from '../../base/geometry.js';
import type { Colour, Role } from '../solution.js';
import type { Guess } from './ocr.js';

export interface Phrase {
  text: string;
  box: Box;
}

/** Something shaped like a phrase. Reading is what costs time, so it waits until it is asked for. */
export interface UnreadPhrase {
  box: Box;
  /** Empty when it turns out not to be words. */
  read(): Promise<string>;
  guess(): Promise<Guess>;
}

/** A box drawn round something, and the number on its badge. */
export interface SeenMark {
  id: number;
  box: Box;
}

/** What can be told from an image's pixels alone. */
export interface Sight extends Size {
  /** The image's pixels to each of those that boxes are in. 1, unless its letters are very large or small. */
  scale: number;
  marks: SeenMark[];
  /** What is drawn as a field, button, tick or card, in a screenshot with no marks. */
  outlines(): Box[];
  /** Blue, underlined words. */
  links(): Box[];
  /** For each slider, the stretch that the middle of its thumb travels. */
  tracks(): Box[];
  /** Runs of words on one line, split at wide gaps, top to bottom. Badges are not among them. */
  phrases(): Promise<Phrase[]>;
  /** The same phrases, to be read one by one. */
  unread(): UnreadPhrase[];
  /** The phrases that say just these words or, failing them, that mention them. Reads as few as it can. */
  find(words: string): Promise<Phrase[]>;
  /** Where a Lucide icon is drawn. */
  icons(name: string): Promise<Box[]>;
  /** Solid patches of a colour: dots, swatches, filled buttons. Marks are not among them. */
  patches(colour: Colour): Box[];
  /** What a control's box seems to say, if it is the size of a link or a button. */
  caption(box: Box): Promise<Guess | undefined>;
  /** The kind of control that a box holds, if the browser drew it in its own style. */
  roleAt(box: Box): Role | undefined;
  /** The bars of a column chart, left to right. */
  bars(): Box[];
}
