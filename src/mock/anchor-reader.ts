import { numberedLines } from './numbered-lines.js';
import type { PageFormat } from './reader.js';

export const anchorLines: PageFormat = { ...numberedLines, opening: 'Anchors:' };
