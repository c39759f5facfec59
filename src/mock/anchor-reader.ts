import { numberedLines } from './numbered-lines.js';
import type { PageFormat } from './reader.js';

/** Boxes and contexts follow a control's state, and covered controls come before the opening. */
export const anchorLines: PageFormat = { ...numberedLines, opening: 'Page, with ids:' };
