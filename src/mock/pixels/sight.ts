import type { Box, Size } from '../../geometry.js';
import type { Colour } from '../solution.js';

export interface Phrase {
  text: string;
  box: Box;
}

/** A box drawn round something, and the number on its badge. */
export interface SeenMark {
  id: number;
  box: Box;
}

/** What can be told from an image's pixels alone. Boxes are in its pixels. */
export interface Sight extends Size {
  marks: SeenMark[];
  /** Runs of words on one line, split at wide gaps, top to bottom. Badges are not among them. */
  phrases(): Promise<Phrase[]>;
  /** Where a Lucide icon is drawn. */
  icons(name: string): Promise<Box[]>;
  /** Solid patches of a colour: dots, swatches, filled buttons. Marks are not among them. */
  patches(colour: Colour): Box[];
  /** The bars of a column chart, left to right. */
  bars(): Box[];
}
